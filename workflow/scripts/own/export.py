"""Write the chosen model as the folder that `dlstm.load` and `--model` take."""

import shutil

from dlstm.corpora.pairs import SPLITS, read_split
from dlstm.inference.export import with_test_scores
from dlstm.inference.folder import CARD, read_manifest, write_manifest
from dlstm.report.answer import own_card
from dlstm.support import paths
from dlstm.support.files import atomic, read_json, write_text
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params) -> None:
    selection, scores = read_json(paths.SELECTION), read_json(paths.MODEL_SCORES)
    splits, chosen = {split: read_split(split) for split in SPLITS[1:]}, selection["chosen"]
    with atomic(paths.EXPORT) as folder:
        shutil.copytree(paths.CANDIDATES / chosen, folder)
        write_manifest(folder, manifest := with_test_scores(read_manifest(folder), scores[chosen]))
        card = own_card(
            manifest,
            params.own,
            splits,
            selection,
            scores,
            params.compare.confidence,
            read_json(paths.PROVENANCE)["versions"],
        )
        write_text(folder / CARD, card)


if __name__ == "__main__":
    run_stage(main)
