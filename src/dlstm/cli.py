"""The command line. Commands import what they need themselves, so that `--help` is instant."""

import atexit
import gc
import io
import logging
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from dlstm.common.errors import DlstmError
from dlstm.corpora.limits import check_explainable, check_length
from dlstm.corpora.tabular.sheet import Layout

app = typer.Typer(
    help="Score, explain and embed English sentences, or make a workflow that trains on your own pairs.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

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
ModelFolder = Annotated[Path | None, Option("--model", help="A model folder, in place of the shipped model.")]
Device = Annotated[str, Option(help="cpu, cuda or auto.")]
Json = Annotated[bool, Option("--json", help="Print JSON; for a file, one object per line.")]
First = Annotated[
    str | None, Option(metavar="COLUMN", help="The first sentence's column, by name or number.")
]
Second = Annotated[str | None, Option(metavar="COLUMN", help="The second sentence's column.")]
Header = Annotated[
    bool | None,
    Option(
        "--header/--no-header", help="Whether the file has a header. Detected by default.", show_default=False
    ),
]
Delimiter = Annotated[str | None, Option(help="One character, or the word tab. Detected by default.")]
SheetName = Annotated[str | None, Option(help="The sheet of a workbook that has several.")]


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"dlstm {version('dlstm')}")
        raise typer.Exit


@app.callback()
def options(
    _: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


@app.command()
def score(
    sentences: Sentences = None,
    pairs: Pairs = None,
    output: Output = None,
    model: ModelFolder = None,
    as_json: Json = False,
    first: First = None,
    second: Second = None,
    header: Header = None,
    delimiter: Delimiter = None,
    sheet: SheetName = None,
    device: Device = "cpu",
) -> None:
    """Score relatedness and entailment.

    A file comes back with all its rows and columns, plus `relatedness` and `entailment`.

    \b
      dlstm score "A man plays a guitar" "Someone is playing an instrument"
      dlstm score --input pairs.csv --output scored.xlsx
    """
    from dlstm.commands.score import score_file, score_pair

    if pairs and not sentences:
        score_file(
            pairs,
            Layout(first, second, header=header, delimiter=delimiter, sheet=sheet),
            model,
            device,
            output,
            as_json,
        )
    else:
        score_pair(*_two(sentences, pairs, check_length), model, device, output, as_json)


@app.command()
def explain(
    sentences: Sentences = None,
    pairs: Pairs = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A .wa, .json, .jsonl or .html file.")
    ] = None,
    html: Annotated[
        Path | None, Option(help="Also write a page with coloured links between the chunks.")
    ] = None,
    chunked: Annotated[
        bool, Option("--chunked", help="The sentences come as chunks: [ A cat ] [ sits ].")
    ] = False,
    model: ModelFolder = None,
    as_json: Json = False,
    first: First = None,
    second: Second = None,
    header: Header = None,
    delimiter: Delimiter = None,
    sheet: SheetName = None,
    device: Device = "cpu",
) -> None:
    """Show which chunks match, how, and how closely.

    \b
      dlstm explain "A black cat sleeps" "A cat is resting" --html page.html
      dlstm explain --input pairs.csv --output out.wa
    """
    from dlstm.commands.explain import Destinations, check_bracketed, explain_file, explain_pair

    to = Destinations(output, html, as_json)
    if pairs and not sentences:
        explain_file(
            pairs,
            Layout(first, second, header=header, delimiter=delimiter, sheet=sheet),
            chunked,
            model,
            device,
            to,
        )
    else:
        explain_pair(
            *_two(sentences, pairs, check_bracketed if chunked else check_explainable),
            chunked,
            model,
            device,
            to,
        )


@app.command()
def embed(
    sentences: Annotated[
        Path, Option("--input", "-i", help="One sentence on each line; - is standard input.")
    ],
    output: Output = None,
    model: ModelFolder = None,
    as_json: Json = False,
    device: Device = "cpu",
) -> None:
    """Write each sentence's vector.

    \b
      dlstm embed --input sentences.txt --output vectors.npy
    """
    from dlstm.commands.embed import embed

    embed(sentences, model, device, output, as_json)


@app.command("ists-score")
def ists_score(
    gold: Annotated[Path, Argument(help="The gold .wa file.")],
    system: Annotated[Path, Argument(help="A system's .wa file.")],
    as_json: Json = False,
) -> None:
    """Compute the four official iSTS F1 metrics."""
    from dlstm.commands.ists_score import ists_score

    ists_score(gold, system, as_json)


@app.command()
def init(
    folder: Annotated[Path, Argument(help="A new or empty folder.")],
    sample: Annotated[bool, Option("--sample", help="Use the small sample that the package ships.")] = False,
    data: Annotated[
        Path | None, Option(help="Your own pairs with their scores, in any format that `score` reads.")
    ] = None,
    dev: Annotated[Path | None, Option(help="Your development pairs. By default, a share of --data.")] = None,
    test: Annotated[Path | None, Option(help="Your test pairs. By default, a share of --data.")] = None,
    first: First = None,
    second: Second = None,
    score: Annotated[
        str | None, Option(metavar="COLUMN", help="The column of scores, or of 0/1 labels.")
    ] = None,
    label: Annotated[
        str | None, Option(metavar="COLUMN", help="The column of entailment labels, if there is one.")
    ] = None,
    split: Annotated[
        str | None, Option(metavar="COLUMN", help="A column that says train, dev or test.")
    ] = None,
    score_range: Annotated[
        tuple[float, float] | None, Option(metavar="LOW HIGH", help="By default, the range of your scores.")
    ] = None,
    header: Header = None,
    delimiter: Delimiter = None,
    sheet: SheetName = None,
    refresh: Annotated[
        bool, Option("--refresh", help="Update an existing workflow folder to this dlstm's code.")
    ] = False,
) -> None:
    """Make a workflow folder of its own.

    In it, `dvc repro` or `snakemake --cores all` runs everything: on the papers' corpora,
    unless you give --sample or --data.

    \b
      dlstm init trial --sample
      dlstm init mine --data pairs.csv
    """
    from dlstm import workspace
    from dlstm.commands.init import init_own, say_what_next

    layout = Layout(first, second, score, label, split, header, delimiter, sheet)
    if sample + refresh + bool(data) > 1:
        raise DlstmError("Give only one of --sample, --data and --refresh.")
    if data:
        files = {name: path for name, path in {"train": data, "dev": dev, "test": test}.items() if path}
        init_own(folder, files, layout, score_range)
    elif dev or test or score_range or layout != Layout():
        raise DlstmError("Options about your own pairs need --data, which names their file.")
    elif refresh:
        workspace.refresh(folder)
    else:
        workspace.create(folder, workspace.SAMPLE_PARAMS if sample else {})
    say_what_next(folder)


@app.command()
def download(
    stanza: Annotated[bool, Option("--stanza", help="Also fetch Stanza's English models.")] = False,
) -> None:
    """Install the default parser and word vectors.

    They are spaCy's en_core_web_lg: a download of some 400 MB.
    """
    from dlstm.text.install import install_spacy_model, install_stanza_models

    install_spacy_model()
    if stanza:
        install_stanza_models()


def _two(
    sentences: list[str] | None, pairs: Path | None, check: Callable[[str, str], None]
) -> tuple[str, str]:
    if pairs or not sentences or len(sentences) != 2:
        raise DlstmError("Give either two sentences, each in quotes, or a file with --input.")
    for name, sentence in zip(("The first sentence", "The second sentence"), sentences, strict=True):
        if not sentence.strip():
            raise DlstmError(f"{name} is empty. Give two sentences.")
        check(sentence, name)
    return sentences[0], sentences[1]


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Whatever sys.stderr is by now: a progress bar replaces it, to keep notes above itself.
        print(
            ("Warning: " if record.levelno >= logging.WARNING else "") + record.getMessage(), file=sys.stderr
        )


def main() -> None:
    logger = logging.getLogger("dlstm")
    logger.handlers, logger.propagate = [_Notes()], False
    logger.setLevel(logging.INFO)
    if isinstance(
        sys.stdout, io.TextIOWrapper
    ):  # a terminal that cannot show a character is no reason to fail
        sys.stdout.reconfigure(errors="backslashreplace")
    gc.set_threshold(200_000)  # importing torch and spaCy makes millions of objects, none of them garbage
    atexit.register(gc.freeze)  # nor need they be searched at exit
    signal.signal(
        signal.SIGTERM, lambda number, _: sys.exit(128 + number)
    )  # so that partial files are removed
    try:
        app()
    except (DlstmError, OSError, UnicodeError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
