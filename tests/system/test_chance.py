"""How often chance alone gives a variant a verdict."""

import numpy as np

from dlstm.lab.report.variants import judge_variants
from dlstm.lab.steps.predictions import Predicted
from dlstm.metrics.settings import CompareSettings
from dlstm.text.pairs import Pair


def pairs_with(gold):
    return [Pair("same id", f"a{place}", "b", score) for place, score in enumerate(gold)]


def verdicts_of_a_study(random, noises):
    """Like real models, all share most of their errors, and each seed has luck of its own."""
    gold, shared = random.normal(size=(2, 80))
    sets = {"dev": pairs_with(gold), "test": pairs_with(gold[:5])}
    systems = {}
    for name, noise in {"dlstm": 0.4, **noises}.items():
        scores = gold + 0.6 * shared + random.normal(size=(3, 80)) * random.normal(noise, 0.05, (3, 1))
        systems[name] = {split: Predicted([1, 2, 3], scores[:, : len(own)]) for split, own in sets.items()}
    descriptions = {name: {"base": "dlstm", "against": "dlstm"} for name in noises}
    return judge_variants(systems, descriptions, sets, "pearson", CompareSettings(resamples=100))[0]


def test_variants_that_differ_only_by_chance_get_a_verdict_in_one_study_of_twenty_at_most():
    random = np.random.default_rng(0)
    studies = [
        verdicts_of_a_study(random, dict.fromkeys(map(str, range(20)), 0.4)).values() for _ in range(100)
    ]
    corrected = np.mean([any(row["verdict"] != "within noise" for row in rows) for rows in studies])
    uncorrected = np.mean([any(row["p"] < 0.05 for row in rows) for rows in studies])
    assert corrected <= 0.05 < uncorrected


def test_a_real_loss_among_them_is_found():
    rows = verdicts_of_a_study(
        np.random.default_rng(0), {**dict.fromkeys(map(str, range(19)), 0.4), "poor": 3}
    )
    assert {name: row["verdict"] for name, row in rows.items() if row["p_holm"] < 0.05} == {"poor": "worse"}
