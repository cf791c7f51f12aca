"""The two parser backends. Both give Universal Dependencies."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dlstm.support.device import small_network_device
from dlstm.support.errors import DlstmError
from dlstm.text.sentence import ROOT, Sentence
from dlstm.text.settings import ParserSettings
from dlstm.text.universal import to_universal

if TYPE_CHECKING:
    from spacy.language import Language

BATCH_SIZE = 256
STANZA_PROCESSORS = ("tokenize", "pos", "lemma", "depparse")


class Parser(ABC):
    version: str
    _tokenizer: Callable[[str], Iterable[Any]]  # spaCy's

    def tokenize(self, text: str) -> list[str]:
        return [token.text for token in self._tokenizer(text)]

    @abstractmethod
    def parse_tokens(self, sentences: Sequence[list[str]], tagged: bool = True) -> list[Sentence]:
        """Parse non-empty token lists as they are. Unless `tagged`, lemmas and tags may be empty."""

    def parse(self, texts: Iterable[str], tagged: bool = True) -> dict[str, Sentence]:
        """Parse each distinct text once."""
        tokens = {text: self.tokenize(" ".join(text.split())) for text in dict.fromkeys(texts)}
        parses = iter(self.parse_tokens([words for words in tokens.values() if words], tagged))
        return {
            text: next(parses) if words else Sentence([], [], [], [], []) for text, words in tokens.items()
        }


class SpacyParser(Parser):
    def __init__(self, model: str) -> None:
        self._nlp = load_spacy(model)
        if "parser" not in self._nlp.pipe_names:
            raise DlstmError(f"The spaCy model {model} has no parser. Set parse.spacy_model to one that has.")
        self._tokenizer = self._nlp.tokenizer
        self.version = f"spaCy {self._nlp.meta['lang']}_{self._nlp.meta['name']} {self._nlp.meta['version']}"

    def parse_tokens(self, sentences: Sequence[list[str]], tagged: bool = True) -> list[Sentence]:
        from spacy.tokens import Doc

        # Fixed sentence starts make each input one tree.
        docs = (
            Doc(self._nlp.vocab, words, sent_starts=[index == 0 for index in range(len(words))])
            for words in sentences
        )
        skipped = [] if tagged else ["tagger", "attribute_ruler", "lemmatizer"]
        parsed = self._nlp.pipe(docs, batch_size=BATCH_SIZE, disable=skipped)
        parses = []
        for words, doc in zip(sentences, parsed, strict=True):
            tags = [token.tag_ for token in doc]
            heads = [ROOT if token.head.i == token.i else token.head.i for token in doc]
            tree = to_universal(words, tags, heads, [token.dep_ for token in doc])
            parses.append(Sentence(words, [token.lemma_ for token in doc], tags, *tree))
        return parses


class StanzaParser(Parser):
    def __init__(self, package: str, folder: str | None, device: str) -> None:
        import spacy
        import stanza

        location = {"dir": str(Path(folder).expanduser())} if folder else {}
        try:
            self._pipeline = stanza.Pipeline(
                "en",
                package=package,
                processors=",".join(STANZA_PROCESSORS),
                tokenize_pretokenized=True,
                download_method=None,  # otherwise each start fetches an index, and nodes may be offline
                device=device,  # otherwise it takes any GPU that it sees
                logging_level="ERROR",
                **location,
            )
        except (OSError, ValueError, KeyError) as error:
            raise DlstmError(
                f"Stanza's English package {package!r} could not be loaded ({error}). Install the default "
                "one with: dlstm download --stanza, or point parse.stanza_dir at the folder that holds it."
            ) from error
        # spaCy's rule-based tokenizer splits clitics as UD does, and gives both backends the same tokens.
        self._tokenizer = spacy.blank("en").tokenizer
        self.version = f"Stanza {stanza.__version__} {package}"

    def parse_tokens(self, sentences: Sequence[list[str]], tagged: bool = True) -> list[Sentence]:
        if not sentences:
            return []
        return [
            Sentence(
                tokens=[word.text for word in sentence.words],
                lemmas=[word.lemma or word.text for word in sentence.words],
                tags=[word.xpos or "" for word in sentence.words],
                heads=[word.head - 1 for word in sentence.words],  # Stanza's root, 0, becomes ROOT
                relations=[word.deprel for word in sentence.words],
            )
            for sentence in self._pipeline(list(sentences)).sentences
        ]


def load_parser(settings: ParserSettings, device: str = "cpu") -> Parser:
    """spaCy parses on the CPU, so it needs no usable `device`."""
    if settings.backend == "stanza":
        return StanzaParser(settings.stanza_package, settings.stanza_dir, small_network_device(device))
    return SpacyParser(settings.spacy_model)


@functools.cache
def load_spacy(name: str) -> "Language":
    """Once for each process: the parser and the vectors share it."""
    import spacy
    from thinc.api import NumpyOps

    try:
        # Words are looked up by their hashes, so the 700,000 stored strings would only cost a second.
        nlp = spacy.load(name, exclude=["ner", "senter", "strings"])
    except OSError as error:
        raise DlstmError(
            f"The spaCy model {name} is not installed. Install it with: dlstm download\nThat fetches "
            "en_core_web_lg and, in a workflow's folder, the models that params.yaml names."
        ) from error
    for _, component in nlp.pipeline:
        model = getattr(component, "model", None)
        for layer in model.walk() if model else ():
            if isinstance(layer.ops, NumpyOps):
                layer.ops.use_blis = False  # NumPy's BLAS knows newer processors: parsing takes half the time
    return nlp
