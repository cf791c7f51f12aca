"""Predict with each peer on every set."""

from dlstm.lab.params import Params
from dlstm.lab.steps.predictions import PEERS, write_group
from dlstm.lab.steps.stored import read_sets
from dlstm.lab.steps.systems import by_folder
from dlstm.models.engine import Engine


def main(params: Params) -> None:
    sets = read_sets("dev", "test", further=True)
    write_group(PEERS, {peer: by_folder(Engine(peer, params.device), sets) for peer in params.peers}, sets)
