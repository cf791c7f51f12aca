"""The whole DAG, in folders that `dlstm init` makes."""

import csv
import json
import re
import shutil

import pyarrow.parquet as pq
import pytest
from imports import ROOT
from scipy.stats import pearsonr
from toy import Project

import dlstm
from dlstm import stage, workspace
from dlstm.corpora.semeval import read_sick
from dlstm.support.params import load_params

SNAKEMAKE = "snakemake --cores 2"
SAMPLE = ROOT / "src/dlstm/corpora/sample/relatedness/sick"


@pytest.fixture
def copy(sample, tmp_path):
    return Project(shutil.copytree(sample.folder, tmp_path / "copy", symlinks=True))


def load_json(project, name):
    return json.loads((project.folder / name).read_text())


def stages_run(project, command):
    shutil.rmtree(project.folder / "logs")
    project.run(command)
    return {log.stem for log in project.folder.glob("logs/*.log") if log.read_text().startswith("$")}


def test_the_headline_metrics(sample):
    metrics = load_json(sample, "results/metrics.json")
    assert list(metrics["sample"]) == ["malstm", "dlstm", "tuned"]
    assert list(metrics["ists"]) == ["baseline", "run1", "run2", "run3", "best"]
    assert list(metrics["ists"]["best"]["images"]["system"]) == ["ali", "type", "score", "type_score"]
    assert load_json(sample, "results/metrics/pairs.json")["pretrain"] == {
        "unscored": 1,
        "overlap_removed": 1,
    }

    gold = {pair.id: pair.score for pair in read_sick(SAMPLE / "SICK_test_annotated.txt")}
    rows = (
        pq.read_table(sample.folder / "data/predictions/relatedness.parquet")
        .to_pandas()
        .query("model == '0.5-pretrained'")
    )
    by_seed = [pearsonr(own["prediction"], own["id"].map(gold)).statistic for _, own in rows.groupby("seed")]
    assert metrics["sample"]["dlstm"]["pearson"] == pytest.approx(sum(by_seed) / 2, abs=1e-6)


def test_the_exported_model_scores_as_the_workflow_did(sample):
    model, pairs = dlstm.load(sample.folder / "models/export"), read_sick(SAMPLE / "SICK_test_annotated.txt")
    seed = load_json(sample, "models/export/model.json")["seed"]
    sides = [pair.first for pair in pairs], [pair.second for pair in pairs]
    kept = {
        name: pq.read_table(
            sample.folder / f"data/predictions/tuned/{name}.parquet", filters=[("seed", "=", seed)]
        )["prediction"].to_pylist()
        for name in ("relatedness", "entailment")
    }
    assert model.similarity(*sides) == pytest.approx(kept["relatedness"], abs=1e-3)
    assert model.entailment(*sides) == kept["entailment"]


def test_the_report_in_a_browser(sample, in_browser):
    page = in_browser(
        sample.folder / "results/report.html",
        """{first: document.querySelector('h2').innerText, text: document.body.innerText,
            verdicts: document.querySelectorAll('.verdict').length,
            images: [...document.images].map(image => image.naturalWidth),
            outside: document.querySelectorAll('[src]:not([src^="data:"]), link:not([href^="data:"])').length}""",
    )
    assert "claims" in page["first"]
    assert "SAMPLE DATA" in page["text"]
    assert "Published Pearson" not in page["text"]
    assert (page["verdicts"], page["outside"], len(page["images"])) == (12, 0, 5)
    assert all(page["images"])


def test_dvc_has_nothing_left_to_do_and_a_forced_stage_gives_the_same_bytes(copy):
    assert "up to date" in copy.run("dvc repro")
    weights = copy.folder / "models/relatedness/sweep/0.5-scratch/weights.safetensors"
    before = weights.read_bytes()
    assert "epoch 30/30" in copy.run("dvc repro --force --single-item train@0.5-scratch")
    assert weights.read_bytes() == before


def test_adding_an_alpha_trains_only_it_and_removing_one_drops_it(copy):
    copy.commit()
    copy.edit(r"^alphas: .*", "alphas: [0.0, 1]")
    copy.edit(r"\Z", "# an edit\n", "src/dlstm/report/dlstm_figures.py")
    copy.edit(r"epochs: 12", "epochs: 3")  # of iUBC
    trained = {name for name in stages_run(copy, f"{SNAKEMAKE} tables figures") if "train" in name}
    assert trained == {"pretrain@1", "train@1-pretrained", "train@1-scratch"}
    table = (copy.folder / "results/tables/dlstm/table2_relatedness.csv").read_text()
    assert "D-LSTM(1)" in table
    assert "D-LSTM(0.5)" not in table
    assert re.search(r"dlstm\.alpha +0\.5 +1 ", copy.run("dvc metrics diff"))
    copy.run("dvc plots diff")
    assert "test_pearson" in (copy.folder / "dvc_plots/index.html").read_text()


def test_bad_params_stop_both_tools_before_any_work(copy):
    copy.edit("^seeds:", "epochs: 3\nseeds:")
    for command in (SNAKEMAKE, "dvc repro"):
        assert "epochs: unknown key" in copy.run(command, succeeds=False)


def test_a_stage_notices_that_its_params_were_edited(tmp_path, monkeypatch, capsys):
    shutil.copy(ROOT / "params.yaml", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["script"])
    monkeypatch.setattr(stage, "log_to_standard_error", lambda: None)

    def main(params):
        Project(tmp_path).edit(f"epochs: {params.train.epochs}", "epochs: 1")

    with pytest.raises(SystemExit):
        stage.run_stage(main)
    assert "train in params.yaml changed" in capsys.readouterr().err


def test_refresh_keeps_the_users_files_and_refuses_a_newer_folder(tmp_path):
    workspace.create(tmp_path, {"seeds": [7]})
    with pytest.raises(dlstm.DlstmError, match="not empty"):
        workspace.create(tmp_path, {})
    (tmp_path / "workflow/launch").write_text("old")
    workspace.refresh(tmp_path)
    assert (tmp_path / "workflow/launch").read_text() == (ROOT / "workflow/launch").read_text()
    assert load_params(tmp_path / "params.yaml").seeds == [7]
    (tmp_path / workspace.MANIFEST).write_text('{"format_version": 2}')
    with pytest.raises(dlstm.DlstmError, match="Upgrade"):
        workspace.refresh(tmp_path)


def test_own_pairs_with_binary_scores_and_no_labels(tmp_path):
    pairs = [pair for file in sorted(SAMPLE.iterdir()) for pair in read_sick(file)]
    with (tmp_path / "my.csv").open("w") as stream:
        csv.writer(stream).writerows(
            [
                ("question1", "question2", "is_duplicate"),
                *((pair.first, pair.second, int(pair.score > 4)) for pair in pairs),
            ]
        )
    Project(tmp_path).run("dlstm init mine --data my.csv")
    project = Project(tmp_path / "mine")
    project.edit("^alphas: .*", "alphas: [0.0, 0.5]")
    project.edit("^seeds: .*", "seeds: [1]")
    project.run(SNAKEMAKE)
    assert load_json(project, "results/metrics.json").keys() == {"own"}
    assert not list(project.folder.glob("data/raw/**/*.txt"))
    assert "ublished" not in (project.folder / "results/tables/dlstm/table2_relatedness.md").read_text()
    model = dlstm.load(project.folder / "models/export")
    assert (model.score_range, model.has_entailment) == ((0, 1), False)
    assert model.explain("A fox runs", "A fox is running").alignments[0]["relation"] == "EQUI"
