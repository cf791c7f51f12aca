"""Score every model and peer on the test pairs, against the chosen one."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.peers import dev_scores, read_peers
from dlstm.lab.steps.selection import assess
from dlstm.lab.steps.stored import read_split
from dlstm.support.records import read_json, write_metrics


def main(params: Params) -> None:
    selection, peers = read_json(paths.SELECTION), read_peers(paths.PEER_PREDICTIONS, "test")
    scores, errors = assess(
        paths.CANDIDATES, selection, read_split("test"), peers, params.metric, params.compare
    )
    for name, on_dev in dev_scores(read_peers(paths.PEER_PREDICTIONS, "dev"), read_split("dev")).items():
        scores[name] |= on_dev
    write_metrics(paths.MODEL_SCORES, scores)
    write_metrics(paths.ERRORS, errors)
