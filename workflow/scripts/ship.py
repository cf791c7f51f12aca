"""Make the exported model the one that the package ships."""

import shutil
from pathlib import Path

from dlstm.common.errors import DlstmError
from dlstm.common.files import atomic, read_json, write_text
from dlstm.config import Params
from dlstm.inference.card import when_not_to_use
from dlstm.inference.folder import CARD, SHIPPED
from dlstm.stage import run_stage

EXPORT = Path("models/export")
MAX_BYTES = 10_000_000


def main(params: Params) -> None:
    if sum(file.stat().st_size for file in EXPORT.rglob("*")) > MAX_BYTES:
        raise DlstmError(
            f"{EXPORT} is over 10 MB, too large to ship. Use it with --model, and get the shipped one "
            "back with git checkout."
        )
    advice = when_not_to_use(
        read_json(Path("results/extensions/other-text.json")), params.transformer.encoder
    )
    with atomic(SHIPPED) as folder:
        shutil.copytree(EXPORT, folder)
        write_text(folder / CARD, (EXPORT / CARD).read_text(encoding="utf-8") + advice)


if __name__ == "__main__":
    run_stage(main)
