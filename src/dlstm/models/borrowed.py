"""What `accurate` and `wordwise` take from outside their folders: the words of `general`, and transformers."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from dlstm.models.folder import GENERAL, MANIFEST, SHIPPED
from dlstm.models.trust import Trust
from dlstm.support.errors import DlstmError


def language_folder(folder: Path, checksums: Mapping[str, str], trust: Trust) -> Path:
    """The first that has these files: the model's own folder, the `general` beside it, or the package's."""
    beside = folder.resolve().parent / GENERAL
    for place in (folder, beside, SHIPPED / GENERAL):
        if (place / MANIFEST).is_file():
            files = (Trust(place) if place.parent == SHIPPED else trust).manifest(place).files
            if checksums.items() <= files.items():
                return place
    raise DlstmError(
        f"The model in {folder} needs the `general` that it was made with. Copy that to {beside}."
    )


@contextmanager
def downloading() -> Iterator[None]:
    try:
        yield
    except DlstmError as error:
        raise DlstmError(f"{error}\nThe default model, `general`, needs no download.") from error
