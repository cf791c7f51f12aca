"""`dlstm embed`."""

import logging
from collections.abc import Iterator

from dlstm.cli.console import load_engine, warn_unreadable
from dlstm.cli.options import (
    AsLines,
    Columns,
    Delimiter,
    Device,
    Header,
    Json,
    ModelFolder,
    Output,
    SentenceFile,
    SheetName,
)
from dlstm.files.list_file import Wanted, open_list
from dlstm.files.output import opened, output_format, protect_input
from dlstm.files.sheet import Layout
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
    column: Columns = None,
    lines: AsLines = False,
    header: Header = None,
    delimiter: Delimiter = None,
    sheet: SheetName = None,
) -> None:
    """Write the vector of each line, or of each row of a table.

    \b
      dlstm embed --input sentences.txt --output vectors.npy
    """
    import numpy as np

    from dlstm.support.arrays import Array

    suffix = output_format(output, ".jsonl" if as_json else ".csv", (".npy", *FORMATS))
    protect_input(path, output)
    wanted = Wanted(column or (), Layout(header=header, delimiter=delimiter, sheet=sheet), lines)
    with open_list(path, wanted) as file, opened(output) as stream:
        # Row n of the output is row n of the input, so one without a text keeps its place.
        places = [
            row.line
            for row in file.rows()
            if file.table or row.line <= next(reversed(file.texts)) or row.texts
        ]
        engine = load_engine(model, device)
        dimension = engine.dimension
        warn_unreadable(engine, (file.sheet, file.texts))

        def vectors() -> Iterator[Array]:
            for block in in_blocks(places, BLOCK, len(places), "Encoding"):
                encoded = iter(engine.encode([file.texts[line] for line in block if line in file.texts]))
                for line in block:
                    if line not in file.texts:
                        log.warning(
                            "%s: it is empty or unusable, so its vector is all zeros", file.sheet.where(line)
                        )
                    yield (next(encoded) if line in file.texts else np.zeros(dimension)).astype("<f4")

        if suffix == ".npy":
            description = {"descr": "<f4", "fortran_order": False, "shape": (len(places), dimension)}
            np.lib.format.write_array_header_1_0(stream, description)
            stream.writelines(vector.tobytes() for vector in vectors())
            return
        as_list = suffix in (".json", ".jsonl", ".ndjson")
        vector_names = ["vector"] if as_list else [f"v{number}" for number in range(1, dimension + 1)]
        ours = ["sentence", *vector_names]
        names, cells = file.own_columns(set(places), ours, "sentence")
        rows = (
            [file.texts.get(line, ""), *([vector.tolist()] if as_list else vector.tolist()), *cells[line]]
            for line, vector in zip(places, vectors(), strict=True)
        )
        examples = (["", *[0.0] * dimension, *own] for own in cells.values())
        columns = [*ours, *names]
        write_rows(stream, suffix, columns, rows, lambda: arrow_types(examples, len(columns)))
