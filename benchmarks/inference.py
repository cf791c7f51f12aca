"""Time raw text to scores on one thread, for the package's models, TF-IDF, WordLlama and all-MiniLM-L6-v2.

Each distinct sentence of the SICK test set is used once; the slowest models get a part of them. Our models start
each run with an empty memory of words and sentences. Loading is timed for none. `speedup` is `general` over MiniLM,
and `wordwise_speedup` likewise.
The benchmark table reads benchmarks/inference.json, which is this script's --json.
"""

import os
from collections.abc import Callable
from pathlib import Path

import numpy as np
from harness import median_seconds, run_benchmark, sick_pairs

import dlstm
from dlstm.evaluation import tfidf_cosines
from dlstm.lab.training.settings import MultilingualSettings
from dlstm.models.engine import Engine
from dlstm.models.folder import ALIGNER, NAMES, SHIPPED
from dlstm.pretrained.settings import PretrainedSettings
from dlstm.text.pairs import distinct_sentences

STEPS = {"accurate_with_labels": 20, "multilingual": 4}


def measure(repeats: int) -> dict[str, float]:
    try:
        import wordllama
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise dlstm.DlstmError("The baselines need the development tools: ./run setup") from error

    os.environ["OMP_NUM_THREADS"] = "1"
    sentences = distinct_sentences(sick_pairs("test"))
    half = len(sentences) // 2
    first, second = sentences[:half], sentences[half : 2 * half]
    name, _, revision = PretrainedSettings().encoder.partition("@")
    minilm = SentenceTransformer(name, revision=revision, device="cpu")
    table = wordllama.WordLlama.load(cache_dir=Path(wordllama.__file__).parent, disable_download=True)

    def ours(name: str, labels: bool = False) -> Callable[[], object]:
        engine, step = Engine(SHIPPED / name), STEPS.get(f"{name}_with_labels" if labels else name, 1)
        pairs = list(zip(first[::step], second[::step], strict=True))

        def task() -> object:
            engine.scorer.forget()
            return engine.judge(pairs, labels)

        return task

    def cosines(vectors: object) -> object:
        return np.einsum("ij,ij->i", *np.split(np.asarray(vectors), 2))

    tasks = {
        "general": ours("general"),
        "general_with_labels": ours("general", labels=True),
        "sick": ours("sick"),
        "wordwise": ours("wordwise"),
        "multilingual": ours("multilingual"),
        "accurate": ours("accurate"),
        "accurate_with_labels": ours("accurate", labels=True),
        "tfidf": lambda: tfidf_cosines(list(zip(first, second, strict=True))),
        "wordllama": lambda: cosines(table.embed(first + second, norm=True)),
        "minilm": lambda: cosines(
            minilm.encode(first + second, normalize_embeddings=True, show_progress_bar=False)
        ),
    }
    seconds = median_seconds(tasks, repeats)
    counts = {name: 2 * len(first[:: STEPS.get(name, 1)]) for name in tasks}
    return {
        "speedup": seconds["minilm_seconds"] / seconds["general_seconds"],
        "wordwise_speedup": seconds["minilm_seconds"] / seconds["wordwise_seconds"],
        "sentences": 2 * half,
        "dlstm_seconds": seconds["general_seconds"],
        "minilm_seconds": seconds["minilm_seconds"],
        **{f"{name}_sentences_per_second": counts[name] / seconds[f"{name}_seconds"] for name in tasks},
        **{f"{name}_megabytes": size / 1e6 for name, size in _sizes().items()},
    }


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
    }


if __name__ == "__main__":
    run_benchmark(measure, __doc__, repeats=1)
