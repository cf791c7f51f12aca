"""Train the chosen D-LSTM from scratch with one encoder, on a schedule that torch can afford."""

from dlstm.relatedness.checkpoint import Checkpoint
from dlstm.relatedness.dataset import Dataset
from dlstm.relatedness.training import train
from dlstm.support import paths
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params, encoder: str) -> None:
    chosen = Checkpoint.load(paths.chosen("dlstm"))
    data, dev = (Dataset.load(paths.encoded(split)) for split in ("train", "dev"))
    start = Checkpoint.initial(encoder, chosen.input_size, params.initialize, chosen.alpha, params.seeds)
    settings = params.train.model_copy(update={"epochs": params.ablations.encoder_epochs})
    train(start, data, dev, settings, params.device).checkpoint.save(paths.with_encoder(encoder))


if __name__ == "__main__":
    run_stage(main)
