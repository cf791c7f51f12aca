"""`dlstm ists-score`."""

import json
import logging
from pathlib import Path

from dlstm.alignment.scoring import Scorer
from dlstm.commands.console import print_table
from dlstm.corpora.wa import read_wa

log = logging.getLogger(__name__)


def ists_score(gold_file: Path, system_file: Path, as_json: bool) -> None:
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
