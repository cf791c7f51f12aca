"""Prepare the models for the package, with their cards. `./run ship` then puts them there."""

import shutil

from dlstm.alignment.best.model import BestAligner
from dlstm.explain.aligner import Setup, save_trees
from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.report.cards import general_card, when_not_to_use
from dlstm.lab.steps.export import save_model, with_test_scores
from dlstm.models.folder import CARD, EXPLAINER, NAMES, SICK, read_manifest
from dlstm.support.errors import DlstmError
from dlstm.support.files import atomic, write_text
from dlstm.support.records import read_json

MAX_BYTES = 15_000_000


def main(params: Params) -> None:
    results = read_json(paths.BENCHMARK)
    with atomic(paths.TO_SHIP) as folder:
        shutil.copytree(paths.EXPORT, folder / SICK)
        write_text(
            folder / SICK / CARD, (paths.EXPORT / CARD).read_text(encoding="utf-8") + when_not_to_use(results)
        )
        for name in (name for name in NAMES if name != SICK):
            trained = paths.packaged(name)
            manifest = with_test_scores(read_manifest(trained), results["sick"][name])
            save_model(folder / name, manifest, trained.iterdir())
            write_text(folder / name / CARD, general_card(name, results))
        setup = Setup(encoder=params.pretrained.encoder, layers=params.explainer.layers)
        save_trees(folder / EXPLAINER, BestAligner.load(paths.explainer("train")), setup)
        if sum(file.stat().st_size for file in folder.rglob("*")) > MAX_BYTES:
            raise DlstmError(
                f"The models are over 15 MB together, too large to ship. Use {paths.EXPORT} with --model."
            )
