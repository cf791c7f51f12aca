"""Time raw text to scores on one thread, for the package's models and their peers, and one pair in a fresh process.

The text is the development set of the STS Benchmark, without the pairs that repeat a sentence, and the transformers
get a part of it. Our models start each run with an empty memory of words and sentences, which is their worst case.
`speedup` is `general` over MiniLM in torch. A Pearson here only checks that a task computes what it should.
The benchmark table reads benchmarks/inference.json, which is this script's --json.
"""

import functools
import os
import resource
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import peers
from harness import fetched, median_seconds, run_benchmark

import dlstm
from dlstm.evaluation import tfidf_cosines
from dlstm.lab.corpora.general import read_stsb
from dlstm.lab.training.settings import MultilingualSettings
from dlstm.models.engine import Engine
from dlstm.models.folder import ALIGNER, NAMES, SHIPPED
from dlstm.pretrained.settings import PretrainedSettings
from dlstm.support.arrays import Array
from dlstm.text.pairs import Pair, gold_scores, texts_of

Score = Callable[[list[tuple[str, str]]], Array]

# Every so many pairs. The models that are compared with each other get the same ones.
STEPS = dict.fromkeys(("wordwise", "multilingual", "accurate", "minilm", "minilm_int8"), 5) | {
    "sick": 2,
    "accurate_with_labels": 25,
}
ONE_PAIR = "A man plays a guitar", "Someone is playing an instrument"


def measure(repeats: int) -> dict[str, float]:
    pairs, scorers = _pairs(), _scorers()
    parts = {name: pairs[:: STEPS.get(name, 1)] for name in scorers}
    tasks = {name: functools.partial(score, list(texts_of(parts[name]))) for name, score in scorers.items()}
    seconds = median_seconds(tasks, repeats)
    speeds = {name: 2 * len(parts[name]) / seconds[f"{name}_seconds"] for name in tasks}
    starts = _starts(3 * repeats)
    return {
        "speedup": speeds["general"] / speeds["minilm"],
        "general_over_wordllama": speeds["general"] / speeds["wordllama"],
        "wordwise_over_minilm_int8": speeds["wordwise"] / speeds["minilm_int8"],
        "sentences": 2 * len(pairs),
        **{f"{name}_sentences_per_second": speed for name, speed in speeds.items()},
        **starts,
        **{
            f"{name}_pearson": float(np.corrcoef(tasks[name](), gold_scores(parts[name]))[0, 1])
            for name in ("wordwise", "minilm", "minilm_int8")
        },
        **{f"{name}_megabytes": size / 1e6 for name, size in _sizes().items()},
    }


def _pairs() -> list[Pair]:
    with fetched("general", name := "stsb/sts-dev.csv") as folder:
        pairs = read_stsb(folder / name)
    distinct, seen = [], set[str]()
    for pair in pairs:
        if pair.first != pair.second and seen.isdisjoint(texts := (pair.first, pair.second)):
            seen.update(texts)
            distinct.append(pair)
    return distinct


def _scorers() -> dict[str, Score]:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise dlstm.DlstmError("The baselines need the development tools: ./run setup") from error

    def ours(name: str, labels: bool = False) -> Score:
        engine = Engine(SHIPPED / name)

        def score(texts: list[tuple[str, str]]) -> Array:
            engine.scorer.forget()
            return np.array([each.relatedness for each in engine.judge(texts, labels)])

        return score

    name, _, revision = PretrainedSettings().encoder.partition("@")
    minilm = SentenceTransformer(name, revision=revision, device="cpu")
    return {  # each beside the one that it is compared with
        "general": ours("general"),
        "wordllama": functools.partial(peers.cosines, peers.load_wordllama().embed),
        "general_with_labels": ours("general", labels=True),
        "tfidf": tfidf_cosines,
        "sick": ours("sick"),
        "wordwise": ours("wordwise"),
        "minilm_int8": functools.partial(peers.cosines, peers.minilm_int8()),
        "minilm": functools.partial(peers.cosines, functools.partial(minilm.encode, show_progress_bar=False)),
        "multilingual": ours("multilingual"),
        "accurate": ours("accurate"),
        "accurate_with_labels": ours("accurate", labels=True),
    }


def _starts(repeats: int) -> dict[str, float]:
    """Ours are `dlstm score`, with its label. All may cache their bytecode, as an installed package has it."""
    score = Path(sys.executable).with_name("dlstm"), "score", "--model"
    commands = {name: (*score, name) for name in ("general", "wordwise")} | {
        name: (sys.executable, peers.__file__, name) for name in ("wordllama", "minilm_int8")
    }
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    tasks = {
        f"{name}_start": functools.partial(
            subprocess.run, [*command, *ONE_PAIR], env=environment, check=True, capture_output=True
        )
        for name, command in commands.items()
    }
    return median_seconds(tasks, repeats, lambda: sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]))


def _sizes() -> dict[str, int]:
    """The bytes of all that each model reads to score."""
    import en_core_web_lg
    import wordllama
    from huggingface_hub import hf_hub_download

    def size(folder: Path, pattern: str = "*") -> int:
        return sum(file.stat().st_size for file in folder.rglob(pattern) if ALIGNER not in file.parts)

    downloads = (*PretrainedSettings().model_dump().values(), MultilingualSettings().encoder)
    encoder, nli, multilingual = (
        Path(hf_hub_download(name, "model.safetensors", revision=revision)).stat().st_size
        for name, revision in (own.split("@") for own in downloads)
    )
    own = {name: size(SHIPPED / name) for name in NAMES}
    return {
        "general": own["general"],
        "sick": own["sick"] + size(Path(en_core_web_lg.__file__).parent),
        "accurate": own["general"] + own["wordwise"] + own["accurate"] + encoder + nli,
        "wordwise": own["general"] + own["wordwise"] + encoder,
        "multilingual": own["multilingual"] + multilingual,
        "wordllama": size(Path(wordllama.__file__).parent, "l2_supercat_*"),
        "minilm": encoder,
        "minilm_int8": Path(peers.int8_file(peers.INT8_WEIGHTS)).stat().st_size,
    }


if __name__ == "__main__":
    run_benchmark(measure, __doc__, repeats=7)
