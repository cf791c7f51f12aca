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
    """Compute the four official iSTS F1 metrics."""
    from dlstm.corpora.wa import read_wa
    from dlstm.metrics.ists import Scorer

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
    scores = {name: round(value, 4) for name, value in Scorer(gold).score(system).items()}
    if as_json:
        print(json.dumps(scores))
    else:
        print_table(
            ["F1 Ali", "F1 Type", "F1 Score", "F1 Type+Score"],
            [[f"{value:.4f}" for value in scores.values()]],
        )
