"""How often the first hit of a search is right."""

from collections.abc import Mapping, Sequence

import numpy as np

from dlstm.evaluation import SETTINGS
from dlstm.lab.corpora.lists import Job
from dlstm.lists.search import Indexed
from dlstm.metrics.intervals import mean_estimate, with_interval
from dlstm.models.engine import Engine


def search_figures(
    job: Job, engines: Mapping[str, Engine], peers: Mapping[str, Sequence[int]]
) -> dict[str, dict[str, float]]:
    """`peers` has their first hits. Each difference is from MiniLM, on the same queries."""
    first_hits = dict(peers)
    for name, engine in engines.items():
        indexed = Indexed.of(engine, job.texts)
        first_hits[name] = [hits[0].index for hits in indexed.search(job.queries, 1)]
    found = {
        name: mean_estimate(np.array([job.are_right(own)]), SETTINGS) for name, own in first_hits.items()
    }
    return {
        name: with_interval("top1", own, SETTINGS, lowest=0)
        | with_interval("difference", own - found["minilm"], SETTINGS)
        | {"queries": len(job.queries)}
        for name, own in found.items()
    }
