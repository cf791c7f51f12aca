"""Score the development and test pairs with each peer."""

from dlstm.lab.workflow import paths
from dlstm.lab.workflow.peers import write_peers
from dlstm.lab.workflow.stored import read_split
from dlstm.support.params import Params


def main(params: Params) -> None:
    write_peers(
        paths.PEER_PREDICTIONS,
        params.peers,
        {split: read_split(split) for split in ("dev", "test")},
        params.device,
    )
