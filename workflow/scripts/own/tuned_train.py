"""Train the `tuned` D-LSTM with each α, and keep the best on development data."""

from dlstm.relatedness.dataset import Dataset
from dlstm.relatedness.tuned import train_tuned
from dlstm.support import paths
from dlstm.support.files import write_metrics
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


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


if __name__ == "__main__":
    run_stage(main)
