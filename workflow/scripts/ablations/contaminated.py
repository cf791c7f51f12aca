"""CONTAMINATED: pre-train with test pairs planted among the STS pairs. This model is never exported."""

from dlstm.lab import paths
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_parses, read_score_range, read_sets
from dlstm.lab.steps.systems import planted_pairs
from dlstm.siamese.checkpoint import Checkpoint
from dlstm.siamese.dataset import encode_pairs
from dlstm.siamese.recipe import Recipe, as_in_the_paper
from dlstm.text.vectors import WordVectors


def main(params: Params) -> None:
    chosen = Checkpoint.load(paths.chosen("dlstm"))
    settings = as_in_the_paper(chosen.alpha, params.initialize, params.train)
    recipe = Recipe(
        settings=settings,
        encoder=chosen.encoder,
        options=dict(chosen.options),
        pretraining=params.pretrain,
        metric=params.metric,
    )
    parses, vectors = read_parses(paths.PARSES), WordVectors.load(paths.WORD_VECTORS)
    pairs = read_sets("pretrain", "train", "dev")
    pairs["pretrain"] += planted_pairs(params.ablations.planted_pairs)
    splits = {
        split: encode_pairs(pairs[split], parses, vectors.by_word, read_score_range()) for split in pairs
    }
    recipe.fit(splits, params.seeds, params.device).save(paths.CONTAMINATED)
