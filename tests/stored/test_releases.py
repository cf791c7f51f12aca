"""What users stored with an earlier release gives the answers that it gave then. stored/README.md has its origin."""

import json
from pathlib import Path

import pytest

import dlstm

STORED = Path(__file__).parent
FOLDERS = [
    *(f"format-1/{kind}" for kind in ("dlstm", "transformer")),
    *(f"format-2/{kind}" for kind in ("general", "accurate")),
    *(f"format-3/{kind}" for kind in ("dlstm", "general", "accurate", "wordwise")),
]
# These transformers run with 8-bit numbers, whose rounding depends on the processor. Format 2 ran them in torch.
TOLERANCES = {"format-2/accurate": 0.02, "format-3/accurate": 0.02, "format-3/wordwise": 0.02}


@pytest.fixture(autouse=True)
def beside_the_stored_transformer(monkeypatch):
    monkeypatch.chdir(STORED)
    monkeypatch.setenv("DLSTM_TRUST", "pretrained")


def answers(name):
    return list(map(json.loads, (STORED / f"{name}.jsonl").read_text().splitlines()))


def column(rows, key):
    return [row[key] for row in rows]


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_model_folder_gives_its_scores_and_labels(folder):
    model, then = dlstm.load(folder), answers(folder)
    sides = column(then, "first"), column(then, "second")
    assert model.similarity(*sides) == pytest.approx(column(then, "score"), abs=TOLERANCES.get(folder, 1e-4))
    assert model.entailment(*sides) == [row.get("label_in_8d566a8", row["label"]) for row in then]


def test_a_folders_own_aligner_links_the_same_chunks():
    """Release af9ba0b, like today's code, gives what the aligner says and corrects nothing."""
    model = dlstm.load("format-1/dlstm")
    for then in answers("format-1/dlstm"):
        links = model.explain(then["first"], then["second"]).alignments
        found = [[link[key] for key in ("first", "second", "relation", "score")] for link in links]
        assert found == then["alignments"]


def test_the_word_lists_in_the_code_are_those_that_stored_models_learned_with():
    rows = [line.split("\t") for line in (STORED / "format-3/word-lists.tsv").read_text().splitlines()]
    firsts, seconds, scores, labels = map(list, zip(*rows, strict=True))
    model = dlstm.load("format-3/general")
    found = zip(firsts, scores, model.similarity(firsts, seconds), strict=True)
    assert [first for first, then, now in found if abs(float(then) - now) > 1e-5] == []
    assert model.entailment(firsts, seconds) == labels


def test_a_folder_keeps_its_threshold():
    assert dlstm.load("format-3/general").threshold == 3.5


def test_an_index_finds_what_it_found():
    then, index = answers("index"), dlstm.load("format-3/general").load_index("index")
    hits = [hit for (hit,) in index.search(column(then, "query"), 1)]
    assert [hit.index for hit in hits] == column(then, "index")
    assert [hit.score for hit in hits] == pytest.approx(column(then, "score"), abs=1e-4)


@pytest.mark.parametrize(
    ("folder", "fingerprint"), json.loads((STORED / "fingerprints.json").read_text()).items()
)
def test_a_pickled_model_still_recognises_its_folder(folder, fingerprint):
    assert dlstm.load(folder).__reduce__()[1] == (str(STORED / folder), "cpu", fingerprint)
