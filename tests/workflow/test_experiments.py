"""Variants, peers and `dlstm compare` on the sample, as docs/experiments.md describes them."""

import json
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from programs import compile_latex
from scipy.stats import pearsonr
from toy import ENVIRONMENT, ROOT, SAMPLE, Project
from workflows import append, set_params

import dlstm
from dlstm.lab.corpora.semeval import read_sick
from dlstm.lab.steps.stored import read_pairs
from dlstm.models.folder import SHIPPED
from dlstm.text.pairs import gold_scores, texts_of
from dlstm.text.wa import format_wa, read_wa

SNAKEMAKE = "snakemake --cores 2"
DOC = (ROOT / "docs/experiments.md").read_text()


def compared(project, runs=""):
    command = f"dlstm compare {runs} --json".split()
    return json.loads(subprocess.check_output(command, cwd=project.folder, env=ENVIRONMENT))


def pearson_on_test(project, model):
    pairs = read_pairs(project.folder / "data/pairs/test.parquet")
    return pearsonr(
        dlstm.load(model).similarity(*zip(*texts_of(pairs), strict=True)), gold_scores(pairs)
    ).statistic


def test_an_encoder_variants_and_a_peer_end_in_tables_that_compile(copy, tiny_encoder, tmp_path):
    (encoder,) = re.findall("```python\n(from torch.*?)```", DOC, re.S)
    (copy.folder / "src/dlstm/siamese/encoders/convolution.py").write_text(encoder)
    copy.edit(r"^variants: \{\}", re.search("```yaml\n(variants:.*?)```", DOC, re.S)[1] + "  same: {}")
    copy.edit("^peers: .*", f"peers: [{tiny_encoder}]")
    trained = {name for name in copy.stages_run(SNAKEMAKE) if "@" in name and "folder" not in name}
    assert trained == {f"variant@{name}" for name in ("wide", "tree", "slow", "same")}

    copy.edit("^  same:", "  conv: {encoder: convolution, encoders: {convolution: {width: 5}}}\n  same:")
    assert {name for name in copy.stages_run(SNAKEMAKE) if "@" in name} == {
        "variant@conv",
        "variant_folder@conv",
    }
    rows, metrics = copy.json("results/metrics/variants.json"), copy.json("results/metrics.json")["sample"]
    assert list(rows) == sorted(rows, key=lambda name: -rows[name]["dev_pearson"])
    assert [rows["same"][key] for key in ("difference", "low", "high", "verdict")] == [
        0,
        0,
        0,
        "within noise",
    ]
    assert rows["same"]["pearson"] == metrics["dlstm"]["pearson"]
    for name, base in {"wide": "dlstm", "conv": "dlstm", "slow": "tuned"}.items():
        change = rows[name]["dev_pearson"] - metrics[base]["dev_pearson"]
        assert rows[name]["difference"] == pytest.approx(change, abs=1e-5) != 0
    peer = copy.json("results/metrics/peers.json")["models"][str(tiny_encoder)]
    assert peer["pearson"] == pytest.approx(pearson_on_test(copy, tiny_encoder), abs=1e-4)
    assert all(
        name in (copy.folder / "results/report.html").read_text() for name in (*rows, str(tiny_encoder))
    )
    compile_latex("".join(file.read_text() for file in copy.folder.glob("results/tables/*/*.tex")), tmp_path)
    assert not [
        file for file in copy.folder.glob("results/figures/*/*.pdf") if b"/Type3" in file.read_bytes()
    ]

    copy.commit()
    copy.run("dvc exp run -S variants.wide.initialize.hidden_size=1 variants")
    changes, fallen = compared(copy), copy.json("results/metrics/variants.json")["wide"]["dev_pearson"]
    assert (
        changes["wide"]["dev"]["difference"]
        == pytest.approx(fallen - rows["wide"]["dev_pearson"], abs=1e-5)
        != 0
    )
    assert changes[str(tiny_encoder)]["test"]["difference"] == changes["slow"]["test"]["difference"] == 0

    copy.edit("width: 5", "widht: 5")
    assert "widht: unknown key. Did you mean width?" in copy.run(SNAKEMAKE, succeeds=False)


def test_an_export_brings_its_own_encoder_which_runs_only_with_trust(copy, monkeypatch):
    (encoder,) = re.findall("```python\n(from torch.*?)```", DOC, re.S)
    (copy.folder / "src/dlstm/siamese/encoders/convolution.py").write_text(encoder)
    set_params(
        copy.folder,
        {"encoder": "convolution", "starts": ["scratch"], "train.epochs": 4, "tuned.training.epochs": 4},
    )
    assert not [name for name in copy.stages_run(f"{SNAKEMAKE} export tables") if "ists" in name]
    assert {claim["verdict"] for claim in copy.json("results/metrics/claims.json")} == {"not tested"}
    assert "convolution" in (copy.folder / "results/tables/dlstm/overview.md").read_text()
    folder = copy.folder / "models/export"
    with pytest.raises(dlstm.DlstmError, match="DLSTM_TRUST"):
        dlstm.load(folder)
    monkeypatch.setenv("DLSTM_TRUST", str(folder))
    assert pearson_on_test(copy, folder) == pytest.approx(dlstm.load(folder).test_scores["pearson"], abs=1e-4)


@pytest.mark.parametrize("name", ["malstm", "dlstm"])
def test_the_papers_models_load_like_any_other(sample, name):
    model = dlstm.load(folder := sample.folder / "models" / name)
    assert pearson_on_test(sample, folder) == pytest.approx(model.test_scores["pearson"], abs=1e-4)
    pairs = read_pairs(sample.folder / "data/pairs/test.parquet")
    labels = model.entailment(*zip(*texts_of(pairs), strict=True))
    accuracy = np.mean([label == pair.entailment for label, pair in zip(labels, pairs, strict=True)])
    assert accuracy == pytest.approx(model.test_scores["entailment_accuracy"], abs=1e-4)


def test_compare_finds_what_changed_between_two_runs(copy):
    copy.commit()
    before = copy.json("results/metrics.json")["sample"]["tuned"]
    set_params(copy.folder, {"tuned.training.epochs": 1})
    assert "tuned_train: tuned in params.yaml changed" in copy.run("dlstm compare", succeeds=False)
    copy.run(SNAKEMAKE)
    after, changes = copy.json("results/metrics.json")["sample"]["tuned"], compared(copy)
    for split, key in {"dev": "dev_pearson", "test": "pearson"}.items():
        assert changes["tuned"][split]["difference"] == pytest.approx(after[key] - before[key], abs=1e-5) != 0
        assert [changes[model][split]["high"] for model in ("malstm", "dlstm", "run2", "best")] == [0] * 4
    shown = copy.run("dlstm compare --pairs pairs.csv")
    pairs = pd.read_csv(copy.folder / "pairs.csv").query("system == 'tuned' and set == 'test'")
    assert len(pairs) == 36 and pairs.gain.is_monotonic_decreasing
    assert list(pairs.gain) == pytest.approx(
        list(abs(pairs.before - pairs.gold) - abs(pairs.after - pairs.gold)), abs=1e-5
    )
    assert "tuned.training.epochs: 30 -> 1" in shown and max(map(len, shown.splitlines())) < 80
    assert not re.search(r"[._]p ", copy.run("dvc metrics diff"))
    copy.commit()
    assert compared(copy, "HEAD~1 HEAD") == changes

    copy.edit(r"\n[^\n]+\n\Z", "\n", "src/dlstm/lab/corpora/sample/relatedness/sick/SICK_test_annotated.txt")
    copy.run("dvc exp run --name fewer summarize")
    changes = compared(copy, "HEAD fewer")["dlstm"]
    assert (changes["dev"]["paired"], changes["test"]["paired"]) == (True, False)
    assert changes["test"]["high"] - changes["test"]["low"] > 0.1
    assert "The test pairs differ" in copy.run("dlstm compare HEAD fewer")
    command = re.search("^dvc exp show.*", DOC, re.M)[0]
    table = subprocess.check_output(command, shell=True, cwd=copy.folder, env=ENVIRONMENT, text=True)
    assert "fewer" in table and f"{after['dev_pearson']:.3f}"[:-1] in table and ".pearson" not in table

    append(copy.folder / "src/dlstm/siamese/tuned.py", "NO_CALIBRATION = [[0.0, 1.0], [1.0, 0.0]]")
    assert "keys: src changed" in copy.run("dlstm compare", succeeds=False)
    copy.run("dvc repro keys")
    copy.commit()
    refusal = copy.run("dlstm compare HEAD~1 HEAD", succeeds=False)
    assert "tuned_evaluate: workflow/keys/siamese/tuned_evaluate.txt changed" in refusal

    assert "neither a commit nor an experiment" in copy.run("dlstm compare typo", succeeds=False)
    shutil.rmtree(copy.folder / ".dvc/cache")
    assert "dvc fetch" in copy.run("dlstm compare HEAD~2 HEAD~1", succeeds=False)


def test_a_study_on_own_pairs_ends_in_the_paper_of_the_docs(tmp_path):
    pairs = [pair for file in sorted((SAMPLE / "relatedness/sick").iterdir()) for pair in read_sick(file)]
    frame = pd.DataFrame(
        [(pair.first, pair.second, pair.score) for pair in pairs], columns=["first", "second", "score"]
    )
    frame[20:].to_csv(tmp_path / "pairs.csv", index=False)
    Project(tmp_path).run("dlstm init study --data pairs.csv")
    study = Project(tmp_path / "study")
    frame[:40].to_csv(study.folder / "inputs/my_set.csv", index=False)
    shuffled = {"base": "tuned", "mask": "random", "tuned": {"alpha": 0.5}}
    unmasked = {"base": "tuned", "mask": "all"}
    set_params(
        study.folder,
        {"seeds": [1, 2], "train.epochs": 3, "tuned.training.epochs": 5, "compare.resamples": 200}
        | {"tuned.alpha": 0.0, "select.alphas": [], "select.models": ["shuffled"], "peers": ["general"]}
        | {"test_sets": ["inputs/my_set.csv"], "variants": {"shuffled": shuffled, "unmasked": unmasked}},
    )
    study.run("dlstm vary train_share=0.5 --base tuned")
    study.run(SNAKEMAKE)

    verdicts = study.json("results/metrics/variants.json")
    assert verdicts["unmasked"]["verdict"] == "not tested"
    assert "α = 0 turns the mask off" in (study.folder / "results/report.html").read_text()
    assert (
        study.json("results/metrics/selection.json")["dev_pearson"]["shuffled"]
        == verdicts["shuffled"]["dev_pearson"]
    )
    scores = (
        pd.read_csv(study.folder / "results/scores.csv").set_index(["system", "seed", "set", "metric"]).value
    )
    for system, folder in {"shuffled": study.folder / "models/export", "general": None}.items():
        seed = json.loads(((folder or SHIPPED / system) / "model.json").read_text())["seed"]
        predicted = dlstm.load(folder).similarity(list(frame["first"][:40]), list(frame["second"][:40]))
        expected = pearsonr(predicted, frame.score[:40]).statistic
        assert scores[system, seed, "my_set", "pearson"] == pytest.approx(expected, abs=1e-3)
    learned = {
        pair.first + pair.second
        for split in ("train", "dev")
        for pair in read_pairs(study.folder / f"data/pairs/{split}.parquet")
    }
    seen = (frame["first"] + frame["second"])[:40].isin(learned).sum()
    assert scores["tuned", 1, "my_set", "seen"] == seen > scores["tuned-train_share-0_5", 1, "my_set", "seen"]

    body = re.search(r"\\begin\{document\}(.*)\\end\{document\}", DOC, re.S)[1]
    body = re.sub(r"\\includegraphics.*grid_.*", "", body).replace("{stsb}", "{my_set}")
    compile_latex(body, study.folder, r"\usepackage{graphicx}\input{results/numbers}")

    study.commit()
    study.run("dvc exp run --temp -S own.seed=2 -n split2 prepare")
    assert "parse: data/pairs changed" in study.run("dlstm compare HEAD split2", succeeds=False)


def test_the_aligners_are_trained_and_scored_on_joined_wa_files(tmp_path):
    files = sorted(SAMPLE.glob("ists/ists/*/*/*.wa"))
    (tmp_path / "b.wa").write_text(format_wa(read_wa(files[1])), newline="\r\n")
    Project(tmp_path).run(f"dlstm init mine --data {files[0]} --data b.wa --data {files[2]}")
    project = Project(tmp_path / "mine")
    set_params(project.folder, {"seeds": [1]})
    project.run(SNAKEMAKE)
    sizes = [len(project.json(f"data/ists/{split}/own.json")) for split in ("fit", "dev", "test")]
    assert sum(sizes) == sum(len(read_wa(file)) for file in files[:3])
    scores = project.json("results/metrics.json")["ists"]
    assert scores["best"]["own"]["gold"]["type_score"] > scores["baseline"]["own"]["gold"]["type_score"]
    assert "seeds" not in re.sub(
        "<pre>.*</pre>", "", (project.folder / "results/report.html").read_text(), flags=re.S
    )
