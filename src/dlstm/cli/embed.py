"""`dlstm embed`."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Option

from dlstm.cli.console import in_blocks, load_engine, opened, output_format, warn_unknown
from dlstm.cli.options import Device, Json, ModelFolder, Output
from dlstm.support.errors import DlstmError
from dlstm.tabular.decoding import read_lines
from dlstm.tabular.limits import check_length
from dlstm.tabular.opening import rereadable
from dlstm.tabular.writing import FORMATS, arrow_types, write_rows

BLOCK = 2048

log = logging.getLogger(__name__)


def embed(
    path: Annotated[Path, Option("--input", "-i", help="One sentence on each line; - is standard input.")],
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
    sentences, name = _read_sentences(path)
    with opened(output) as stream:
        engine = load_engine(model, device)
        dimension = engine.dimension

        def vectors() -> Iterator[Array]:
            for block in in_blocks(enumerate(sentences, 1), BLOCK, len(sentences), "Encoding"):
                encoded = iter(engine.encode([text for _, text in block if text]))
                for line, text in block:
                    sentence = next(encoded) if text else None
                    warn_unknown(
                        f"{name}, line {line}", [text] if sentence and not sentence.has_known_word else []
                    )
                    yield (sentence.vector if sentence else np.zeros(dimension)).astype("<f4")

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


def _read_sentences(path: Path) -> tuple[list[str], str]:
    """Row n of the output is line n of the input, so a blank line between sentences keeps its place."""
    with rereadable(path) as (file, name):
        sentences = [line.strip() for line in read_lines(file)]
    while sentences and not sentences[-1]:
        sentences.pop()
    if not sentences:
        raise DlstmError(f"{name} is empty. It should have one sentence on each line.")
    for line, text in enumerate(sentences, 1):
        check_length(text, f"{name}, line {line}")
        if not text:
            log.warning("%s, line %d: it is empty, so its vector is all zeros", name, line)
    return sentences, name
