"""Time raw text to scores, for the shipped model and for all-MiniLM-L6-v2, on one thread.

Each distinct sentence of the SICK test set is used once. The shipped model's time includes parsing,
and it starts each run with an empty memory of sentences. Loading is timed for neither.
"""

import numpy as np
from harness import median_seconds, run_benchmark, sick_pairs

import dlstm
from dlstm.corpora.pairs import distinct_sentences

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def measure(repeats: int) -> dict[str, float]:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise dlstm.DlstmError(
            "The baseline needs: pip install -c constraints.txt sentence-transformers"
        ) from error

    sentences = distinct_sentences(sick_pairs("test"))
    half = len(sentences) // 2
    first, second = sentences[:half], sentences[half : 2 * half]
    model, encoder = dlstm.load(), SentenceTransformer(ENCODER, device="cpu")

    def ours() -> object:
        model._engine.forget()
        return model.similarity(first, second)

    def theirs() -> object:
        vectors = np.asarray(encoder.encode(first + second, normalize_embeddings=True))
        return (vectors[:half] * vectors[half:]).sum(1)

    seconds = median_seconds({"dlstm": ours, "minilm": theirs}, repeats)
    return {"speedup": seconds["minilm_seconds"] / seconds["dlstm_seconds"], "sentences": 2 * half, **seconds}


if __name__ == "__main__":
    run_benchmark(measure, __doc__, repeats=1)
