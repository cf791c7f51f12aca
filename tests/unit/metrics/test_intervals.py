import csv
import io
import json
import re

import numpy as np
import pytest
from scipy import stats
from toy import ROOT, Project

from dlstm.metrics.intervals import Estimate, holm, mean_estimate, pearson_estimates
from dlstm.metrics.scores import METRICS, pearson, spread, without_worst
from dlstm.metrics.settings import CompareSettings
from dlstm.metrics.table import Table

RANDOM = np.random.default_rng(0)
GOLD = RANDOM.integers(1, 6, 300).astype(float)  # with ties
GOOD, POOR = (GOLD + RANDOM.normal(0, noise, (3, 300)) for noise in (1, 1.3))


def compare_pearson(first, second, gold, settings):
    one, other = pearson_estimates({1: first, 2: second}, gold, settings).values()
    return one.less(other, settings.confidence)


def test_holms_correction_steps_down():
    """By hand: in rising order they are multiplied by 6, 5, 4, 3, 2 and 1, and never fall or pass 1."""
    corrected = holm(dict(enumerate([0.01, 0.04, 0.03, 0.005, 0.6, 0.7])))
    assert [corrected[place] for place in range(6)] == pytest.approx([0.05, 0.12, 0.12, 0.03, 1, 1])


def test_scores_are_scipys():
    scores = {name: spread(metric(GOOD, GOLD)) for name, metric in METRICS.items()}
    for name, metric in {"pearson": stats.pearsonr, "spearman": stats.spearmanr}.items():
        expected = [metric(row, GOLD).statistic for row in GOOD]
        assert scores[name] == pytest.approx({"mean": np.mean(expected), "std": stats.tstd(expected)})
    assert spread(METRICS["mse"](GOLD[None] + 2, GOLD)) == {"mean": 4, "std": None}
    assert pearson(np.full(300, 0.1), GOLD) == 0


def test_the_bootstrap_interval_is_scipys():
    def difference(good, poor, gold, axis):
        return (
            stats.pearsonr(good, gold, axis=axis).statistic - stats.pearsonr(poor, gold, axis=axis).statistic
        )

    expected = stats.bootstrap((GOOD[0], POOR[0], GOLD), difference, paired=True, method="percentile", rng=1)
    result = compare_pearson(GOOD[:1], POOR[:1], GOLD, CompareSettings())
    assert (result["low"], result["high"]) == pytest.approx(tuple(expected.confidence_interval), abs=0.004)
    assert result["p"] < 0.05


def test_identical_systems_do_not_differ():
    assert compare_pearson(GOOD, GOOD, GOLD, CompareSettings(resamples=100)) == {
        "difference": 0,
        "low": 0,
        "high": 0,
        "p": 1,
    }


def test_seeds_that_disagree_are_not_significant():
    first, second = np.stack([GOLD, GOLD, POOR[0]]), np.stack([POOR[0], POOR[0], GOLD])
    result = compare_pearson(first, second, GOLD, CompareSettings(resamples=500))
    assert result["low"] < 0 < result["difference"]


def test_over_seeds_alone_the_interval_is_the_paired_t_tests():
    one, other = [0.83, 0.84, 0.82], [0.825, 0.828, 0.821]
    expected, found = stats.ttest_rel(one, other), (Estimate.over(one) - Estimate.over(other)).against(0.95)
    assert (found["low"], found["high"], found["p"]) == pytest.approx(
        (*expected.confidence_interval(), expected.pvalue)
    )


def test_the_interval_of_an_accuracy_is_the_binomial_one():
    found = mean_estimate(np.arange(1000)[None] < 800, CompareSettings()).against(0.95)
    expected = stats.binomtest(800, 1000).proportion_ci(method="wilson")
    assert (found["low"], found["high"]) == pytest.approx(tuple(expected), abs=0.003)


def test_an_interval_misses_a_true_difference_of_0_about_as_seldom_as_it_says():
    """Three seeds, whose luck outweighs that of the test pairs."""
    random, misses = np.random.default_rng(1), 0
    for _ in range(200):
        gold = random.normal(size=400)
        one, other = gold + random.normal(size=(2, 3, 400)) * random.normal(1, 0.15, (2, 3, 1))
        misses += compare_pearson(one, other, gold, CompareSettings(resamples=100))["p"] < 0.05
    assert misses <= 20


def test_each_seed_drops_its_own_worst():
    predicted, gold = without_worst(np.array([[1, 9, 3], [7, 2, 3]]), np.array([1, 2, 3]), 1)
    assert predicted.tolist() == gold.tolist() == [[1, 3], [2, 3]]


def test_text_stays_text_in_every_format():
    table = Table.of("T", ["a", "b"], [["=1+1|<b>", r"50% \input{x}"], ["-0.5", "@x"]])
    assert r"| =1+1\|\<b\> | 50% \\input{x} |" in " ".join(table.markdown().split())
    assert r"50\% \textbackslash{}input\{x\}" in table.latex("t")
    assert [row[0] for row in csv.reader(io.StringIO(table.csv()))] == ["a", "'=1+1|<b>", "-0.5"]


@pytest.mark.parametrize(("name", "page"), [("benchmark", "models"), ("search", "lists")])
def test_the_docs_show_the_current_tables(name, page):
    """A page words the caption itself, and may leave out a row."""
    header, *rows = re.findall(r"^\|.*", (ROOT / f"results/extensions/tables/{name}.md").read_text(), re.M)
    shown = (
        (ROOT / f"docs/{page}.md").read_text().partition(f"{header}\n")[2].partition("\n\n")[0].splitlines()
    )
    assert len(shown) > 3 and set(shown) <= set(rows)


def test_the_readmes_tables_are_the_results():
    main, transformer, cross_encoder, benchmark = (
        json.loads((ROOT / f"results/{name}.json").read_text())
        for name in ("metrics", "extensions/metrics", "extensions/cross-encoder", "extensions/benchmark")
    )
    speeds, readme = (
        json.loads((ROOT / "benchmarks/inference.json").read_text()),
        (ROOT / "README.md").read_text(),
    )

    def row(start):
        return (
            re.search(rf"^\| {re.escape(start)}[^|]*\|(.*)\|$", readme, re.M)[1].replace(" ", "").split("|")
        )

    on_sick = {
        "MaLSTM": main["sick"]["malstm"],
        "D-LSTM": main["sick"]["dlstm"],
        "`tuned`": main["sick"]["tuned"],
        "`transformer`": transformer["sick"]["transformer"],
        "An NLI": {name: own["mean"] for name, own in cross_encoder["test"].items()},
    }
    for name, own in on_sick.items():
        assert row(name)[::2] == [f"{own['pearson']:.4f}", f"{100 * own['entailment_accuracy']:.1f}"]
    for name, system in {"iUBC run 2": "run2", "`best`": "best"}.items():
        assert row(name) == [f"{own['gold']['type_score']:.3f}" for own in main["ists"][system].values()]
    for name in ("general", "wordwise", "multilingual", "minilm"):
        *scores, speed = row("all-MiniLM" if name == "minilm" else f"`{name}`")[1:]
        assert scores == [f"{benchmark[corpus][name]['pearson']:.2f}" for corpus in ("stsb", "sts2016_only")]
        assert float(speed.replace(",", "")) == float(f"{speeds[f'{name}_sentences_per_second']:.2g}")


def test_a_users_matplotlibrc_changes_no_figure(tmp_path):
    (tmp_path / "draw.py").write_text(
        "import pathlib, sys\nfrom dlstm.lab.report.plotting import single, write_figures\n"
        "write_figures(pathlib.Path(sys.argv[1]), {'a': single('T', 'x', 'y')[0]}, 50, False)"
    )
    Project(tmp_path).run("python draw.py plain")
    (tmp_path / "matplotlibrc").write_text("font.size: 20\nsavefig.bbox: tight\npdf.compression: 0\n")
    Project(tmp_path).run("python draw.py styled")
    for name in ("a.png", "a.pdf"):
        assert (tmp_path / "plain" / name).read_bytes() == (tmp_path / "styled" / name).read_bytes()
