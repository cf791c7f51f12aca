"""What a model takes from outside its folder: the words of `general`, the weights of `wordwise`, and transformers."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from dlstm.models.folder import MANIFEST, SHIPPED
from dlstm.models.trust import Trust
from dlstm.support.errors import DlstmError


def lending_folder(folder: Path, lender: str, checksums: Mapping[str, str], trust: Trust) -> Path:
    """The first that has these files: the model's own folder, the `lender` beside it, or the package's."""
    beside = folder.resolve().parent / lender
    for place in (folder, beside, SHIPPED / lender):
        if (place / MANIFEST).is_file():
            files = (Trust(place) if place.parent == SHIPPED else trust).manifest(place).files
            if checksums.items() <= files.items():
                return place
    raise DlstmError(
        f"The model in {folder} needs the `{lender}` that it was made with. Copy that to {beside}."
    )


@contextmanager
def downloading() -> Iterator[None]:
    try:
        yield
    except DlstmError as error:
        raise DlstmError(f"{error}\nThe default model, `general`, needs no download.") from error
