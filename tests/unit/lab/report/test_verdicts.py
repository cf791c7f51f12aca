"""Each claim's rule, and the choice of α, on made-up results whose answer is known."""

from dataclasses import replace

import numpy as np
import pytest

from dlstm.lab.report import iubc_published
from dlstm.lab.report.dlstm_claims import SweepFindings, dlstm_claims
from dlstm.lab.report.iubc_claims import iubc_claims
from dlstm.lab.report.verdicts import verdict
from dlstm.metrics.intervals import Estimate
from dlstm.metrics.ists import METRICS
from dlstm.siamese.sweep import SweepPoint, choose, parabola, sweep_points

ALPHAS = [step / 10 for step in range(11)]
CHOSEN = {"malstm": SweepPoint(0.0, "pretrained"), "dlstm": SweepPoint(0.5, "pretrained")}


def around(mean, noise, seed=0):
    """Three seeds, whose mean is exact, and a test set with as much chance again."""
    random = np.random.default_rng(seed)
    return Estimate(mean + noise * random.permutation([-1, 0, 1]), random.normal(mean, noise, 500))


def sweep(score, noise=1e-5):
    return {
        own: around(score(*own), noise, seed)
        for seed, own in enumerate(sweep_points(ALPHAS, ["pretrained", "scratch"]))
    }


def by_name(scores):
    return {point.name: estimate for point, estimate in scores.items()}


def verdict_on(claims, words):
    (found,) = (claim["verdict"] for claim in claims if words in claim["statement"])
    return found


def dlstm_verdict(words, **changes):
    flat, accuracy = sweep(lambda *_: 0.8), dict.fromkeys(CHOSEN, around(0.8, 0.001))
    nothing = SweepFindings(CHOSEN, flat, around(0.8, 0.001), by_name(flat), accuracy, flat, around(0, 0.01))
    return verdict_on(dlstm_claims(replace(nothing, **changes), 0.95, is_sick=True), words)


@pytest.mark.parametrize(
    ("intervals", "expected"),
    [
        ([(1, 2), (1, 3)], "supported"),
        ([(1, 2), (-1, 3)], "partly"),
        ([(1, 2), (-2, -1)], "partly"),
        ([(0, 2), (-1, 0)], "within noise"),
        ([(-1, 2), (-2, -1)], "not supported"),
        ([], "not tested"),
    ],
)
def test_a_verdict_follows_the_intervals(intervals, expected):
    assert verdict({"low": low, "high": high} for low, high in intervals) == expected


def hill(peak):
    return lambda alpha, _: 0.83 - 0.02 * (alpha - peak) ** 2


@pytest.mark.parametrize(
    ("words", "score", "expected"),
    [
        ("mask helps", lambda alpha, _: 0.8 + 0.01 * bool(alpha), "supported"),
        ("mask helps", lambda alpha, _: 0.8 - 0.01 * alpha, "not supported"),
        ("mask helps", lambda alpha, start: 0.8 + 0.01 * alpha * (start == "scratch"), "partly"),
        ("mask helps", lambda alpha, _: 0.8 + 0.01 * (alpha == 0.5) - 0.002 * bool(alpha), "not supported"),
        ("mask helps", lambda *_: 0.8, "within noise"),
        ("Pre-training on", lambda _, start: 0.8 + 0.01 * (start == "pretrained"), "supported"),
        (
            "Pre-training on",
            lambda alpha, start: 0.8 + (start == "scratch") * abs(alpha - 0.5),
            "not supported",
        ),
        ("Pre-training on", lambda alpha, _: 0.8 + 0.1 * alpha, "within noise"),
        ("Every α", hill(0.6), "supported"),
        ("Every α", hill(0.3), "partly"),
        ("rises and then falls", hill(0.2), "supported"),
        ("rises and then falls", lambda alpha, _: 0.8 + 0.01 * alpha, "partly"),
        ("rises and then falls", lambda alpha, _: 0.8 + 0.02 * (alpha - 0.5) ** 2, "not supported"),
        ("peaks at", hill(0.55), "supported"),
        ("peaks at", hill(0.8), "not supported"),
        ("peaks at", lambda *_: 0.8, "within noise"),
    ],
)
def test_the_claims_about_the_sweep(words, score, expected):
    assert dlstm_verdict(words, pearson=sweep(score)) == expected


def test_a_gain_that_is_smaller_than_the_seeds_spread_is_within_noise():
    assert dlstm_verdict("mask helps", pearson=sweep(hill(0.55), noise=0.01)) == "within noise"


@pytest.mark.parametrize(
    ("gap", "expected"), [(0.05, "supported"), (0.0002, "within noise"), (-0.05, "not supported")]
)
def test_the_other_claims_of_the_dlstm_paper(gap, expected):
    early = sweep(lambda alpha, _: 0.7 + gap * bool(alpha), 0.001)
    accuracy = {"dlstm": around(0.846 + gap, 0.001), "malstm": around(0.846, 0.001, seed=1)}
    scores = {
        "pearson": sweep(lambda *_: 0.8280 + gap, 0.001),
        "spearman": by_name(sweep(lambda *_: 0.7722 + gap, 0.001)),
    }
    assert dlstm_verdict("learns faster", early=early) == expected
    assert dlstm_verdict("less stable", instability=around(gap, 0.001)) == expected
    assert dlstm_verdict("classify entailment", accuracy=accuracy) == expected
    assert dlstm_verdict("2014 entailment", accuracy=accuracy) == expected
    assert dlstm_verdict("2014 systems", **scores) == expected


def test_one_seed_alone_is_no_evidence():
    assert dlstm_verdict("less stable", instability=Estimate.over([0.5])) == "not tested"


def iubc_verdict(words, gaps, noise=0.001, fold_gap=0):
    """Every system has the best published figures, but for `gaps` in (system, metric)."""
    scores = {
        dataset: {
            (system, scenario, metric): around(value + gaps.get((system, metric), 0), noise, seed)
            for seed, system in enumerate(("baseline", "run1", "run2", "run3", "best", "control"))
            for scenario, row in rows["best other"].items()
            for metric, value in zip(METRICS, row, strict=True)
        }
        for dataset, rows in iubc_published.SCORES.items()
        if dataset.startswith("2016")
    }
    folds = {"lstm": around(0.6 + fold_gap, noise, 1).runs, "rnn": np.full(3, 0.6)}
    curves = {
        cell: {"label_f_held_out": [own], "score_pearson_held_out": [own]} for cell, own in folds.items()
    }
    return verdict_on(iubc_claims(scores, curves, 0.95, with_published=True), words)


@pytest.mark.parametrize(
    ("gap", "expected"), [(0.05, "supported"), (0.0002, "within noise"), (-0.05, "not supported")]
)
def test_the_claims_of_the_iubc_paper(gap, expected):
    raised = {
        "beats the RNN": ("run2", "type_score"),
        "beats the baseline": ("run2", "type_score"),
        "Noisy training": ("run3", "type_score"),
        "lexical features": ("best", "type"),
        "on scores than on labels": ("run2", "score"),
        "aligns better": ("run2", "ali"),
        "top system": ("run2", "type_score"),
    }
    assert {words: iubc_verdict(words, {cell: gap}) for words, cell in raised.items()} == dict.fromkeys(
        raised, expected
    )
    assert iubc_verdict("cross-validation", {}, fold_gap=gap) == expected


def test_a_lead_within_the_papers_rounding_or_the_seeds_spread_is_within_noise():
    assert iubc_verdict("aligns better", {("run2", "ali"): 0.004}, noise=0) == "within noise"
    assert iubc_verdict("Noisy training", {("run3", "type_score"): 0.006}, noise=0.011) == "within noise"


def test_the_lexical_claim_does_not_gain_from_better_links():
    assert (
        iubc_verdict("lexical features", {("best", "type"): 0.1, ("control", "type"): 0.1}) == "within noise"
    )


def test_the_parabola_is_numpys_least_squares_fit():
    alphas, scores = [0, 0.1, 0.35, 0.4, 1], np.random.default_rng(0).random(5)
    assert (parabola(alphas, 0.7) * scores).sum() == pytest.approx(
        np.polyval(np.polyfit(alphas, scores, 2), 0.7)
    )


@pytest.mark.parametrize(
    ("peak", "lucky", "expected"), [(0.4, 0.8, 0.4), (0.72, 0.6, 0.7), (3, 0.2, 1.0), (-1, 0, 0.1)]
)
def test_alpha_is_the_top_of_the_smooth_curve_and_not_the_luckiest_run(peak, lucky, expected):
    scores = {
        own: hill(peak)(*own) + 0.0035 * (own.alpha == lucky) for own in sweep_points(ALPHAS, ["pretrained"])
    }
    scores |= {own: 0.9 - own.alpha for own in sweep_points(ALPHAS, ["scratch"])}
    assert choose(scores) == {"malstm": (0, "pretrained"), "dlstm": (expected, "pretrained")}


@pytest.mark.parametrize(("scores", "expected"), [({0: 0.9, 1: 0.1}, 1), ({0: 0.5, 0.2: 0.7, 1: 0.6}, 0.2)])
def test_with_few_alphas_the_best_above_0_is_chosen(scores, expected):
    assert (
        choose({SweepPoint(alpha, "scratch"): own for alpha, own in scores.items()})["dlstm"].alpha
        == expected
    )
