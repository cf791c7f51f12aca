"""Compare each ablation with the run that it differs from, on the test set."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.report.ablations import CONTAMINATED, ablation, leak_ablations
from dlstm.lab.steps.predictions import read_group, write_predictions
from dlstm.lab.steps.stored import read_sets
from dlstm.lab.steps.systems import by_network, by_variant, planted_pairs
from dlstm.lab.steps.variants import read_descriptions
from dlstm.siamese.tuned import Tuned
from dlstm.support.records import write_metrics


def main(params: Params) -> None:
    sets, descriptions = read_sets("test"), read_descriptions("ablations")
    systems = {name: by_variant("ablations", name, sets) for name in descriptions}
    planted = planted_pairs(params.ablations.planted_pairs)
    systems[CONTAMINATED] = by_network(Tuned.load(paths.CONTAMINATED), sets, planted)
    write_predictions(paths.ABLATION_PREDICTIONS, systems, sets)
    systems |= read_group("dlstm", sets) | read_group("tuned", sets)
    found = {name: own["test"] for name, own in systems.items()}
    rows = [
        ablation(
            f"Against {own['against']}",
            name,
            found[name],
            found[own["against"]],
            sets["test"],
            params.compare,
        )
        for name, own in descriptions.items()
    ]
    rows += leak_ablations(found[CONTAMINATED], found["dlstm"], sets["test"], planted, params.compare)
    write_metrics(paths.ABLATIONS, rows)
