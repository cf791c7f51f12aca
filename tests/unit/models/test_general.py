"""The default model, on generated families of pairs, and its parts against independent references."""

import itertools

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from dlstm.lab.corpora.download import SAMPLE
from dlstm.lab.corpora.general import read_general
from dlstm.models.folder import SHIPPED
from dlstm.models.general import network
from dlstm.models.general.block import Block, Side
from dlstm.models.general.network import NumpyLstm
from dlstm.models.language.table import SubwordTable
from dlstm.models.language.words import Language
from dlstm.support.arrays import load_tensors
from dlstm.text.normalise import spelled_out
from dlstm.text.pairs import Pair

NAMES = ["Alice", "Bob", "Mark", "Rose", "Priya", "Okonkwo", "Karl", "Carl"]
PLACES = ["Paris", "Rome", "Turkey", "China", "Iran", "Iraq"]
ROLES = ["the tenant", "the landlord", "a goose", "the nurse"]
CONTRACTIONS = [
    ("The kettle isn't boiling", "The kettle is not boiling"),
    ("We can't hear you", "We cannot hear you"),
    ("They won't reply", "They will not reply"),
    ("She's a pilot", "She is a pilot"),
    ("He's been ill", "He has been ill"),
    ("I'm late and you're early", "I am late and you are early"),
    ("We'd left before they'd call", "We had left before they would call"),
    ("Let's see what they've sent", "Let us see what they have sent"),
]


def family(template, values):
    return [(template.format(one), template.format(two)) for one, two in itertools.permutations(values, 2)]


def swapped(template, values):
    return [
        (template.format(one, two), template.format(two, one))
        for one, two in itertools.permutations(values, 2)
    ]


def opposed(template, pairs):
    return [own for pair in pairs.split() for own in family(template, pair.split("/"))]


FAMILIES = {
    "numbers": [
        *family("The parcel weighs {} kg", ["2", "20", "2.5", "25", "-2", "1,200"]),
        *family("She owns {} goats", ["one", "two", "twelve", "twenty", "twenty-one"]),
        *family("The match ended {}", ["2-1", "1-2"]),
        *family("Take 5 {} at night", ["mg", "ml", "g"]),
        *family("It costs {}40", "$€£"),
    ],
    "names": [
        *family("{} signed the lease", NAMES),
        *family("The summit was held in {}", PLACES),
        *family("The office reopens in {}", ["March", "May", "June"]),
        *family("I feel {}", "😀😡"),
    ],
    "codes": family(
        "Ticket {} was closed", ["AB-1042", "AB-1043", "AC-1042", "x7f3", "x7f4", "qworvex", "qworvix"]
    ),
    "pronouns": [("I paid you", "You paid me"), *family("{} signed the lease", ["I", "We", "They"])],
    "questions": family("{} did the baker leave?", ["When", "Why", "How"]),
    "quantifiers": family("{} of the tenants paid", ["All", "Some", "Few"]),
    "modals": family("The tenant {} leave", ["must", "may"]),
    "added words": [("She won the race", f"She {word} won the race") for word in ("nearly", "allegedly")],
    "signs": family("What does {} do in this language?", ["==", "!=", "<=", "&&"]),
    "like digits": family("Take {} mg each day", ["100", "1000", "10"]),
    "roles": [
        *swapped("{} paid {}", NAMES[:4]),
        *swapped("Yesterday {} was following {}", ROLES),
        *swapped("{} was thanked by {}", ROLES),
        *swapped("The coach goes from {} to {}", PLACES[:3]),
        *swapped("{} is taller than {}", NAMES[:3]),
        ("The nurse thanked the tenant", "The nurse was thanked by the tenant"),
    ],
    "opposites": [
        *opposed("The gate was {} all week", "open/closed wet/dry locked/unlocked visible/invisible"),
        *opposed("It was a very {} week for all of us", "easy/difficult loud/quiet"),
        *opposed("The rate {} last year", "rose/fell increased/decreased"),
        *opposed("They {} the offer", "accepted/rejected love/hate"),
        *opposed("She walked {} the station", "from/to"),
    ],
    "negations": [
        own
        for negated in ("does not eat", "doesn’t eat", "never eats", "hardly eats", "rarely eats")
        for own in family("My uncle {} fish", ["eats", negated])
    ]
    + family("{} is in the garden", ["Somebody", "Nobody"])
    + [("He did not say that she left", "He said that she did not leave")],
}


@pytest.fixture(scope="module")
def language():
    return Language(SHIPPED / "general")


@pytest.mark.parametrize("name", FAMILIES)
def test_a_change_of_meaning_is_no_entailment_and_scores_lower(model, name):
    sides = list(zip(*FAMILIES[name], strict=True))
    labels, scores = model.entailment(*sides), model.similarity(*sides)
    assert [pair for pair, label in zip(FAMILIES[name], labels, strict=True) if label == "ENTAILMENT"] == []
    assert scores.mean() < 4 and scores.max() < 4.8  # a typo costs less than that


# These words are on none of the code's lists, and no generator of training pairs has such an edit.
UNLISTED = [
    (f"The {subject} {rest}", f"The {subject} {adverb} {rest}")
    for subject, rest in (("mayor", "signed the lease"), ("keeper", "caught the ball"))
    for adverb in ("reputedly", "virtually", "ostensibly", "presumably", "practically")
]


def test_a_doubt_in_unlisted_words_is_no_entailment(model):
    assert "ENTAILMENT" not in model.entailment(*zip(*UNLISTED, strict=True))


@pytest.mark.xfail(strict=True, reason="a limit that the model's card states")
def test_a_doubt_in_unlisted_words_scores_under_the_threshold(model):
    assert model.similarity(*zip(*UNLISTED, strict=True)).max() < model.threshold


@pytest.mark.xfail(strict=True, reason="a limit that the model's card states")
def test_a_word_that_the_dictionary_cannot_tell_from_another_is_no_entailment(model):
    pairs = [
        *family("We waited for {} outside the old cinema until it got dark", ["Dawn", "Max", "Nick", "Joy"]),
        *opposed("It was a very {} week for all of us", "easy/hard"),
    ]
    assert "ENTAILMENT" not in model.entailment(*zip(*pairs, strict=True))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("A man plays a guitar", "Someone is playing an instrument"),
        ("A fox is chasing a hare", "A hare is being chased by a fox"),
        ("Two small boys are swimming in a lake", "2 boys are swimming"),
        ("There is no cat on the wall", "There is not a cat on the wall"),
    ],
)
def test_true_entailments_survive(model, first, second):
    assert model.entailment(first, second) == "ENTAILMENT"


def test_spelling_changes_no_answer(model):
    spellings = [
        str.upper,
        str.lower,
        "{}.".format,
        '"{}"'.format,
        "“{}”".format,
        "'{}'".format,
        "‘{}.’".format,
    ]
    spellings += [lambda text, mark=mark: text.replace("'", mark) for mark in "’ʼ`´"]
    other = "The kettle was late"
    for short, long in CONTRACTIONS:
        texts = [long, *(spell(short) for spell in spellings)]
        assert set(model.similarity(texts, [short] * len(texts))) == {5}
        assert set(model.entailment(texts, [short] * len(texts))) == {"ENTAILMENT"}
        assert np.ptp(model.similarity(texts, [other] * len(texts))) < 1e-9


def test_sick_reads_contractions_and_apostrophes_alike(sick):
    for short, long in CONTRACTIONS[:2]:
        assert sick.similarity(short.replace("'", "’"), short) == sick.similarity(short, long) == 5
        assert sick.entailment(short, long) == "ENTAILMENT"
    assert spelled_out("The baker's oven and the boys' toys") == "The baker's oven and the boys' toys"


def test_typos_cost_little_and_unknown_words_differ(model):
    assert model.similarity("The delivry arived on Friday", "The delivery arrived on Friday") > 4.8
    assert model.entailment("The delivry arived", "The delivery arrived") == "ENTAILMENT"
    assert model.similarity("Take quorblatin daily", "Take zemfriloxe daily") < 4


@pytest.mark.parametrize(
    "text",
    [
        "Поезд опаздывает на час",
        "明日は雨が降ります",
        "Je ne trouve pas mes clés",
        "Das Paket ist nicht angekommen",
        "El tren llega con retraso",
    ],
)
def test_text_that_is_not_english_gets_one_warning(model, caplog, text):
    model.similarity(
        ["Bosch GSR 12V drill", "Rio de Janeiro floods", "See https://example.com/faq"],
        ["kubectl", "👍", "42"],
    )
    assert not caplog.records
    model.similarity([text, f"{text}!"], ["A train", f"{text}?"])
    assert ["does not look like English" in record.message for record in caplog.records] == [True]


def test_a_list_is_judged_by_the_share_of_its_rows_that_are_not_english(model, caplog):
    english = [f"Order {number} has not arrived" for number in range(3000)]
    german = [f"Das Paket {number} ist nicht angekommen" for number in range(1500)]
    for texts in ([german[0], *english[:2]], german[:60] + english):
        model.encode(texts)
        model.similarity(texts, texts[::-1])
    assert not caplog.records
    model.encode(english + german)
    assert ["does not look like English" in record.message for record in caplog.records] == [True]


@given(
    st.lists(
        st.text(min_size=1, max_size=40).filter(lambda text: text.strip() and "\0" not in text),
        min_size=2,
        max_size=2,
    )
)
def test_any_text_gets_a_score_in_range_whatever_the_order(model, texts):
    assert 1 <= (score := model.similarity(*texts)) <= 5
    assert score == pytest.approx(model.similarity(*texts[::-1]), abs=1e-9)
    assert model.entailment(*texts) in ("ENTAILMENT", "NEUTRAL", "CONTRADICTION")


def test_the_lstm_is_torchs(language):
    lstm, block = (
        NumpyLstm.load(SHIPPED / "general/lstm.safetensors"),
        Block.of_sentences(language, ["Owls", "An owl hunts at night"]),
    )
    reference = torch.nn.LSTM(256, 50).double()
    parts = [*np.split(lstm.weights, [256, 306]), np.zeros(200)]
    reference.load_state_dict(
        {name: torch.tensor(own.T.squeeze()) for name, own in zip(reference.state_dict(), parts, strict=True)}
    )
    for rows, found in zip(np.split(block.rows, [1]), lstm.vectors(block), strict=True):
        states = reference(torch.tensor(block.vectors[rows]))[0].detach().numpy()
        np.testing.assert_allclose(
            found, states[-1] + lstm.alpha * states.mean(0), atol=1e-5
        )  # single precision


def test_the_lstm_gives_the_same_bits_in_any_batch(language):
    lstm, texts = (
        NumpyLstm.load(SHIPPED / "general/lstm.safetensors"),
        [text for pair in CONTRACTIONS for text in pair],
    )
    alone = [lstm.vectors(Block.of_sentences(language, [text]))[0] for text in texts]
    np.testing.assert_array_equal(lstm.vectors(Block.of_sentences(language, texts)), alone)


def test_the_network_scores_as_it_trains(language):
    weights, _ = load_tensors(SHIPPED / "general/network.safetensors")
    block, pairs = Block.of_pairs(language, CONTRACTIONS[:1] + FAMILIES["roles"][:20])
    ((batch, *sides),) = block.aligned(pairs)
    first, second = (Side(*(torch.tensor(own).float() for own in side)) for side in sides)
    trained = network.relatedness(
        torch, {name: torch.tensor(own) for name, own in weights.items()}, first, second, torch.empty(21, 0)
    )
    np.testing.assert_allclose(
        network.predict(weights, block, pairs, np.empty((21, 0)))[batch, 0], trained, atol=1e-5
    )


def test_four_bits_keep_a_words_vector(language):
    rows = np.random.default_rng(0).normal(size=(3, 256)) * [[0.1], [1], [9]]
    found = SubwordTable.of(rows, language.table.tokenizer).vectors([[0], [1, 2], [2]])
    expected = np.array([rows[0], rows[1] + rows[2], rows[2]])
    assert (np.linalg.norm(found - expected, axis=1) < 0.13 * np.linalg.norm(expected, axis=1)).all()


def test_no_reported_pair_is_learned_from():
    leak = Pair("1", "how can i clean a bicycle chain", "How do I clean a chain", 4)
    corpora, counts = read_general(SAMPLE / "general", {"train": [leak], "dev": [leak], "test": []})
    removed = {
        split: [name for name, count in own.items() if count] for split, own in counts["removed"].items()
    }
    assert removed == {"dev": ["sick"], "train": ["stsb", "sick"]}
    assert [pair.score for pair in corpora["test"]["stsb"]] == pytest.approx([4.52, 1, 2.44])
