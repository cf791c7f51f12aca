"""`dlstm init`."""

import logging
import shlex
import shutil
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

from dlstm import workspace
from dlstm.common.errors import DlstmError
from dlstm.corpora.own import read_own
from dlstm.corpora.own_settings import OwnSettings
from dlstm.corpora.tabular.opening import rereadable
from dlstm.corpora.tabular.sheet import Layout

log = logging.getLogger(__name__)


def init_own(
    folder: Path, files: Mapping[str, Path], layout: Layout, score_range: tuple[float, float] | None
) -> None:
    """`files` maps splits to the user's files, which are checked in full before the folder is made."""
    if score_range and not score_range[0] < score_range[1]:
        raise DlstmError("--score-range takes the lowest score, then the highest.")
    options = {**asdict(layout), "score_range": list(score_range) if score_range else None}
    with ExitStack() as cleanup:
        plain = {split: cleanup.enter_context(rereadable(path))[0] for split, path in files.items()}
        splits, (low, high), _ = read_own(
            OwnSettings.model_validate({split: str(path) for split, path in plain.items()} | options)
        )
        names = {
            split: f"inputs/{'pairs' if len(files) == 1 else split}{_suffix(path)}"
            for split, path in files.items()
        }

        def add_inputs(destination: Path) -> None:
            (destination / "inputs").mkdir()
            for split, path in plain.items():
                shutil.copyfile(path, destination / names[split])

        own = {f"own.{key}": value for key, value in {**names, **options}.items()}
        workspace.create(
            folder, {"corpus": "own", "starts": ["scratch"], "download.sts_years": [], **own}, add_inputs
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


def _suffix(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).suffix.lower() or ".txt"
