"""Score the test sets and search the lists with WordLlama and the sentence encoder, as they come."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import wordllama

from dlstm.lab import paths
from dlstm.lab.corpora.general import GERMAN
from dlstm.lab.corpora.lists import read_jobs
from dlstm.lab.params import Params
from dlstm.lab.steps.stored import read_pairs
from dlstm.pretrained.frozen import SentenceEncoder
from dlstm.pretrained.judges import cosines
from dlstm.support.arrays import Array, save_tensors
from dlstm.support.device import choose_device


def main(params: Params) -> None:
    encoder = SentenceEncoder(paths.SENTENCE_ENCODER, choose_device(params.device))
    table = wordllama.WordLlama.load(cache_dir=Path(wordllama.__file__).parent, disable_download=True)
    found: dict[str, Array] = {}
    for corpus in ("sick", "stsb", "sts2016", "sts2016_only", GERMAN):
        texts = [
            (pair.first, pair.second)
            for pair in read_pairs(paths.general_pairs("test") / f"{corpus}.parquet")
        ]
        first, second = (table.embed(list(side), norm=True) for side in zip(*texts, strict=True))
        found |= {
            f"wordllama/{corpus}": (first * second).sum(1),
            f"minilm/{corpus}": cosines(encoder.vectors, texts),
        }
    embedders: dict[str, Callable[[list[str]], Array]] = {
        "wordllama": partial(table.embed, norm=True),
        "minilm": encoder.vectors,
    }
    for name, job in read_jobs(paths.RAW_LISTS).items():
        for peer, embed in embedders.items():
            found[f"{peer}/search-{name}"] = (embed(job.queries) @ embed(job.texts).T).argmax(1)
    save_tensors(paths.BENCHMARK_PEERS, found)
