"""Write the chosen model as the folder that `dlstm.load` and `--model` take."""

from dlstm.corpora.pairs import SPLITS
from dlstm.lab.report.answer import own_card
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.export import save_model, with_test_scores
from dlstm.lab.workflow.stored import read_split
from dlstm.models.folder import read_manifest
from dlstm.support.params import Params
from dlstm.support.records import read_json


def main(params: Params) -> None:
    selection, scores = read_json(paths.SELECTION), read_json(paths.MODEL_SCORES)
    splits, chosen = {split: read_split(split) for split in SPLITS}, selection["chosen"]
    source, versions = paths.CANDIDATES / chosen, read_json(paths.PROVENANCE)["versions"]
    manifest = with_test_scores(read_manifest(source), scores[chosen])
    card = own_card(manifest, params.own, splits, selection, scores, params.compare.confidence, versions)
    save_model(
        paths.EXPORT,
        manifest.model_copy(update={"threshold": selection["threshold"]}),
        source.iterdir(),
        learned=splits["dev"],  # it was chosen on them
        card=lambda _: card,
    )
