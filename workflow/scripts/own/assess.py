"""Score every candidate and peer on the test pairs, against the chosen one."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.predictions import PEERS, all_systems, read_groups
from dlstm.lab.steps.selection import assess, errors_of
from dlstm.lab.steps.stored import read_sets
from dlstm.lab.training.settings import CANDIDATES
from dlstm.support.records import read_json, write_metrics


def main(params: Params) -> None:
    selection, groups = read_json(paths.SELECTION), read_groups(sets := read_sets("dev", "test"))
    systems = all_systems(groups)
    rivals = {name: systems[name] for name in selection["dev_pearson"] if name in systems}
    rivals |= {f"peer: {name}" if name in CANDIDATES else name: own for name, own in groups[PEERS].items()}
    write_metrics(paths.MODEL_SCORES, assess(rivals, selection, sets, params.metric, params.compare))
    (exported,) = systems[selection["chosen"]]["test"].of_seed(selection["seed"]).scores
    write_metrics(paths.ERRORS, errors_of(exported, sets["test"], params.compare.seed))
