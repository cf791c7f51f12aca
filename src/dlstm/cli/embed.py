"""`dlstm embed`."""

import logging
from collections.abc import Iterator

from dlstm.cli.console import load_engine, read_sentences
from dlstm.cli.options import Device, Json, ModelFolder, Output, SentenceFile
from dlstm.files.output import opened, output_format, protect_input
from dlstm.files.writing import FORMATS, arrow_types, write_rows
from dlstm.support.messages import in_blocks

BLOCK = 2048

log = logging.getLogger(__name__)


def embed(
    path: SentenceFile,
    output: Output = None,
    model: ModelFolder = None,
    as_json: Json = False,
    device: Device = "cpu",
) -> None:
    """Write each sentence's vector.

    \b
      dlstm embed --input sentences.txt --output vectors.npy
    """
    import numpy as np

    from dlstm.support.arrays import Array

    suffix = output_format(output, ".jsonl" if as_json else ".csv", (".npy", *FORMATS))
    protect_input(path, output)
    filled, name = read_sentences(path)
    # Row n of the output is line n of the input, so a blank line between sentences keeps its place.
    sentences = [filled.get(line, "") for line in range(1, max(filled) + 1)]
    with opened(output) as stream:
        engine = load_engine(model, device)
        dimension, warn = engine.dimension, engine.warner()

        def vectors() -> Iterator[Array]:
            for block in in_blocks(enumerate(sentences, 1), BLOCK, len(sentences), "Encoding"):
                texts = [text for _, text in block if text]
                encoded, unreadable = iter(engine.encode(texts)), set(engine.unreadable(texts))
                for line, text in block:
                    if not text:
                        log.warning("%s, line %d: it is empty, so its vector is all zeros", name, line)
                    warn(f"{name}, line {line}", unreadable & {text})
                    yield (next(encoded) if text else np.zeros(dimension)).astype("<f4")

        if suffix == ".npy":
            np.lib.format.write_array_header_1_0(
                stream, {"descr": "<f4", "fortran_order": False, "shape": (len(sentences), dimension)}
            )
            stream.writelines(vector.tobytes() for vector in vectors())
            return
        as_list = suffix in (".json", ".jsonl", ".ndjson")
        columns = [
            "sentence",
            *(["vector"] if as_list else (f"v{number}" for number in range(1, dimension + 1))),
        ]
        rows = (
            [text, *([vector.tolist()] if as_list else vector.tolist())]
            for text, vector in zip(sentences, vectors(), strict=True)
        )
        write_rows(
            stream, suffix, columns, rows, lambda: arrow_types([["", *[0.0] * dimension]], dimension + 1)
        )
