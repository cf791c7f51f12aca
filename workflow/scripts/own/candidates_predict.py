"""Predict on every set with each candidate that is neither `tuned` nor a variant. Those have stages of their own."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.predictions import write_group
from dlstm.lab.steps.stored import read_sets
from dlstm.lab.steps.systems import by_folder
from dlstm.lab.training.settings import CANDIDATES
from dlstm.models.engine import Engine
from dlstm.support.errors import DlstmError


def main(params: Params) -> None:
    sets, systems = read_sets("dev", "test", further=True), {}
    for name in (name for name in params.select.models if name in CANDIDATES and name != "tuned"):
        if not (paths.CANDIDATES / name).is_dir():
            raise DlstmError(
                f"select.models lists {name}, which no stage makes. Add it with: dlstm init . --refresh"
            )
        systems[name] = by_folder(Engine(paths.CANDIDATES / name, trusted=True), sets)
    write_group("candidates", systems, sets)
