"""Ask the two transformers about each pair of a split. This is the slow part of `accurate`."""

from dlstm.lab.workflow import paths
from dlstm.lab.workflow.stored import read_pairs
from dlstm.support.arrays import save_tensors
from dlstm.support.device import choose_device
from dlstm.support.params import Params
from dlstm.transformer.signals import load_judge, load_sentence_encoder, signals


def main(params: Params, split: str) -> None:
    device = choose_device(params.device)
    encoder, nli = load_sentence_encoder(paths.SENTENCE_ENCODER, device), load_judge(paths.NLI_MODEL, device)
    found = {
        file.stem: signals(encoder, nli, [(pair.first, pair.second) for pair in read_pairs(file)])
        for file in sorted(paths.accurate_pairs(split).glob("*.parquet"))
    }
    save_tensors(paths.signals(split), found)
