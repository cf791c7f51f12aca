"""From the intervals of a claim's cases to its verdict."""

from collections.abc import Iterable, Mapping
from typing import TypedDict

from dlstm.metrics.intervals import Comparison, Estimate


class Claim(TypedDict):
    statement: str
    verdict: str
    measure: str  # what each case's figure is. The claim says that it is above 0
    cases: dict[str, Comparison]


def verdict(cases: Iterable[Comparison]) -> str:
    sides = {"above" if case["low"] > 0 else "below" if case["high"] < 0 else "across" for case in cases}
    if "above" in sides:
        return "supported" if sides == {"above"} else "partly"
    return "not supported" if "below" in sides else "within noise" if sides else "not tested"


def claim(statement: str, measure: str, cases: Mapping[str, Comparison]) -> Claim:
    return {
        "statement": statement,
        "verdict": verdict(cases.values()),
        "measure": measure,
        "cases": dict(cases),
    }


def above_zero(estimates: Mapping[str, Estimate], confidence: float) -> dict[str, Comparison]:
    """A figure without any spread, such as one seed's, is no evidence."""
    return {label: own.against(confidence) for label, own in estimates.items() if own.has_spread}


def as_a_whole(parts: Claim) -> Claim:
    """For a claim that no single case makes partly true: its weakest case decides."""
    if parts["verdict"] != "partly":
        return parts
    return {**parts, "verdict": verdict(case for case in parts["cases"].values() if case["low"] <= 0)}
