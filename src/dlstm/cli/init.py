"""`dlstm init`."""

import logging
import shlex
import shutil
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dlstm.cli.options import Delimiter, First, Header, Label, Score, Second, SheetName
from dlstm.files.sheet import Layout
from dlstm.support.errors import DlstmError

log = logging.getLogger(__name__)


def init(
    folder: Annotated[Path, Argument(help="A new or empty folder.")],
    sample: Annotated[bool, Option("--sample", help="Use the small sample that the package ships.")] = False,
    data: Annotated[
        Path | None, Option(help="Your own pairs with scores or labels, in any format that `score` reads.")
    ] = None,
    dev: Annotated[Path | None, Option(help="Your development pairs. By default, a share of --data.")] = None,
    test: Annotated[Path | None, Option(help="Your test pairs. By default, a share of --data.")] = None,
    first: First = None,
    second: Second = None,
    score: Score = None,
    label: Label = None,
    split: Annotated[
        str | None, Option(metavar="COLUMN", help="A column that says train, dev or test, or the word none.")
    ] = None,
    score_range: Annotated[
        tuple[float, float] | None, Option(metavar="LOW HIGH", help="By default, the range of your scores.")
    ] = None,
    header: Header = None,
    delimiter: Delimiter = None,
    sheet: SheetName = None,
    transformer: Annotated[
        bool,
        Option("--transformer", help="With --data, also fine-tune a transformer. It is slow without a GPU."),
    ] = False,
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
    from dlstm.lab.workflow import folders

    if not find_spec("dvc"):
        raise ModuleNotFoundError(name="dvc")
    layout = Layout(first, second, score, label, split, header, delimiter, sheet)
    if sample + refresh + bool(data) > 1:
        raise DlstmError("Give only one of --sample, --data and --refresh.")
    if data:
        files = {name: path for name, path in {"train": data, "dev": dev, "test": test}.items() if path}
        init_own(folder, files, layout, score_range, transformer)
    elif dev or test or score_range or transformer or layout != Layout():
        raise DlstmError("Options about your own pairs need --data, which names their file.")
    elif refresh:
        folders.refresh(folder)
    else:
        folders.create(folder, folders.SAMPLE_PARAMS if sample else {})
    say_what_next(folder)


def init_own(
    folder: Path,
    files: Mapping[str, Path],
    layout: Layout,
    score_range: tuple[float, float] | None,
    transformer: bool = False,
) -> None:
    """`files` maps splits to the user's files, which are checked in full before the folder is made."""
    from dlstm.files.opening import sts_set, with_scores
    from dlstm.files.own import split_files
    from dlstm.lab.workflow import folders
    from dlstm.support.params import OwnSettings

    if score_range and not score_range[0] < score_range[1]:
        raise DlstmError("--score-range takes the lowest score, then the highest.")
    if transformer and not find_spec("transformers"):
        raise DlstmError("--transformer needs one more package. Install it with: pip install transformers")
    options = {**asdict(layout), "score_range": list(score_range) if score_range else None}
    with ExitStack() as cleanup:
        plain = {split: cleanup.enter_context(with_scores(path)) for split, path in files.items()}
        splits, (low, high), _ = split_files(plain, OwnSettings.model_validate(options))
        names = {
            split: f"inputs/{'pairs' if len(files) == 1 else split}{'.jsonl' if sts_set(path) else _suffix(path)}"
            for split, path in files.items()
        }

        def add_inputs(destination: Path) -> None:
            (destination / "inputs").mkdir()
            for split, (path, _) in plain.items():
                shutil.copyfile(path, destination / names[split])

        own = {f"own.{key}": value for key, value in {**names, **options}.items()}
        folders.create(folder, folders.own_params(len(splits["train"]), transformer) | own, add_inputs)
    labels = sorted({pair.entailment for pair in splits["train"] if pair.entailment})
    sizes = ", ".join(f"{len(pairs)} {split}" for split, pairs in splits.items())
    log.info(
        "Pairs: %s. Scores from %g to %g. Entailment labels: %s.",
        sizes,
        low,
        high,
        ", ".join(labels) or "none",
    )


def say_what_next(folder: Path) -> None:
    log.info(
        "Ready. Run it with:\n  cd %s && snakemake --cores all    (or: dvc repro)", shlex.quote(str(folder))
    )


def _suffix(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).suffix.lower() or ".txt"
