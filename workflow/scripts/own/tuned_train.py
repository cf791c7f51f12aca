"""Train the `tuned` D-LSTM with each α, and keep the best on development data."""

from dlstm.lab.workflow import paths
from dlstm.siamese.dataset import Dataset
from dlstm.siamese.tuned import train_tuned
from dlstm.support.params import Params
from dlstm.support.records import write_metrics


def main(params: Params) -> None:
    data, dev = (Dataset.load(paths.encoded(split)) for split in ("train", "dev"))
    runs = {
        alpha: train_tuned(
            data,
            dev,
            params.encoder,
            params.tuned.model_copy(update={"alpha": alpha}),
            params.seeds,
            params.device,
        )
        for alpha in sorted({params.tuned.alpha, *params.select.alphas})
    }
    scores = {alpha: tuned.run.best_dev_pearson for alpha, tuned in runs.items()}
    best = max(scores, key=scores.__getitem__)
    runs[best].save(paths.TUNED)
    write_metrics(paths.TUNED_CHOICE, {"alpha": best, "dev_pearson": scores})
