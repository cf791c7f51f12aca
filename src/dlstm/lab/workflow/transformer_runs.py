"""The folder of one fine-tuning run, and the choice among runs."""

from collections.abc import Mapping
from typing import Any

NETWORK, RECORD = "network", "dev.json"


def choose_run(
    records: Mapping[float, Mapping[int, Mapping[str, Any]]], metric: str = "pearson"
) -> dict[str, Any]:
    """From each α's and seed's record: the best α above 0 on development data, and its best seed."""
    dev = {alpha: {seed: run[f"dev_{metric}"] for seed, run in own.items()} for alpha, own in records.items()}
    alpha = max(filter(None, dev), key=lambda alpha: sum(dev[alpha].values()))
    seed = max(dev[alpha], key=dev[alpha].__getitem__)
    return {
        "alpha": alpha,
        "seed": seed,
        f"dev_{metric}": {alpha: list(own.values()) for alpha, own in dev.items()},
        "device": records[alpha][seed]["device"],
        "versions": records[alpha][seed]["versions"],
    }
