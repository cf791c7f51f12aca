"""If there are peers, compare every system with `tuned` on the test pairs."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.predictions import PEERS, all_systems, read_groups
from dlstm.lab.steps.scoring import against_one
from dlstm.lab.steps.stored import read_sets
from dlstm.support.records import write_metrics


def main(params: Params) -> None:
    groups = read_groups(sets := read_sets("dev", "test"))
    rows = (
        against_one(all_systems(groups), "tuned", sets, params.metric, params.compare)
        if groups[PEERS]
        else {}
    )
    write_metrics(paths.PEER_SCORES, {"pairs": len(sets["test"]), "models": rows})
