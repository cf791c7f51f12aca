"""Apply a model folder's aligner to new sentences."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from dlstm.alignment.best.model import BestAligner
from dlstm.alignment.joint.torch_backend import TorchBackend
from dlstm.alignment.words import parse_given_tokens
from dlstm.explain.hints import Hints
from dlstm.learning.trees import Trees, narrowed
from dlstm.models.folder import ALIGNER, EXPLAINER, GENERAL, SHIPPED, SICK, TEXT_SETUP, TextSetup
from dlstm.models.language.dictionary import Dictionary
from dlstm.models.language.words import DICTIONARY
from dlstm.models.reader import Reader, StoredVectors
from dlstm.models.trust import Trust
from dlstm.pretrained.word_states import WordEncoder
from dlstm.support.records import read_json, write_json
from dlstm.text.chunked import Chunk, ChunkedPair, split_brackets
from dlstm.text.english import BEFORE_NOT, CLITICS
from dlstm.text.normalise import plain_apostrophes

SETUP = "explainer.json"
TREES = {"linker": ("alone", "in_context"), "labeller": ("labels", "scores")}


class Setup(BaseModel):
    encoder: str
    layers: list[int]


def save_trees(folder: Path, aligner: BestAligner, setup: Setup) -> None:
    write_json(folder / SETUP, setup.model_dump())
    for part, names in TREES.items():
        for name in names:
            narrowed(getattr(getattr(aligner, part), name)).save(folder / f"{part}-{name}.safetensors")


def with_trees(aligner: BestAligner, folder: Path) -> BestAligner:
    for part, names in TREES.items():
        trees = {name: Trees.load(folder / f"{part}-{name}.safetensors") for name in names}
        aligner = replace(aligner, **{part: replace(getattr(aligner, part), **trees)})
    return aligner


class Explainer:
    def __init__(self, folder: Path | None, device: str, trust: Trust, with_encoder: bool = False) -> None:
        """Without a folder it is the package's aligner, which can use a pretrained encoder too."""
        self._hints = None
        if folder:
            self._aligner = BestAligner.load(folder)
        else:
            folder, trees = SHIPPED / SICK / ALIGNER, SHIPPED / EXPLAINER
            self._aligner = with_trees(BestAligner.load(folder), trees)
            setup = Setup(**read_json(trees / SETUP))
            encoder = WordEncoder(setup.encoder, setup.layers) if with_encoder else None
            self._hints = Hints(Dictionary.load(SHIPPED / GENERAL / DICTIONARY), len(setup.layers), encoder)
        joint = self._aligner.labeller.joint
        # The kernel would take seconds to compile.
        joint.backend = TorchBackend(joint.cell, joint.weights, joint.settings, "cpu")
        self._reading = TextSetup(**read_json(folder / TEXT_SETUP)), StoredVectors(folder), device, trust

    @functools.cached_property
    def reader(self) -> Reader:
        """Its parser may be another than the model's, and only explaining needs it."""
        return Reader(*self._reading)

    def align(self, texts: Sequence[tuple[str, str]], chunked: bool) -> list[ChunkedPair]:
        """A pair with an empty sentence gets no links but NOALI."""
        split = split_brackets if chunked else self._as_one_chunk
        pairs = []
        for pair in texts:
            (first, first_chunks), (second, second_chunks) = map(split, pair)
            pairs.append(ChunkedPair("1", (first, second), (first_chunks, second_chunks), []))
        whole = [replace(pair, tokens=_plain_tokens(pair)) for pair in pairs if all(pair.tokens)]
        parses = parse_given_tokens(self.reader.parser, whole)
        words = {token for parse in parses.values() for token in parse.tokens}
        vectors = self.reader.vectors(words)
        aligned = iter(
            self._aligner.predict(whole, parses, vectors, not chunked, self._hints) if whole else []
        )
        return [
            replace(next(aligned), tokens=pair.tokens) if all(pair.tokens) else pair.with_links([])
            for pair in pairs
        ]

    def _as_one_chunk(self, text: str) -> tuple[list[str], list[Chunk]]:
        """As in the aligner's training data, a hyphenated word is one token."""
        tokens: list[str] = []
        for word in text.split():
            ends = list(itertools.accumulate(map(len, self.reader.parser.tokenize(plain_apostrophes(word)))))
            parts = [word[start:end] for start, end in itertools.pairwise([0, *ends])]
            for index, part in enumerate(parts):
                if index and "-" in parts[max(index - 1, 1) : min(index + 1, len(parts) - 1)]:
                    tokens[-1] += part
                else:
                    tokens.append(part)
        return tokens, [tuple(range(len(tokens)))] if tokens else []


def _plain_tokens(pair: ChunkedPair) -> tuple[list[str], list[str]]:
    """Token for token, as the aligner knows them best."""
    first, second = (
        [
            (BEFORE_NOT if following == "n't" else CLITICS).get(token.lower(), token)
            for token, following in itertools.pairwise([*map(plain_apostrophes, tokens), ""])
        ]
        for tokens in pair.tokens
    )
    return first, second
