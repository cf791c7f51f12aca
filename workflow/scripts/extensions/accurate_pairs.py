"""The pairs that the transformers will read, spelled as they will read them."""

import random
from dataclasses import replace

from dlstm.corpora.general import GERMAN, SCORED
from dlstm.general.edits import edited_pairs, with_scores
from dlstm.general.words import Language
from dlstm.lab.workflow import paths
from dlstm.lab.workflow.stored import read_corpora, write_pairs
from dlstm.support.params import Params
from dlstm.text.normalise import spelled_out


def main(params: Params) -> None:
    splits = {split: read_corpora(paths.general_pairs(split)) for split in ("train", "dev", "test")}
    train, seed = splits["train"], params.accurate.seed
    splits["train"] = {
        name: random.Random(seed).sample(train[name], min(params.accurate.pairs, len(train[name])))
        for name in SCORED
    }
    splits["edits"] = {
        "edits": with_scores(edited_pairs(Language(paths.LANGUAGE), train, params.accurate.edits, seed))
    }
    for split, corpora in splits.items():
        for name, pairs in ((name, pairs) for name, pairs in corpora.items() if name != GERMAN):
            plain = [
                replace(pair, first=spelled_out(pair.first), second=spelled_out(pair.second))
                for pair in pairs
            ]
            write_pairs(paths.accurate_pairs(split) / f"{name}.parquet", plain)
