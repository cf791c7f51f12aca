"""CONTAMINATED: pre-train with test pairs planted among the STS pairs. This model is never exported."""

from dlstm.corpora.pairs import read_score_range, read_split
from dlstm.relatedness.ablations import planted_indices
from dlstm.relatedness.checkpoint import Checkpoint
from dlstm.relatedness.dataset import encode_pairs
from dlstm.relatedness.training import pretrain, train
from dlstm.support import paths
from dlstm.support.params import Params
from dlstm.support.stage import run_stage
from dlstm.text.sentence import read_parses
from dlstm.text.word_vectors import WordVectors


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


if __name__ == "__main__":
    run_stage(main)
