"""Train the chosen D-LSTM from scratch with one encoder, on a schedule that torch can afford."""

from dlstm.lab.workflow import paths
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.dataset import Dataset
from dlstm.siamese.training import train
from dlstm.support.params import Params


def main(params: Params, encoder: str) -> None:
    chosen = Checkpoint.load(paths.chosen("dlstm"))
    data, dev = (Dataset.load(paths.encoded(split)) for split in ("train", "dev"))
    start = Checkpoint.initial(encoder, chosen.input_size, params.initialize, chosen.alpha, params.seeds)
    settings = params.train.model_copy(update={"epochs": params.ablations.encoder_epochs})
    train(start, data, dev, settings, params.device).checkpoint.save(paths.with_encoder(encoder))
