"""CONTAMINATED: pre-train with test pairs planted among the STS pairs. This model is never exported."""

from dlstm.lab.workflow import paths
from dlstm.lab.workflow.stored import read_parses, read_score_range, read_split
from dlstm.siamese.ablations import planted_indices
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.dataset import encode_pairs
from dlstm.siamese.training import pretrain, train
from dlstm.support.params import Params
from dlstm.text.vectors import WordVectors


def main(params: Params) -> None:
    chosen, test = Checkpoint.load(paths.chosen("dlstm")), read_split("test")
    parses, vectors = read_parses(paths.PARSES), WordVectors.load(paths.WORD_VECTORS)
    planted = [test[index] for index in planted_indices(test, params.ablations.planted_pairs)]
    leaky, data, dev = (
        encode_pairs(pairs, parses, vectors.by_word, read_score_range())
        for pairs in (read_split("pretrain") + planted, read_split("train"), read_split("dev"))
    )
    start = Checkpoint.initial(
        chosen.encoder, chosen.input_size, params.initialize, chosen.alpha, params.seeds
    )
    pretrained = pretrain(start, leaky, dev, params.pretrain, params.device)
    train(pretrained, data, dev, params.train, params.device).checkpoint.save(paths.CONTAMINATED)
