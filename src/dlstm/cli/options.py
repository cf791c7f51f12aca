"""The arguments that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dlstm.support.errors import DlstmError

Sentences = Annotated[
    list[str] | None, Argument(metavar="FIRST SECOND", help="Two sentences.", show_default=False)
]
Pairs = Annotated[
    Path | None,
    Option("--input", "-i", help="Pairs as CSV, TSV, JSON Lines, xlsx or Parquet; - is standard input."),
]
Output = Annotated[
    Path | None, Option("--output", "-o", help="The file to write. Its extension names the format.")
]
ModelFolder = Annotated[
    Path | None,
    Option(
        "--model",
        metavar="MODEL",
        help="general (the default), wordwise, multilingual, accurate, sick, hf:NAME, or a model folder.",
    ),
]
SentenceFile = Annotated[
    Path, Option("--input", "-i", help="A text on each line, or a table in any format; - is standard input.")
]
Device = Annotated[str, Option(help="cpu, cuda or auto.")]
Json = Annotated[bool, Option("--json", help="Print JSON; for a file, one object per line.")]
First = Annotated[
    str | None, Option(metavar="COLUMN", help="The first sentence's column, by name or number.")
]
Second = Annotated[str | None, Option(metavar="COLUMN", help="The second sentence's column.")]
Columns = Annotated[
    list[str] | None,
    Option(
        "--column",
        metavar="COLUMN",
        help="A table's column of text, by name or number. It may be repeated.",
    ),
]
AsLines = Annotated[
    bool, Option("--lines", help="Each line is one text, also where a file looks like a table.")
]
IndexFolder = Annotated[
    Path | None,
    Option("--index", metavar="FOLDER", help="Keep the list's vectors there, and encode only what is new."),
]
Score = Annotated[str | None, Option(metavar="COLUMN", help="The column of scores, or of 0/1 labels.")]
Label = Annotated[str | None, Option(metavar="COLUMN", help="The column of labels, or the word none.")]
Header = Annotated[
    bool | None,
    Option(
        "--header/--no-header", help="Whether the file has a header. Detected by default.", show_default=False
    ),
]
Delimiter = Annotated[str | None, Option(help="One character, or the word tab. Detected by default.")]
SheetName = Annotated[str | None, Option(help="The sheet of a workbook that has several.")]


def two_sentences(
    sentences: list[str] | None, pairs: Path | None, check: Callable[[str, str], None]
) -> tuple[str, str]:
    if pairs or not sentences or len(sentences) != 2:
        raise DlstmError("Give either two sentences, each in quotes, or a file with --input.")
    for name, sentence in zip(("The first sentence", "The second sentence"), sentences, strict=True):
        if not sentence.strip():
            raise DlstmError(f"{name} is empty. Give two sentences.")
        check(sentence, name)
    return sentences[0], sentences[1]
