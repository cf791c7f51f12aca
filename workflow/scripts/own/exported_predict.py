"""Keep the chosen model's predictions under the name `exported`, which `dlstm compare` reads."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.predictions import all_systems, read_groups, write_predictions
from dlstm.lab.steps.stored import read_sets
from dlstm.support.records import read_json


def main(params: Params) -> None:
    selection, sets = read_json(paths.SELECTION), read_sets("dev", "test")
    chosen = all_systems(read_groups(sets))[selection["chosen"]]
    # Its seed was chosen on the development pairs, so there all seeds count.
    exported = {"dev": chosen["dev"], "test": chosen["test"].of_seed(selection["seed"])}
    write_predictions(paths.EXPORTED_PREDICTIONS, {"exported": exported}, sets)
