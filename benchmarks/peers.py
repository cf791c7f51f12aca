"""The fastest peers, as their users would run them. `python benchmarks/peers.py PEER FIRST SECOND` scores one pair.

Each imports only what it needs, so that its start can be timed too.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

INT8_MINILM, INT8_REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
INT8_WEIGHTS = "onnx/model_quantized.onnx"
BATCH, LONGEST = 16, 256

Embed = Callable[[list[str]], Any]  # to (texts, dimension)


def load_wordllama() -> Any:
    import wordllama

    return wordllama.WordLlama.load(cache_dir=Path(wordllama.__file__).parent, disable_download=True)


def int8_file(name: str) -> str:
    from huggingface_hub import hf_hub_download

    return hf_hub_download(INT8_MINILM, name, revision=INT8_REVISION)


def minilm_int8() -> Embed:
    """In ONNX Runtime, in batches that are sorted by their number of pieces, so that little is padded."""
    import onnxruntime
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(int8_file(INT8_WEIGHTS), options, ["CPUExecutionProvider"])
    tokenizer = Tokenizer.from_file(int8_file("tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(LONGEST)

    def embed(texts: list[str]) -> Any:
        pieces = [encoded.ids for encoded in tokenizer.encode_batch(texts)]
        order = np.argsort(list(map(len, pieces)))
        sums = []
        for batch in np.split(order, range(BATCH, len(order), BATCH)):
            ids = np.array([pieces[at] + [0] * (len(pieces[batch[-1]]) - len(pieces[at])) for at in batch])
            inputs = {"input_ids": ids, "attention_mask": np.sign(ids), "token_type_ids": 0 * ids}
            sums.append((session.run(None, inputs)[0] * (ids > 0)[..., None]).sum(1))
        return np.concatenate(sums)[order.argsort()]

    return embed


def cosines(embed: Embed, pairs: list[tuple[str, str]]) -> Any:
    vectors = embed([text for pair in pairs for text in pair])
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return (units[::2] * units[1::2]).sum(1)


if __name__ == "__main__":
    peer, first, second = sys.argv[1:]
    loaders = {"wordllama": lambda: load_wordllama().embed, "minilm_int8": minilm_int8}
    print(cosines(loaders[peer](), [(first, second)])[0])
