"""The whole DAG, in folders that `dlstm init` makes."""

import csv
import re
import shutil
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from ruamel.yaml import YAML
from scipy.stats import pearsonr
from toy import ENVIRONMENT, ROOT, Project
from workflows import add_the_docs_stage, append, set_params, source_of

import dlstm
from dlstm.lab.corpora.semeval import read_sick
from dlstm.lab.params import load_params
from dlstm.lab.report import dlstm_figures
from dlstm.lab.scheduler import verify
from dlstm.lab.steps.stored import read_pairs

SNAKEMAKE = "snakemake --cores 2"
SAMPLE = ROOT / "src/dlstm/lab/corpora/sample/relatedness/sick"


def test_the_headline_metrics(sample):
    metrics = sample.json("results/metrics.json")
    assert list(metrics["sample"]) == ["malstm", "dlstm", "tuned"]
    assert list(metrics["ists"]) == ["baseline", "run1", "run2", "run3", "best"]
    assert list(metrics["ists"]["best"]["images"]["system"]) == ["ali", "type", "score", "type_score"]
    assert sample.json("results/metrics/pairs.json")["pretrain"] == {
        "unscored": 1,
        "overlap_removed": 1,
    }

    gold = {pair.id: pair.score for pair in read_sick(SAMPLE / "SICK_test_annotated.txt")}
    rows = (
        pq.read_table(sample.folder / "data/predictions/sweep.parquet")
        .to_pandas()
        .query("system == '0.5-pretrained'")
    )
    by_seed = [pearsonr(own["prediction"], own["id"].map(gold)).statistic for _, own in rows.groupby("seed")]
    assert metrics["sample"]["dlstm"]["pearson"] == pytest.approx(sum(by_seed) / 2, abs=1e-6)


def test_the_exported_model_scores_as_the_workflow_did(sample):
    model, pairs = dlstm.load(sample.folder / "models/export"), read_sick(SAMPLE / "SICK_test_annotated.txt")
    seed = sample.json("models/export/model.json")["seed"]
    sides = [pair.first for pair in pairs], [pair.second for pair in pairs]
    file = sample.folder / "data/predictions/test/tuned.parquet"
    kept = pq.read_table(file, filters=[("seed", "=", seed)]).to_pydict()
    assert model.similarity(*sides) == pytest.approx(kept["prediction"], abs=1e-3)
    assert model.entailment(*sides) == kept["label"]


def test_the_report_in_a_browser(sample, in_browser):
    page = in_browser(
        sample.folder / "results/report.html",
        """{first: document.querySelector('h2').innerText, text: document.body.innerText,
            links: [...document.links].map(link => link.getAttribute('href')),
            sizes: document.querySelector('#sizes').innerText,
            verdicts: document.querySelectorAll('.verdict').length,
            images: [...document.images].map(image => image.naturalWidth),
            outside: document.querySelectorAll('[src]:not([src^="data:"]), link:not([href^="data:"])').length}""",
    )
    assert "claims" in page["first"]
    assert "SAMPLE DATA" in page["text"]
    assert "Published Pearson" not in page["text"]
    assert (page["verdicts"], page["outside"], len(page["images"])) == (13, 0, 5)
    assert all(page["images"])
    files = [link for link in page["links"] if not link.startswith(("#", "https://"))]
    assert "scores.csv" in files and all((sample.folder / "results" / file).is_file() for file in files)
    assert sum(link.startswith("https://") for link in page["links"]) == 2
    assert str(pq.read_table(sample.folder / "data/pairs/test.parquet").num_rows) in page["sizes"].split()


def test_dvc_has_nothing_left_to_do_and_a_forced_stage_gives_the_same_bytes(copy):
    assert copy.stages_run("dvc repro") == set()
    assert copy.is_clean()
    weights = copy.folder / "models/relatedness/sweep/0.5-scratch/weights.safetensors"
    before = weights.read_bytes()
    assert "epoch 30/30" in copy.run("dvc repro --force --single-item train@0.5-scratch")
    assert weights.read_bytes() == before


def test_adding_an_alpha_trains_only_it_and_removing_one_drops_it(copy):
    copy.commit()
    set_params(copy.folder, {"alphas": [0.0, 1], "joint.epochs": 3})
    append(copy.folder / source_of(dlstm_figures), "NEW = 1")
    trained = {name for name in copy.stages_run(f"{SNAKEMAKE} tables figures") if "train" in name}
    assert trained == {"pretrain@1", "train@1-pretrained", "train@1-scratch"}
    table = (copy.folder / "results/tables/dlstm/table2_relatedness.csv").read_text()
    assert "D-LSTM(1)" in table
    assert "D-LSTM(0.5)" not in table
    assert re.search(r"dlstm\.alpha +0\.5 +1 ", copy.run("dvc metrics diff"))
    copy.run("dvc plots diff")
    for shown in ("test_pearson", "results/plots/exported.csv"):
        assert shown in (copy.folder / "dvc_plots/index.html").read_text()


def test_bad_params_stop_both_tools_before_any_work(copy):
    set_params(copy.folder, {"epochs": 3})
    for command in (SNAKEMAKE, "dvc repro"):
        assert "epochs: unknown key" in copy.run(command, succeeds=False)


def test_snakemake_leaves_out_pretraining_that_nothing_reads(copy):
    set_params(copy.folder, {"starts": ["scratch"], "alphas": [0.0, 0.7]})
    planned = copy.run("snakemake -n")
    assert "train@0.7-scratch" in planned
    assert "pretrain@" not in planned


def test_the_report_and_the_card_name_the_versions_that_made_the_results(copy, tmp_path):
    """Not those that are installed when they are written."""
    (tmp_path / "site/lightgbm-99.0.dist-info").mkdir(parents=True)
    (tmp_path / "site/lightgbm-99.0.dist-info/METADATA").write_text("Name: lightgbm\nVersion: 99.0\n")
    upgraded = Project(copy.folder, {**ENVIRONMENT, "PYTHONPATH": str(tmp_path / "site")})
    upgraded.run("dvc repro --force --single-item keys export report")
    assert "lightgbm==99.0" in (copy.folder / "workflow/keys/alignment/best.txt").read_text()
    for file in ("results/report.html", "models/export/README.md"):
        assert re.search(r"lightgbm\D+([\d.]+)", (copy.folder / file).read_text())[1] == version("lightgbm")


def test_verify_repeats_stages_and_says_which_hashes_differ(copy, monkeypatch, capfd):
    monkeypatch.chdir(copy.folder)
    assert set(verify.a_few_stages(load_params())) <= YAML(typ="safe").load(Path("dvc.lock"))["stages"].keys()
    monkeypatch.setattr(verify, "a_few_stages", lambda _: ["prepare"])
    assert verify.verify(everything=False)
    assert "same bytes    prepare\n\nVerified: 2 of 2" in capfd.readouterr().out
    copy.edit(r"(  prepare:\n(?:.*\n)*?    outs:\n.*\n.*\n *md5: )\w+", r"\1ffff", "dvc.lock")
    assert not verify.verify(everything=False)
    assert (
        "DIFFERENT     prepare: data/pairs came out differently, from the same inputs"
        in capfd.readouterr().out
    )


def test_verify_names_a_cause_and_excuses_only_what_is_not_promised():
    def stage(dep, out):
        return {"deps": [{"path": "key", "md5": dep}], "outs": [{"path": "out", "md5": out}]}

    lines, holds = verify.compare({"train@1": stage(1, 1)}, {"train@1": stage(2, 2)}, {"figures"})
    assert (lines, holds) == (["DIFFERENT     train@1: out came out differently, and so did key"], False)
    assert verify.compare({"figures": stage(1, 1)}, {"figures": stage(1, 2)}, {"figures"})[1]
    assert not verify.compare({}, {"train@1": stage(1, 1)}, set())[1]


def test_own_pairs_with_binary_scores_no_labels_and_another_encoder(tmp_path, tiny_encoder, wordwise):
    pairs = [pair for file in sorted(SAMPLE.iterdir()) for pair in read_sick(file)]
    with (tmp_path / "my.csv").open("w") as stream:
        csv.writer(stream).writerows(
            [
                ("question1", "question2", "is_duplicate"),
                *((pair.first, pair.second, int(pair.score > 4)) for pair in pairs),
            ]
        )
    Project(tmp_path).run("dlstm init mine --data my.csv --transformer")
    project = Project(tmp_path / "mine")
    assert not re.search(
        "^(ists|joint|ablations|accurate):", (project.folder / "params.yaml").read_text(), re.M
    )
    set_params(
        project.folder,
        {"encoder": "bilstm", "transformer.encoder": str(tiny_encoder), "transformer.revision": None},
    )
    set_params(project.folder, {"train.epochs": 5, "tuned.training.epochs": 5})
    project.run(SNAKEMAKE)
    assert project.is_clean()
    assert project.json("results/metrics.json").keys() == {"own"}
    assert not list(project.folder.glob("data/raw/**/*.txt"))
    assert "ublished" not in (project.folder / "results/tables/dlstm/table2_relatedness.md").read_text()
    selection, scores = (
        project.json("results/metrics/selection.json"),
        project.json("results/metrics/models.json"),
    )
    assert list(scores) == ["general", "refitted", "tuned", "transformer", "wordwise", "tfidf"]
    dev, test = (read_pairs(project.folder / f"data/pairs/{split}.parquet") for split in ("dev", "test"))

    def correlation(model, pairs):
        predicted = model.similarity([pair.first for pair in pairs], [pair.second for pair in pairs])
        return np.corrcoef(predicted, [pair.score for pair in pairs])[0, 1]

    models = {name: dlstm.load(project.folder / "models/candidates" / name) for name in list(scores)[:-1]}
    on_dev = {name: correlation(model, dev) for name, model in models.items()}
    on_dev["tuned"] = project.json("results/metrics.json")["own"]["tuned"]["dev_pearson"]  # not calibrated
    assert {name: selection["dev_pearson"][name] for name in models} == pytest.approx(on_dev, abs=1e-4)
    assert selection["chosen"] == max(on_dev, key=on_dev.get)
    assert {(model.score_range, model.has_entailment) for model in models.values()} == {((0, 1), False)}
    assert models["tuned"].encode("A fox runs").shape == (100,)
    assert scores["refitted"]["pearson"] != scores["general"]["pearson"]
    assert list(project.json("results/metrics/tuned-choice.json")["dev_pearson"]) == ["0.0", "0.35", "1.0"]
    assert scores["tuned"]["pearson"] == pytest.approx(
        project.json("results/metrics.json")["own"]["tuned"]["pearson"], abs=1e-2
    )

    exported = dlstm.load(project.folder / "models/export")
    assert exported.test_scores["pearson"] == pytest.approx(
        correlation(models[selection["chosen"]], test), abs=1e-5
    )
    assert exported.explain("A fox runs", "A fox is running").alignments[0]["relation"] == "EQUI"
    report = (project.folder / "results/report.html").read_text()
    assert report.index('id="answer"') < report.index("worst errors") < report.index('id="claims"')
    card = (project.folder / "models/export/README.md").read_text()
    assert (
        exported.threshold == selection["threshold"] and f"duplicates is {exported.threshold:.3g}" in report
    )
    assert exported.duplicates(["A fox runs", "An owl hoots", "A fox runs"])[0][-1] == 2
    assert "±" not in report + card and "pairs.csv" in card


def test_without_iubc_nothing_of_it_is_trained_or_reported(tmp_path, sample):
    project = Project(shutil.copytree(sample.folder, tmp_path / "copy", symlinks=True))
    for folder in ("data/ists", "models/ists"):  # as in a folder that never had it
        shutil.rmtree(project.folder / folder)
    set_params(project.folder, {"ists.datasets": []})
    project.run(SNAKEMAKE)
    assert project.json("results/metrics.json") == {"sample": sample.json("results/metrics.json")["sample"]}
    assert not [file for file in project.folder.glob("models/ists/**/*.*") if file.stat().st_size]
    assert "Lopez-Gazpio et al. 2016: iUBC" not in (project.folder / "results/report.html").read_text()
    exported = dlstm.load(project.folder / "models/export")
    assert exported.explain("A fox runs", "A fox is running").alignments[0]["relation"] == "EQUI"


def test_the_docs_walk_through_of_a_new_stage_works(copy):
    add_the_docs_stage(copy.folder)
    copy.run(f"{SNAKEMAKE} lengths")
    assert 0 < copy.json("results/metrics/lengths.json")["long"] < 1
