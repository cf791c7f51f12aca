"""Judge each variant against its base on the development pairs."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.report.variants import judge_variants
from dlstm.lab.steps.predictions import VARIANTS, all_systems, read_group
from dlstm.lab.steps.scoring import PAIR_COLUMNS, pair_changes
from dlstm.lab.steps.stored import read_sets, write_table
from dlstm.lab.steps.variants import read_descriptions
from dlstm.siamese.checkpoint import Checkpoint, Run
from dlstm.support.records import write_json, write_metrics


def main(params: Params) -> None:
    sets, descriptions = read_sets("dev", "test"), read_descriptions(VARIANTS)
    systems = all_systems(
        {group: read_group(group, sets) for group in ("headline", "dlstm", "tuned", VARIANTS)}
    )
    verdicts, details = judge_variants(systems, descriptions, sets, params.metric, params.compare)
    networks = {name: Run.load(paths.variant_run(VARIANTS, name)).checkpoint for name in descriptions}
    networks |= {"dlstm": Checkpoint.load(paths.chosen("dlstm")), "tuned": Run.load(paths.TUNED).checkpoint}
    write_metrics(
        paths.VARIANT_SCORES,
        {name: row | {"encoder": networks[name].encoder} for name, row in verdicts.items()},
    )
    details = {name: own | {"parameters": networks[name].weights[0].size} for name, own in details.items()}
    # Not rounded as metrics are, since a setting such as 1e-8 would become 0.
    write_json(paths.STUDY, {"dev_pairs": len(sets["dev"]), "systems": details})
    rows = (
        (name, "dev", *row)
        for name, own in descriptions.items()
        for row in pair_changes(
            sets["dev"], systems[own["against"]]["dev"].scores, systems[name]["dev"].scores
        )
    )
    write_table(paths.VARIANT_PAIRS, PAIR_COLUMNS, rows)
