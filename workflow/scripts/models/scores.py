"""Score every system's predictions on every set."""

from dlstm.evaluation import BASELINE
from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.report.numbers import differences, numbers_tex, results
from dlstm.lab.steps.predictions import PEERS, VARIANTS, all_systems, read_groups
from dlstm.lab.steps.scoring import SCORE_COLUMNS, score_rows, unseen, with_baseline
from dlstm.lab.steps.stored import read_sets, write_table
from dlstm.support.files import write_text
from dlstm.support.records import write_json


def main(params: Params) -> None:
    groups = read_groups(sets := read_sets("dev", "test", further=True))
    systems = with_baseline(all_systems(groups), sets)
    rows = list(score_rows(systems, sets, unscaled=[*groups[PEERS], BASELINE]))
    write_table(paths.SCORES, SCORE_COLUMNS, rows)
    sizes = {
        name: {"pairs": len(own), "unseen": int(unseen(systems, name, own).sum())}
        for name, own in sets.items()
    }
    write_json(paths.SET_SIZES, sizes)
    numbers = [
        *results(rows, sets.keys() - {"dev"}),
        *differences(systems, groups[VARIANTS], sets, params.compare),
    ]
    write_text(paths.NUMBERS, numbers_tex(numbers))
