"""What the sections of params.yaml are made of, and their faults in plain words."""

import difflib
from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
)

Schema = dict[str, Any]

BOUNDS = {
    "minimum": "at least",
    "exclusiveMinimum": "above",
    "maximum": "at most",
    "exclusiveMaximum": "below",
}
KINDS = {
    "integer": "a whole number",
    "number": "a number",
    "string": "text",
    "boolean": "true or false",
    "null": "null",
    "object": "a section of keys and values",
}


def _without_repeats(values: list[object]) -> list[object]:
    for index, value in enumerate(values):
        if value in values[:index]:
            raise ValueError(f"{value!r} is listed twice; list each value once")
    return values


Distinct = AfterValidator(_without_repeats)
NotEmpty = Field(min_length=1)
Count = Annotated[int, Field(ge=1)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Positive = Annotated[float, Field(gt=0)]
NonNegative = Annotated[float, Field(ge=0)]
Fraction = Annotated[float, Field(ge=0, le=1)]
Rate = Annotated[float, Field(ge=0, lt=1)]


class Section(BaseModel):
    """Strict, so that `epochs: true` or `epochs: "3"` is an error rather than a guess."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False, defer_build=True)


Device = Literal["auto", "cpu", "cuda"]
Seeds = Annotated[list[Seed], NotEmpty, Distinct]
Changes = dict[str, Any]  # some of a section's keys
AnySection = TypeVar("AnySection", bound=Section)


def changed(section: AnySection, changes: Changes) -> AnySection:
    def merged(old: Any, new: Any) -> Any:
        if isinstance(old, dict) and isinstance(new, dict):
            return old | {key: merged(old.get(key), value) for key, value in new.items()}
        return new

    return section.model_validate(merged(section.model_dump(), changes))


def explain(error: ValidationError, model: type[BaseModel], place: str = "") -> str:
    """`place` is the key under which the model stands in the file."""
    root = model.model_json_schema()
    lines = []
    for problem in error.errors():
        location = problem["loc"]
        steps = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location)
        key = (place + steps).lstrip(".")
        if location[-1:] == ("[key]",):
            key, message = ".".join(map(str, location[:-1])), "a name must be text; put it in quotes"
        elif problem["type"] in ("extra_forbidden", "invalid_key"):
            allowed = list(_schema_at(root, location[:-1])["properties"])
            close = difflib.get_close_matches(str(location[-1]), allowed, 1)
            hint = f" Did you mean {close[0]}?" if close else ""
            message = f"unknown key.{hint} Allowed: {', '.join(allowed)}"
        elif problem["type"] == "value_error":
            message = str(problem["ctx"]["error"])
        else:
            found = "it is missing" if problem["type"] == "missing" else f"got {problem['input']!r}"
            message = f"must be {_describe(root, _schema_at(root, location))}; {found}"
        lines.append(f"  {key}: {message}" if key else f"  {message}")
    return "\n".join(lines)


def _resolved(root: Schema, schema: Schema) -> Schema:
    found: Schema = root["$defs"][schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    return found


def _schema_at(root: Schema, location: Sequence[str | int]) -> Schema:
    schema = root
    for part in location:
        schema = _resolved(root, schema.get("anyOf", [schema])[0])  # of `X | None`, the X
        named = schema.get("properties", {}).get(part)
        schema = _resolved(root, named or schema.get("items") or schema["additionalProperties"])
    return schema


def _describe(root: Schema, schema: Schema) -> str:
    schema = _resolved(root, schema)
    if "anyOf" in schema:
        return ", or ".join(_describe(root, option) for option in schema["anyOf"])
    if "enum" in schema:
        return "one of " + ", ".join(map(str, schema["enum"]))
    if schema["type"] == "array":
        size = f" of at least {schema['minItems']}" if "minItems" in schema else ""
        return f"a list{size}, each {_describe(root, schema['items'])}"
    bounds = " and ".join(f"{words} {schema[name]}" for name, words in BOUNDS.items() if name in schema)
    return f"{KINDS[schema['type']]} {bounds}".strip()
