"""The Python interface, on the shipped models."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from forging import set_keys

import dlstm
from dlstm.explain.analysis import Analyser
from dlstm.models.engine import Engine
from dlstm.models.folder import SHIPPED, TextSetup, read_manifest
from dlstm.models.general.model import Relatedness
from dlstm.models.reader import Reader, StoredVectors, store_vectors
from dlstm.models.trust import Trust
from dlstm.text.parsers import SpacyParser
from dlstm.text.settings import ParserSettings, VectorSettings

FIRST = ["A man plays a guitar", "A man plays a guitar", "Owls", "The baker, who is old, kneads dough. " * 20]
SECOND = ["Someone is playing an instrument", "Two goats cross a bridge", "A bird", "A baker"]


@pytest.fixture(params=["model", "sick"])
def either(request):
    return request.getfixturevalue(request.param)


def test_the_shipped_models_are_small_and_have_cards():
    assert sum(file.stat().st_size for file in SHIPPED.rglob("*")) <= 15_000_000
    assert {file.suffix for file in SHIPPED.rglob("*.*")} == {".safetensors", ".json", ".md"}
    for name in ("general", "sick", "accurate", "wordwise"):
        assert "CC BY-NC-SA" in (SHIPPED / name / "README.md").read_text()
        assert set(read_manifest(SHIPPED / name).test_scores) == {
            "pearson",
            "spearman",
            "mse",
            "entailment_accuracy",
        }


def test_a_card_names_only_the_data_that_its_model_learned_from():
    """As the stages general_head, wordwise_labels and wordwise_train have it."""
    english = {"general", "wordwise", "accurate"}
    for source, names in {"Counterfactual SNLI": english - {"general"}, "WordLlama's": english}.items():
        cards = SHIPPED.glob("*/README.md")
        assert {card.parent.name for card in cards if f"\n| {source} " in card.read_text()} == names


@pytest.mark.parametrize("name", ["general", "sick"])
def test_a_score_depends_neither_on_its_batch_nor_on_the_order(name):
    model = dlstm.load(name)
    together = model.similarity(FIRST, SECOND)
    # A new model each time, which remembers no sentence.
    alone = [dlstm.load(name).similarity(second, first) for first, second in zip(FIRST, SECOND, strict=True)]
    np.testing.assert_allclose(together, alone, atol=1e-9)
    assert together[0] > together[1] + 1
    assert model.similarity("Owls", "Owls") == model.score_range[1]


def test_entailment_sees_direction_and_negation(either):
    specific, general = "A young man is playing a red guitar", "A man is playing a guitar"
    found = either.entailment(
        [specific, general, general], [general, specific, "There is no man playing a guitar"]
    )
    assert found == ["ENTAILMENT", "NEUTRAL", "CONTRADICTION"]


def test_words_unseen_in_training_have_their_vectors(sick):
    near, far = sick.similarity(
        ["A man is playing a harpsichord"] * 2, ["A man is playing a clavichord", "A man is playing a wombat"]
    )
    assert sick.score_range[1] > near > far


def test_shapes(either):
    model = either
    assert [model.encode(texts).shape for texts in ("Owls", FIRST, [])] == [(50,), (4, 50), (0, 50)]
    assert model.similarity([], []).shape == (0,)
    assert model.encode("Owls").dtype == np.float32


def test_a_sentence_without_a_known_word(sick, caplog):
    assert np.isfinite(sick.similarity("qzxqzxq !", "A cat"))
    assert "No word of 'qzxqzxq !'" in caplog.text


@pytest.fixture
def parsed(monkeypatch):
    """The tokens of the sentences in each call of the parser."""
    calls, real = [], SpacyParser.parse_tokens
    monkeypatch.setattr(
        SpacyParser, "parse_tokens", lambda self, own, *rest: calls.append(own) or real(self, own, *rest)
    )
    return calls


def test_a_repeated_sentence_is_parsed_once(parsed):
    dlstm.load("sick").similarity(["a fox", "an owl"] * 3000, ["an owl"] * 6000)
    assert parsed == [[["a", "fox"], ["an", "owl"]]]


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        (["a", "b"], ["c"], "equally long"),
        ("a", ["c"], "two strings"),
        (["a", None], ["c", "d"], r"first\[1\] is None"),
        ("a", " ", "second is ' '"),
        ("a", "b\0", "not text"),
        ("a" * 5001, "b", "limit of 5,000"),
    ],
    ids=range(6),
)
def test_bad_arguments_are_explained(model, first, second, message):
    with pytest.raises(dlstm.DlstmError, match=message):
        model.similarity(first, second)


def test_explain(model):
    explanation = model.explain(
        "A black cat is chasing a well-fed mouse", "A cat is chasing a well-fed mouse in the barn"
    )
    assert [(link["first"], link["second"], link["relation"]) for link in explanation.alignments] == [
        ("A black cat", "A cat", "SPE1"),
        ("is chasing", "is chasing", "EQUI"),
        ("a well-fed mouse", "a well-fed mouse", "EQUI"),
        ("", "in the barn", "NOALI"),
    ]
    assert explanation.roles["first"] == {"subject": ["cat"], "predicate": ["chasing"], "object": ["mouse"]}
    assert "<svg" in explanation._repr_html_()
    assert "separate model" in explanation.to_html()


@pytest.mark.parametrize(
    ("first", "second", "opposed"),
    [
        ("My aunt drives", "My aunt never drives", "never drives"),
        ("The oven is working", "The oven isn’t working", "is n’t working"),
        ("The launch succeeded", "The launch failed", "failed"),
        ("A refund is possible", "A refund is impossible", "impossible"),
        ("Sales increased in May", "Sales decreased in May", "decreased"),
        ("The oven is not working", "The oven isn't working", None),
        ("Nobody is at home", "No one is at home", None),
    ],
)
def test_explain_finds_what_is_opposed(model, first, second, opposed):
    found = [link["second"] for link in model.explain(first, second).alignments if link["relation"] == "OPPO"]
    assert [opposed in own for own in found] == ([True] if opposed else [])


@pytest.mark.parametrize(
    ("one", "two"), [("from Oslo", "to Oslo"), ("at 3 pm", "at 9 pm"), ("on bus 4821", "on bus 4822")]
)
def test_explain_calls_no_different_numbers_or_directions_the_same(model, one, two):
    links = model.explain(f"They travel {one}", f"They travel {two}").alignments
    assert [
        link["first"] for link in links if link["relation"] == "EQUI" and link["first"] != link["second"]
    ] == []


def test_explain_says_when_the_chunks_disagree_with_the_label(model):
    assert (
        "all mean the same"
        in model.explain("The tenant paid the landlord", "The landlord paid the tenant").to_html()
    )
    assert model.explain("A cat sleeps", "A cat is not sleeping").disagreement is None


def test_long_pairs_are_parsed_a_few_at_a_time(parsed, monkeypatch):
    monkeypatch.setattr("dlstm.explain.analysis.EXPLAINED_CHARACTERS", 500)
    pairs = [(f"{n} owls hoot " * 10, f"{n} foxes bark " * 10) for n in range(6)]
    assert len(list(Analyser(Engine()).analyse(pairs))) == 6
    assert max(sum(map(len, sentences)) for sentences in parsed) == 60


def test_a_copy_of_a_shipped_aligner_gives_way_to_the_one_that_knows_opposites(tmp_path):
    def relations(folder):
        links = dlstm.load(folder).explain("A refund is possible", "A refund is impossible").alignments
        return [link["relation"] for link in links]

    folder = shutil.copytree(SHIPPED / "sick", tmp_path / "model")
    assert "OPPO" in relations(folder)
    set_keys(folder, "aligner/text.json", preprocessing="so that it is no copy of today's")
    assert "OPPO" not in relations(folder)
    set_keys(folder, "model.json", corpus="own")  # such a folder has the aligner of its release
    assert "OPPO" in relations(folder)


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        (
            "relatedness.safetensors",
            lambda content: content[:-1] + b"x",
            "relatedness.safetensors does not match",
        ),
        ("aligner/linker-alone.safetensors", None, "linker-alone.safetensors is missing"),
        ("model.json", lambda content: content[:50], "model.json cannot be read"),
        (
            "model.json",
            lambda content: content.replace(b'"seed": ', b'"seed": 1'),
            "does not match its checksum",
        ),
        ("model.json", lambda content: json.dumps({"format_version": 99}).encode(), "format 99.*Upgrade"),
        ("model.json", None, "not a model folder"),
    ],
)
def test_a_damaged_or_newer_folder_is_refused(tmp_path, file, change, message):
    path = shutil.copytree(SHIPPED / "sick", tmp_path / "model") / file
    path.write_bytes(change(path.read_bytes())) if change else path.unlink()
    with pytest.raises(dlstm.DlstmError, match=message):
        dlstm.load(tmp_path / "model")


def test_a_folder_keeps_the_vectors_of_a_file(tmp_path, monkeypatch, parser):
    monkeypatch.setattr("dlstm.models.reader.SHARD_WORDS", 2)
    (tmp_path / "glove.txt").write_text("owl 1 2\nfox 3 4\nowl 5 6\notter 7 8\nelk 9 0\n")
    settings = VectorSettings(source="file", name=str(tmp_path / "glove.txt"), length=None)
    store_vectors(settings, tmp_path)
    (tmp_path / "glove.txt").unlink()
    reader = Reader(
        TextSetup(parser=ParserSettings(), parser_version=parser.version, vectors=settings, dimension=2),
        StoredVectors(tmp_path),
        "cpu",
        Trust(tmp_path),
    )
    words = ["Owl", "elk", "absent"]
    assert reader.vectors(words).matrix(words).tolist() == [[1, 2], [9, 0], [0, 0]]
    shutil.rmtree(tmp_path / "vectors")
    assert reader.vectors(words).matrix(words).tolist() == [[1, 2], [9, 0], [0, 0]]


def test_vectors_that_are_overwritten_under_a_loaded_model_are_refused(tmp_path):
    (tmp_path / "glove.txt").write_text("owl 1 2\nfox 3 4\n")
    store_vectors(VectorSettings(source="file", name=str(tmp_path / "glove.txt")), tmp_path)
    stored = StoredVectors(tmp_path)
    (tmp_path / "vectors/0000.safetensors").write_bytes(b"")
    with pytest.raises(dlstm.DlstmError, match="overwritten after the model was loaded"):
        stored.rows(["owl"])


@pytest.mark.parametrize("name", ["general", "sick"])
def test_a_loaded_model_outlasts_its_folder(name, tmp_path, model, sick):
    pair = "A black cat sleeps", "No cat is resting"
    loaded = dlstm.load(shutil.copytree(SHIPPED / name, tmp_path / "model"))
    shutil.rmtree(tmp_path / "model")
    assert loaded.explain(*pair).to_dict() == {"general": model, "sick": sick}[name].explain(*pair).to_dict()


def test_a_folders_own_aligner_outlasts_the_folder_and_is_not_mixed_with_an_export(tmp_path):
    stored, pair = (
        Path(__file__).parents[1] / "stored" / "format-1/dlstm",
        ("A black cat sleeps", "No cat is resting"),
    )
    folder = shutil.copytree(stored, tmp_path / "model")
    loaded, engine = dlstm.load(folder), Engine(folder)
    shutil.copytree(SHIPPED / "sick", folder, dirs_exist_ok=True)
    with pytest.raises(dlstm.DlstmError, match="changed while it was being loaded"):
        Analyser(engine)
    shutil.rmtree(folder)
    assert loaded.explain(*pair).to_dict() == dlstm.load(stored).explain(*pair).to_dict()


def test_an_export_in_the_middle_of_loading_is_refused(tmp_path, monkeypatch):
    folder, load = shutil.copytree(SHIPPED / "general", tmp_path / "model"), Relatedness.load

    def export_then_load(*arguments):
        shutil.copytree(SHIPPED / "wordwise", folder, dirs_exist_ok=True)
        return load(*arguments)

    monkeypatch.setattr(Relatedness, "load", export_then_load)
    with pytest.raises(dlstm.DlstmError, match="changed while it was being loaded"):
        dlstm.load(folder)


@pytest.mark.parametrize("threshold", ["4", True, [4], float("nan")])
def test_a_threshold_that_is_no_number_is_refused(model, threshold):
    with pytest.raises(dlstm.DlstmError, match="threshold is"):
        model.duplicates(["A fox", "A fox"], threshold)
