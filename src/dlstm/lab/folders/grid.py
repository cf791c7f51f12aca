"""Add a grid of variants to params.yaml."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.error import YAMLError

from dlstm.lab import paths
from dlstm.lab.folders.template import as_yaml, read_yaml
from dlstm.lab.keys.encoder_checks import check_encoders
from dlstm.lab.params import load_params
from dlstm.support.errors import DlstmError
from dlstm.support.files import atomic

MOST_CELLS = 200


def add_grid(axes: Sequence[str], base: str | None) -> list[str]:
    """Each axis is `KEY=A,B`. Returns the names of the variants that are new."""
    load_params()
    params, added = read_yaml(paths.PARAMS), []
    variants = params.setdefault("variants", CommentedMap())
    variants.fa.set_block_style()
    for name, variant in _cells(_values(axes), base).items():
        if variant in variants.values():
            continue
        if name in variants:
            raise DlstmError(f"params.yaml has another variant named {name}. Rename or delete that one.")
        variants[name] = CommentedMap(variant)
        variants[name].fa.set_flow_style()
        added.append(name)
    with atomic(paths.PARAMS) as partial:
        partial.write_bytes(as_yaml(params))
        try:
            checked = load_params(partial)
        except DlstmError as error:
            raise DlstmError(str(error).replace(str(partial), "Nothing was added, since the grid")) from error
        check_encoders(checked.encoder, checked.encoders, checked.variants)
    return added


def _values(axes: Sequence[str]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for axis in axes:
        key, _, listed = axis.partition("=")
        own = list(dict.fromkeys(map(str.strip, listed.split(","))))
        if not re.fullmatch(r"\w+(\.\w+)*", key) or not all(own):
            raise DlstmError(f"{axis!r} is no key with values. Write it like initialize.hidden_size=25,50.")
        if any(f"{key}.".startswith(f"{other}.") or other.startswith(f"{key}.") for other in values):
            raise DlstmError(f"{key} is given twice. Give all its values at once, as in {key}=A,B.")
        values[key] = own
    if (count := math.prod(map(len, values.values()))) > MOST_CELLS:
        raise DlstmError(
            f"The grid has {count:,} cells, which is over the limit of {MOST_CELLS}. Give fewer values."
        )
    return values


def _cells(values: Mapping[str, Sequence[str]], base: str | None) -> dict[str, dict[str, Any]]:
    is_tuned = base == "tuned" or (base is None and any(key.startswith("tuned.") for key in values))
    endings = [key.rpartition(".")[2] for key in values]
    labels = endings if len(set(endings)) == len(endings) else list(values)
    cells = {}
    for combination in itertools.product(*values.values()):
        variant: dict[str, Any] = {"base": "tuned"} if is_tuned else {}
        for key, text in zip(values, combination, strict=True):
            *sections, last = key.split(".")
            section = variant
            for part in sections:
                section = section.setdefault(part, {})
            section[last] = _parsed(key, text)
        words = [*["tuned"] * is_tuned, *itertools.chain(*zip(labels, combination, strict=True))]
        # With a dot in its name, `dvc exp run -S` could not reach a variant.
        cells[re.sub(r"[^A-Za-z0-9-]", "_", "-".join(words))] = variant
    return cells


def _parsed(key: str, text: str) -> Any:
    try:
        return YAML().load(text)
    except YAMLError as error:
        raise DlstmError(
            f"{key}: {text!r} is not a value. Give numbers or names, with commas between."
        ) from error
