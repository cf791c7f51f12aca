"""The package's aligner: `best`, with its four sets of trees learned again from drills and hints."""

from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from dlstm.alignment.best.model import BestAligner
from dlstm.general.dictionary import Dictionary
from dlstm.learning.trees import Trees, narrowed
from dlstm.models.hints import Hints
from dlstm.support.records import read_json, write_json
from dlstm.transformer.word_states import WordEncoder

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
    parts = {
        part: replace(
            getattr(aligner, part),
            **{name: Trees.load(folder / f"{part}-{name}.safetensors") for name in names},
        )
        for part, names in TREES.items()
    }
    return replace(aligner, **parts)


def load_hints(folder: Path, dictionary: Path, with_encoder: bool) -> Hints:
    setup = Setup(**read_json(folder / SETUP))
    encoder = WordEncoder(setup.encoder, setup.layers) if with_encoder else None
    return Hints(Dictionary.load(dictionary), len(setup.layers), encoder)
