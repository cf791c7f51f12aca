"""Write the chosen model as the folder that `dlstm.load` and `--model` take."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.report.answer import own_card
from dlstm.lab.steps.export import save_model
from dlstm.lab.steps.selection import folder_of
from dlstm.lab.steps.stored import read_split
from dlstm.models.folder import read_manifest
from dlstm.support.records import read_json
from dlstm.text.pairs import SPLITS


def main(params: Params) -> None:
    selection, scores = read_json(paths.SELECTION), read_json(paths.MODEL_SCORES)
    splits, chosen = {split: read_split(split) for split in SPLITS}, selection["chosen"]
    source, versions = folder_of(chosen), read_json(paths.PROVENANCE)["versions"]
    manifest = read_manifest(source).model_copy(update={"test_scores": scores[chosen]["exported"]})
    card = own_card(manifest, params.own, splits, selection, scores, params.compare.confidence, versions)
    save_model(
        paths.EXPORT,
        manifest.model_copy(update={"threshold": selection["threshold"]}),
        source.iterdir(),
        learned=splits["dev"],  # it was chosen on them
        card=lambda _: card,
    )
