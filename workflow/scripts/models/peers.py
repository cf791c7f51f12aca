"""Score the development and test pairs with each peer."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.peers import write_peers
from dlstm.lab.steps.stored import read_split


def main(params: Params) -> None:
    write_peers(
        paths.PEER_PREDICTIONS,
        params.peers,
        {split: read_split(split) for split in ("dev", "test")},
        params.device,
    )
