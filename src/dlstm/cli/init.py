"""`dlstm init`."""

import itertools
import logging
import shlex
from collections.abc import Mapping, Sequence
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
        list[Path] | None,
        Option(
            help="Your own pairs with scores or labels, in any format that `score` reads, or a .wa file. "
            "Repeat it to join files."
        ),
    ] = None,
    dev: Annotated[
        list[Path] | None, Option(help="Your development pairs. By default, a share of --data.")
    ] = None,
    test: Annotated[list[Path] | None, Option(help="Your test pairs. By default, a share of --data.")] = None,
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
        bool,
        Option("--refresh", help="Update a workflow folder to this dlstm's code. Your own work in it stays."),
    ] = False,
) -> None:
    """Make a workflow folder of its own.

    In it, `dvc repro` or `snakemake --cores all` runs everything: on the papers' corpora,
    unless you give --sample or --data.

    \b
      dlstm init trial --sample
      dlstm init mine --data pairs.csv
    """
    from dlstm.files.own import is_wa
    from dlstm.lab.folders import creation
    from dlstm.lab.folders.refresh import refresh as refresh_folder

    if not find_spec("dvc"):
        raise ModuleNotFoundError(name="dvc")
    layout = Layout(first, second, score, label, split, header, delimiter, sheet)
    if sample + refresh + bool(data) > 1:
        raise DlstmError("Give only one of --sample, --data and --refresh.")
    if data:
        files = {name: paths for name, paths in {"train": data, "dev": dev, "test": test}.items() if paths}
        if not any(is_wa(path) for paths in files.values() for path in paths):
            init_own(folder, files, layout, score_range, transformer)
        elif score_range or transformer or layout != Layout():
            raise DlstmError(
                "A .wa file has no columns and no scores of pairs. Give only --data, --dev and --test."
            )
        else:
            init_own_alignments(folder, files)
    elif dev or test or score_range or transformer or layout != Layout():
        raise DlstmError("Options about your own pairs need --data, which names their file.")
    elif refresh:
        refresh_folder(folder)
    else:
        creation.create(folder, creation.SAMPLE_PARAMS if sample else {})
    say_what_next(folder)


def init_own(
    folder: Path,
    files: Mapping[str, Sequence[Path]],
    layout: Layout,
    score_range: tuple[float, float] | None,
    transformer: bool = False,
) -> None:
    """`files` maps splits to the user's files, which are checked in full before the folder is made."""
    from dlstm.files.opening import with_scores
    from dlstm.files.own import split_files
    from dlstm.files.settings import OwnSettings
    from dlstm.lab.folders import creation

    if score_range and not score_range[0] < score_range[1]:
        raise DlstmError("--score-range takes the lowest score, then the highest.")
    if transformer and not find_spec("transformers"):
        raise DlstmError("--transformer needs one more package. Install it with: pip install transformers")
    options = {**asdict(layout), "score_range": list(score_range) if score_range else None}
    with ExitStack() as cleanup:
        plain = [
            (split, *cleanup.enter_context(with_scores(path))) for split in files for path in files[split]
        ]
        splits, (low, high), _ = split_files(plain, OwnSettings.model_validate(options))
        names = _input_names(files)
        inputs = dict(zip(itertools.chain(*names.values()), (file for _, file, _ in plain), strict=True))
        creation.create(
            folder,
            creation.own_params(len(splits["train"]), transformer) | _own_params(names, options),
            inputs,
        )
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


def init_own_alignments(folder: Path, files: Mapping[str, Sequence[Path]]) -> None:
    from dlstm.files.own import is_wa, read_own_alignments
    from dlstm.files.settings import OwnSettings
    from dlstm.lab.folders import creation

    paths = list(itertools.chain(*files.values()))
    for path in itertools.filterfalse(is_wa, paths):
        raise DlstmError(f"{path} is not a .wa file, and another is. Make one folder for each kind.")
    splits = read_own_alignments(
        OwnSettings.model_validate({split: list(map(str, files[split])) for split in files})
    )
    names = _input_names(files)
    inputs = dict(zip(itertools.chain(*names.values()), paths, strict=True))
    creation.create(
        folder, creation.own_alignment_params(len(splits["train"])) | _own_params(names, {}), inputs
    )
    log.info("Pairs: %s.", ", ".join(f"{len(pairs)} {split}" for split, pairs in splits.items()))


def _input_names(files: Mapping[str, Sequence[Path]]) -> dict[str, list[str]]:
    """Where each split's files go in the new folder."""
    from dlstm.files.opening import sts_set

    names: dict[str, list[str]] = {}
    for split, paths in files.items():
        if len({path.resolve() for path in paths}) < len(paths):
            raise DlstmError(f"A file of {split} pairs is given twice. Give each once.")
        for number, path in enumerate(paths, 1):
            stem = ("pairs" if len(files) == 1 else split) + f"-{number}" * (len(paths) > 1)
            suffix = (
                ".jsonl" if sts_set(path) else Path(path.name.removesuffix(".gz")).suffix.lower() or ".txt"
            )
            names.setdefault(split, []).append(f"inputs/{stem}{suffix}")
    return names


def _own_params(names: Mapping[str, list[str]], options: Mapping[str, object]) -> dict[str, object]:
    files = {split: paths if len(paths) > 1 else paths[0] for split, paths in names.items()}
    return {f"own.{key}": value for key, value in {**files, **options}.items()}
