"""Pre-train one α on STS, for a fixed number of epochs."""

from dlstm.relatedness.checkpoint import Checkpoint
from dlstm.relatedness.dataset import Dataset
from dlstm.relatedness.training import pretrain
from dlstm.support import paths
from dlstm.support.params import Params
from dlstm.support.stage import run_stage


def main(params: Params, alpha: str) -> None:
    data, dev = (Dataset.load(paths.encoded(split)) for split in ("pretrain", "dev"))
    start = Checkpoint.load(paths.start("scratch", alpha))
    pretrain(start, data, dev, params.pretrain, params.device).save(paths.start("pretrained", alpha))


if __name__ == "__main__":
    run_stage(main)
