"""Other people's models and predictions in `evaluate`, and the pairs that a model has learned from."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from scipy.stats import pearsonr, spearmanr
from toy import SAMPLE

import dlstm
from dlstm.lab.corpora.semeval import read_sick
from dlstm.lab.steps.selection import select
from dlstm.lab.steps.systems import by_folder
from dlstm.models.engine import Engine
from dlstm.models.folder import SHIPPED, add_seen, read_manifest, write_manifest
from dlstm.text.pairs import gold_scores, texts_of

PAIRS = [pair for file in sorted((SAMPLE / "relatedness/sick").iterdir()) for pair in read_sick(file)]
FIRST, SECOND = map(list, zip(*texts_of(PAIRS), strict=True))
GOLD = gold_scores(PAIRS)
MINE = (GOLD + np.random.default_rng(0).normal(size=len(GOLD))).round(3)


@pytest.fixture
def evaluate(command, tmp_path):
    pd.DataFrame({"first": FIRST, "second": SECOND, "score": GOLD, "mine": MINE}).to_csv(
        "gold.csv", index=False
    )

    def run(*arguments, status=0):
        output = command("evaluate", "--input", "gold.csv", "--json", *arguments, status=status)
        return output.err if status else json.loads(output.out)["models"]

    return run


SAVED = {
    "p.txt": lambda path: np.savetxt(path, MINE),
    "p.npy": lambda path: np.save(path, MINE),
    "p.json": lambda path: path.write_text(json.dumps(MINE.tolist())),
    "indexed.csv": lambda path: pd.Series(MINE).to_csv(path),
    "named.csv": lambda path: pd.DataFrame({"gold": GOLD, "prediction": MINE}).to_csv(path, index=False),
    "german.csv": lambda path: pd.DataFrame({"Wert": MINE}).to_csv(path, index=False, sep=";", decimal=","),
    "p.parquet": lambda path: pd.DataFrame({"cosine": MINE}).to_parquet(path),
    "p.xlsx": lambda path: pd.DataFrame({"cosine": MINE}).to_excel(path, index=False),
    "mine": lambda _: None,  # the column
}


@pytest.mark.parametrize("name", SAVED)
def test_predictions_are_a_row_with_scipys_correlations(evaluate, tmp_path, name):
    SAVED[name](tmp_path / name)
    rows = evaluate("--predictions", name)
    assert list(rows) == [name, "tfidf"]
    assert rows[name]["pearson"] == pytest.approx(pearsonr(MINE, GOLD).statistic)
    assert rows[name]["spearman"] == pytest.approx(spearmanr(MINE, GOLD).statistic)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (MINE[:-1], f"has {len(MINE) - 1} predictions, and there are {len(MINE)} pairs"),
        ([*MINE[:4], "nan", *MINE[5:]], "p.txt, line 5"),
        (["id,prediction", *(f"{number}," for number in range(len(MINE)))], "p.txt"),
        (["NaN", *MINE[1:]], "p.txt, line 1"),
        ([*MINE[:-1], "inf"], f"p.txt, line {len(MINE)}"),
    ],
)
def test_bad_predictions_are_refused_with_the_place(evaluate, tmp_path, lines, message):
    (tmp_path / "p.txt").write_text("".join(f"{line}\n" for line in lines))
    assert message in evaluate("--predictions", "p.txt", status=2)


def test_an_array_and_both_kinds_of_function_get_the_figures_of_the_model_that_they_copy(model):
    rivals = {
        "model": model,
        "array": model.similarity(FIRST, SECOND),
        "lists": model.similarity,
        "one pair": lambda first, second: model.similarity(first.strip(), second.strip()),
    }
    table = dlstm.evaluate(rivals, FIRST, SECOND, GOLD).drop("tfidf")
    assert (table[["pearson", "pearson_low", "spearman_high"]].std() < 1e-6).all()
    with pytest.raises(dlstm.DlstmError, match=r"mine\[1\]: the prediction is nan"):
        dlstm.evaluate({"mine": [1, np.nan, 3]}, FIRST[:3], SECOND[:3], [1, 2, 3])


def test_the_metric_decides_which_model_is_the_best():
    rivals = {"ranks": np.exp(4 * GOLD), "line": GOLD + 0.2 * (MINE - GOLD)}
    for metric, best in {"pearson": "line", "spearman": "ranks"}.items():
        assert dlstm.evaluate(rivals, FIRST, SECOND, GOLD, metric=metric)["compared_with"]["tfidf"] == best


@pytest.mark.parametrize(("name", "part"), [("t.md", "| mine "), ("t.tex", r"\label{tab:t}")])
def test_the_table_is_written_for_a_paper(evaluate, tmp_path, name, part):
    pearson = evaluate("--predictions", "mine", "--output", name)["mine"]["pearson"]
    assert part in (text := (tmp_path / name).read_text()) and f"{pearson:.3f}" in text


def test_sentence_transformers_models_score_as_that_library_does(evaluate, tiny_encoder, tmp_path):
    library = pytest.importorskip("sentence_transformers")
    embedder, cross = library.SentenceTransformer(str(tiny_encoder)), library.CrossEncoder(str(tiny_encoder))
    embedder.save(str(tmp_path / "embedder"))
    cosines = embedder.similarity_pairwise(embedder.encode(FIRST), embedder.encode(SECOND)).numpy()
    entailed = cross.predict(texts_of(PAIRS), apply_softmax=True)[:, 0]
    np.testing.assert_allclose(dlstm.load("embedder").similarity(FIRST, SECOND), cosines, atol=1e-5)
    np.testing.assert_allclose(dlstm.load(tiny_encoder).similarity(FIRST, SECOND), entailed, atol=1e-5)
    assert dlstm.load("embedder").search(FIRST[0], [SECOND[9], FIRST[0]])[0].index == 1
    rows = evaluate("--model", "embedder", "--predictions", "mine")
    assert rows["embedder"]["pearson"] == pytest.approx(pearsonr(cosines, GOLD).statistic, abs=1e-4)


def test_someone_elses_model_has_no_threshold_until_it_is_given_one(tiny_encoder):
    pytest.importorskip("sentence_transformers")
    engine = Engine(tiny_encoder)
    assert (engine.checked_threshold(None), engine.checked_threshold(0.5)) == (None, 0.5)
    with pytest.raises(dlstm.DlstmError, match=r"from 0 to 1\. Give one between them, such as 0\.9"):
        engine.checked_threshold(4)


def having_learned(folder, pairs):
    shutil.copytree(SHIPPED / "general", folder)
    add_seen(folder, texts_of(pairs))
    write_manifest(folder, read_manifest(SHIPPED / "general"))
    return folder


def test_models_are_compared_on_the_pairs_that_none_has_learned_from(tmp_path):
    folder, first, second = having_learned(tmp_path / "m", PAIRS[:20]), list(FIRST), list(SECOND)
    first[0], second[0] = second[0].upper(), first[0] + "!"
    table = dlstm.evaluate({"m": folder, "mine": MINE}, first, second, GOLD)
    assert (table["seen"]["m"], table["pairs"]["mine"]) == (20, len(PAIRS) - 20)
    assert table["pearson"]["mine"] == pytest.approx(pearsonr(MINE[20:], GOLD[20:]).statistic)


def test_with_too_few_pairs_left_such_a_model_gets_no_verdict(evaluate, command, tmp_path):
    having_learned(tmp_path / "m", PAIRS[2:])
    assert evaluate("--model", "m", "--predictions", "mine")["tfidf"]["compared_with"] == "mine"
    said = command("evaluate", "--input", "gold.csv", "--model", "m", "--predictions", "mine").out
    assert "Too few are left" in said and "m is " not in said


def test_selection_leaves_out_the_pairs_that_a_candidate_has_learned_from(tmp_path, model):
    having_learned(tmp_path / "general", PAIRS[:20])
    engine = Engine(tmp_path / "general")
    found = select(
        {"general": by_folder(engine, {"dev": PAIRS})}, {"general": engine.manifest}, PAIRS, "pearson"
    )
    expected = pearsonr(model.similarity(FIRST[20:], SECOND[20:]), GOLD[20:]).statistic
    assert found["dev_pearson"]["general"] == pytest.approx(expected)


def test_the_shipped_models_know_their_training_pairs_and_no_test_pair(mirror):
    for file, share in {"SICK_train.txt": 1, "SICK_test_annotated.txt": 0}.items():
        texts = texts_of(read_sick(mirror / "sick" / file))
        for name in ("general", "sick"):
            assert Engine(name).has_seen(texts).mean() == pytest.approx(share, abs=0.03)


@pytest.mark.parametrize(
    ("in_gold", "in_predictions"), [("id", "id"), ("pair_ID", "id"), (None, "id"), (None, None)]
)
def test_predictions_are_joined_by_their_ids(command, in_gold, in_predictions):
    frame = pd.DataFrame({"first": FIRST, "second": SECOND, "score": GOLD, "prediction": MINE})
    frame.index = [f"p{7 * row}" for row in frame.index] if in_gold else frame.index
    frame.drop(columns="prediction").to_csv("gold.csv", index=bool(in_gold), index_label=in_gold)
    frame.prediction.sample(frac=1, random_state=0).to_csv("p.csv", index_label=in_predictions)
    arguments = "evaluate", "-i", "gold.csv", "--predictions", "p.csv", "--json"
    found = json.loads(command(*arguments).out)["models"]["p.csv"]["pearson"]
    assert found == pytest.approx(pearsonr(MINE, GOLD).statistic)
    frame.prediction.rename({frame.index[3]: "other"}).to_csv("p.csv", index_label=in_predictions)
    assert "line 5: no prediction has the id" in command(*arguments, status=2).err


def test_all_pairs_include_those_that_a_model_learned_from(evaluate, command, tmp_path, model):
    having_learned(tmp_path / "m", PAIRS[:20])
    row = evaluate("--model", "m", "--all-pairs")["m"]
    assert (row["pairs"], row["seen"]) == (len(PAIRS), 20) and "compared_with" not in row
    assert row["pearson"] == pytest.approx(pearsonr(model.similarity(FIRST, SECOND), GOLD).statistic)
    assert "m has learned from 20" in command("evaluate", "-i", "gold.csv", "--model", "m", "--all-pairs").out
