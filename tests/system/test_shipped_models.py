"""The shipped models in a fresh process, and on the real test sets."""

import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import pearsonr

from dlstm.lab.corpora.semeval import read_sick
from dlstm.models.engine import Engine


def test_importing_loads_nothing_heavy():
    code = "import sys, dlstm, dlstm.cli; print({'torch', 'spacy', 'stanza', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.fixture(params=["model", "sick"])
def either(request):
    return request.getfixturevalue(request.param)


def test_it_gives_its_recorded_test_scores(either, sick, mirror):
    model = either
    pairs = read_sick(mirror / "sick/SICK_test_annotated.txt")
    if model is not sick:  # the benchmark leaves out the pairs that `sick` has among its training pairs too
        seen = Engine("sick").has_seen([(pair.first, pair.second) for pair in pairs])
        pairs = [pair for pair, is_seen in zip(pairs, seen, strict=True) if not is_seen]
    sides = [pair.first for pair in pairs], [pair.second for pair in pairs]
    found = pearsonr(model.similarity(*sides), [pair.score for pair in pairs]).statistic
    assert found == pytest.approx(model.test_scores["pearson"], abs=1e-4)
    right = np.equal(model.entailment(*sides), [pair.entailment for pair in pairs])
    assert right.mean() == pytest.approx(model.test_scores["entailment_accuracy"], abs=1e-3)


def test_scoring_imports_nothing_heavy():
    code = (
        "import sys, dlstm; dlstm.load().entailment('A cat', 'A dog');"
        "print({'torch', 'spacy', 'numba', 'pandas', 'sklearn', 'transformers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
