"""Train the `tuned` D-LSTM with each α, and keep the best on development data."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_encoded
from dlstm.siamese.recipe import Recipe
from dlstm.support.records import write_metrics
from dlstm.support.settings import changed


def main(params: Params) -> None:
    recipe = Recipe(
        settings=params.tuned,
        encoder=params.encoder,
        options=params.encoders.get(params.encoder, {}),
        metric=params.metric,
    )
    splits = read_encoded("train", "dev")
    runs = {
        alpha: changed(recipe, {"settings": {"alpha": alpha}}).fit(splits, params.seeds, params.device)
        for alpha in sorted({params.tuned.alpha, *params.select.alphas})
    }
    best = max(runs, key=lambda alpha: runs[alpha].run.best_dev_score)
    runs[best].save(paths.TUNED)
    scores = {alpha: tuned.run.best_dev_pearson for alpha, tuned in runs.items()}
    write_metrics(paths.TUNED_CHOICE, {"alpha": best, "dev_pearson": scores})
