"""The three learned parts as one model, stored as a folder."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np

from dlstm.alignment.best.chunker import Chunker
from dlstm.alignment.best.labeller import Labeller
from dlstm.alignment.best.linker import Hinter, Lessons, Linker, decode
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
        evidence = [Evidence.gather(pair, parses, vectors, settings.paraphrase_cosine) for pair in gold]
        folds = assign_folds(np.arange(len(gold)), settings.folds, seed)
        log.info("Learning chunks")
        chunks = [own for pair in gold for own in pair.chunks]
        chunker, unseen = Chunker.fit(_sentences(evidence), chunks, folds.repeat(2), settings, seed)
        log.info("Learning links")
        examples = list(zip(gold, evidence, strict=True))
        # Also over the chunker's own mistakes, which the linker will meet in use.
        rechunked = _with_chunks(gold, unseen)
        changed = [index for index, pair in enumerate(rechunked) if pair.chunks != gold[index].chunks]
        noisy = [(rechunked[index], evidence[index]) for index in changed]
        known = [Evidence.gather(pair, parses, vectors, settings.paraphrase_cosine) for pair in drills]
        lessons = chunked_lessons = None
        if hinters:
            lessons = Lessons(list(zip(drills, known, strict=True)), hinters)
            as_in_use = _with_chunks(drills, chunker.chunk(_sentences(known)))
            chunked_lessons = Lessons(list(zip(as_in_use, known, strict=True)), hinters)
        linker = Linker.fit(
            examples + noisy, np.append(folds, folds[changed]), settings, seed, chunked_lessons
        )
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
        evidence = [Evidence.gather(pair, parses, vectors, self.settings.paraphrase_cosine) for pair in pairs]
        if own_chunks:
            pairs = _with_chunks(pairs, self.chunker.chunk(_sentences(evidence)))
        probabilities = self.linker.probabilities(list(zip(pairs, evidence, strict=True)), hinter)
        linked = [
            decode(pair, matrix, self.settings) for pair, matrix in zip(pairs, probabilities, strict=True)
        ]
        return self.labeller.label(list(zip(linked, evidence, strict=True)), vectors, hinter)

    def save(self, folder: Path) -> None:
        with atomic(folder) as partial:
            write_json(partial / "settings.json", self.settings.model_dump())
            for part in (self.chunker, self.linker, self.labeller):
                for name, learner in vars(part).items():
                    learner.save(partial / _file_name(type(part), name))

    @classmethod
    def load(cls, folder: Path) -> "BestAligner":
        def load_part(part: type[Any]) -> Any:
            return part(
                **{
                    name: kind.load(folder / _file_name(part, name))
                    for name, kind in get_type_hints(part).items()
                }
            )

        return cls(
            BestSettings(**read_json(folder / "settings.json")),
            load_part(Chunker),
            load_part(Linker),
            load_part(Labeller),
        )


def _file_name(part: type[Any], name: str) -> str:
    return f"{part.__name__.lower()}-{name}.safetensors"


def _sentences(evidence: Sequence[Evidence]) -> list[Words]:
    return [words for known in evidence for words in (known.first, known.second)]


def _with_chunks(pairs: Sequence[ChunkedPair], chunks: Sequence[list[Chunk]]) -> list[ChunkedPair]:
    return [
        replace(pair, chunks=(chunks[2 * index], chunks[2 * index + 1])) for index, pair in enumerate(pairs)
    ]
