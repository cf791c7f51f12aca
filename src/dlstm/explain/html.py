"""Jinja, with every value escaped."""

import functools
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

TEMPLATES = Path(__file__).with_name("templates")


def render(template: str | Path, **values: object) -> str:
    """A template of this package by its name, or another by its path, which may build on those."""
    folders = [template.parent, TEMPLATES] if isinstance(template, Path) else [TEMPLATES]
    return _environment(*folders).get_template(Path(template).name).render(values)


@functools.cache
def _environment(*folders: Path) -> Environment:
    return Environment(
        loader=FileSystemLoader(folders),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
