"""Write the chosen model as the folder that `dlstm.load` and `--model` take."""

import shutil

from dlstm.corpora.pairs import SPLITS, texts_of
from dlstm.lab.report.answer import own_card
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.export import with_test_scores
from dlstm.lab.workflow.stored import read_split
from dlstm.models.folder import CARD, read_manifest, write_manifest
from dlstm.models.seen import add_seen
from dlstm.support.files import atomic, write_text
from dlstm.support.params import Params
from dlstm.support.records import read_json


def main(params: Params) -> None:
    selection, scores = read_json(paths.SELECTION), read_json(paths.MODEL_SCORES)
    splits, chosen = {split: read_split(split) for split in SPLITS}, selection["chosen"]
    with atomic(paths.EXPORT) as folder:
        shutil.copytree(paths.CANDIDATES / chosen, folder)
        add_seen(folder, texts_of(splits["dev"]))  # it was chosen on them
        manifest = with_test_scores(read_manifest(paths.CANDIDATES / chosen), scores[chosen])
        write_manifest(folder, manifest.model_copy(update={"threshold": selection["threshold"]}))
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
