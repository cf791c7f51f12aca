"""Prepare the exported model for the package. `./run ship` then puts it there."""

import shutil

from dlstm.inference.folder import CARD
from dlstm.report.card import when_not_to_use
from dlstm.support import paths
from dlstm.support.errors import DlstmError
from dlstm.support.files import atomic, read_json, write_text
from dlstm.support.params import Params
from dlstm.support.stage import run_stage

MAX_BYTES = 10_000_000


def main(params: Params) -> None:
    if sum(file.stat().st_size for file in paths.EXPORT.rglob("*")) > MAX_BYTES:
        raise DlstmError(f"{paths.EXPORT} is over 10 MB, too large to ship. Use it with --model.")
    advice = when_not_to_use(read_json(paths.OTHER_TEXT), params.transformer.encoder)
    with atomic(paths.TO_SHIP) as folder:
        shutil.copytree(paths.EXPORT, folder)
        write_text(folder / CARD, (paths.EXPORT / CARD).read_text(encoding="utf-8") + advice)


if __name__ == "__main__":
    run_stage(main)
