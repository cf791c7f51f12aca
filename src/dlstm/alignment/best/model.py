"""The three learned parts as one model, stored as a folder."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np

from dlstm.alignment.best.chunker import Chunker
from dlstm.alignment.best.labeller import Labeller
from dlstm.alignment.best.linker import Example, Hinter, Lessons, Linker
from dlstm.alignment.evidence import Evidence
from dlstm.alignment.joint.data import assign_folds
from dlstm.alignment.settings import BestSettings
from dlstm.alignment.words import Words
from dlstm.learning.trees import Trees
from dlstm.support.files import atomic
from dlstm.support.records import read_json, write_json
from dlstm.text.chunked import Chunk, ChunkedPair
from dlstm.text.sentence import Sentence
from dlstm.text.vectors import WordVectors

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class BestAligner:
    settings: BestSettings
    chunker: Chunker
    linker: Linker
    labeller: Labeller

    @classmethod
    def fit(
        cls,
        gold: Sequence[ChunkedPair],
        parses: Mapping[str, Sentence],
        vectors: WordVectors,
        settings: BestSettings,
        seed: int,
        device: str,
        drills: Sequence[ChunkedPair] = (),
        hinters: Sequence[Hinter] = (),
    ) -> tuple["BestAligner", Trees]:
        """Also the labeller's control, which is no part of the model. For the last two, see `Lessons`."""
        examples = _examples(gold, parses, vectors, settings)
        folds = assign_folds(np.arange(len(gold)), settings.folds, seed)
        log.info("Learning chunks")
        chunks = [own for pair in gold for own in pair.chunks]
        chunker, unseen = Chunker.fit(_sentences(examples), chunks, folds.repeat(2), settings, seed)
        log.info("Learning links")
        # Also over the chunker's own mistakes, which the linker will meet in use.
        rechunked = _with_chunks(examples, unseen)
        changed = [index for index, (pair, _) in enumerate(rechunked) if pair.chunks != gold[index].chunks]
        with_noisy = examples + [rechunked[index] for index in changed]
        lessons = chunked_lessons = None
        if hinters:
            drilled = _examples(drills, parses, vectors, settings)
            lessons = Lessons(drilled, hinters)
            chunked_lessons = Lessons(_with_chunks(drilled, chunker.chunk(_sentences(drilled))), hinters)
        linker = Linker.fit(with_noisy, np.append(folds, folds[changed]), settings, seed, chunked_lessons)
        log.info("Learning labels and scores")
        labeller, control = Labeller.fit(examples, folds, vectors, settings, seed, device, lessons)
        return cls(settings, chunker, linker, labeller), control

    def predict(
        self,
        pairs: Sequence[ChunkedPair],
        parses: Mapping[str, Sentence],
        vectors: WordVectors,
        own_chunks: bool,
        hinter: Hinter | None = None,
    ) -> list[ChunkedPair]:
        """Align and label, over the pairs' chunks or, with `own_chunks`, over the chunker's."""
        examples = _examples(pairs, parses, vectors, self.settings)
        if own_chunks:
            examples = _with_chunks(examples, self.chunker.chunk(_sentences(examples)))
        return self.labeller.label(self.linker.link(examples, self.settings, hinter), vectors, hinter)

    def save(self, folder: Path) -> None:
        with atomic(folder) as partial:
            write_json(partial / "settings.json", self.settings.model_dump())
            for part in (self.chunker, self.linker, self.labeller):
                for name, learner in vars(part).items():
                    learner.save(partial / _file_name(type(part), name))

    @classmethod
    def load(cls, folder: Path) -> "BestAligner":
        def load_part(part: type[Any]) -> Any:
            kinds = get_type_hints(part)
            return part(**{name: kind.load(folder / _file_name(part, name)) for name, kind in kinds.items()})

        settings = BestSettings(**read_json(folder / "settings.json"))
        return cls(settings, load_part(Chunker), load_part(Linker), load_part(Labeller))


def _file_name(part: type[Any], name: str) -> str:
    return f"{part.__name__.lower()}-{name}.safetensors"


def _examples(
    pairs: Sequence[ChunkedPair], parses: Mapping[str, Sentence], vectors: WordVectors, settings: BestSettings
) -> list[Example]:
    return [(pair, Evidence.gather(pair, parses, vectors, settings.paraphrase_cosine)) for pair in pairs]


def _sentences(examples: Sequence[Example]) -> list[Words]:
    return [words for _, evidence in examples for words in (evidence.first, evidence.second)]


def _with_chunks(examples: Sequence[Example], chunks: Sequence[list[Chunk]]) -> list[Example]:
    return [
        (replace(pair, chunks=(chunks[2 * index], chunks[2 * index + 1])), evidence)
        for index, (pair, evidence) in enumerate(examples)
    ]
