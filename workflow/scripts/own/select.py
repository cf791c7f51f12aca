"""Choose among the models on the development pairs."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.predictions import all_systems, read_groups
from dlstm.lab.steps.selection import folder_of, select
from dlstm.lab.steps.stored import read_sets
from dlstm.models.folder import read_manifest
from dlstm.support.records import write_metrics


def main(params: Params) -> None:
    systems = all_systems(read_groups(sets := read_sets("dev")))
    candidates = {name: systems[name] for name in params.select.models}
    manifests = {name: read_manifest(folder_of(name)) for name in candidates}
    write_metrics(paths.SELECTION, select(candidates, manifests, sets["dev"], params.metric))
