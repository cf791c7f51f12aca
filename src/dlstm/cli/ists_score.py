"""`dlstm ists-score`."""

import json
import logging
from pathlib import Path
from typing import Annotated

from typer import Argument

from dlstm.cli.console import print_table
from dlstm.cli.options import Json

log = logging.getLogger(__name__)


def ists_score(
    gold_file: Annotated[Path, Argument(metavar="GOLD", help="The gold .wa file.")],
    system_file: Annotated[Path, Argument(metavar="SYSTEM", help="A system's .wa file.")],
    as_json: Json = False,
) -> None:
    """Compute the four official iSTS F1 metrics, each with its interval over the pairs."""
    import numpy as np

    from dlstm.metrics.intervals import f1_estimates, with_interval
    from dlstm.metrics.ists import TITLES, Scorer
    from dlstm.metrics.settings import CompareSettings
    from dlstm.text.wa import read_wa

    gold, system = read_wa(gold_file), read_wa(system_file, needs_sentences=False)
    gold_ids, system_ids = {pair.id for pair in gold}, {pair.id for pair in system}
    for ids, file, effect in (
        (gold_ids - system_ids, system_file, "recall"),
        (system_ids - gold_ids, gold_file, "precision"),
    ):
        if ids:
            log.warning(
                "%s lacks %d of the other file's pairs, such as %s, which lowers %s",
                file,
                len(ids),
                min(ids),
                effect,
            )
    settings = CompareSettings(resamples=1000)
    estimates = f1_estimates(np.array([Scorer(gold).tallies(system)]), settings)
    scores = {
        key: round(value, 4)
        for name, estimate in estimates.items()
        for key, value in with_interval(name, estimate, settings, lowest=0).items()
    }
    if as_json:
        print(json.dumps(scores))
        return
    rows = (
        [f"F1 {title}", f"{scores[name]:.4f}", f"[{scores[f'{name}_low']:.4f}, {scores[f'{name}_high']:.4f}]"]
        for name, title in TITLES.items()
    )
    print_table(["Metric", "Score", "95% interval"], rows)
