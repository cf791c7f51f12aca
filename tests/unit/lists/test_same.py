"""Which rows are the same. The pairs are model-written and model-labelled."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

SAME = """
Hex bolt M6x40 | hex bolt M6 x 40
Sunflower oil 750ml | Sunflower oil, 750 millilitres
Ｒｏｏｍ １２ is free | Room 12 is free
Salt &amp; pepper isn&#39;t here | Salt and pepper is not here
<div class="x">The <em>pump</em> leaks<br/></div> | **The pump leaks**
She owns twenty-one goats | She owns 21 goats
It costs two hundred | It costs 200
Order no. 5 costs 1,200 | Order #5 costs 1200
Call (555) 010-0199 | Call 555 0100199
I cannot log in | I can't login
Whats the fee | What is a fee?
Birch Rd Pre-school | Birch Road Preschool
88 N. Harbor Blvd, Apt 4 | 88 North Harbor Boulevard, Apartment 4
350 5TH AVE STE 10 | 350 Fifth Avenue Suite 10
St. Anne's Hosp. | Saint Annes Hospital
Asst Mgr, Dept of Health | Assistant Manager, Department of Health
Vega Corp | Vega Corporation
Flour 2 lbs | Flour 2 pounds
Wait 10 min | Wait 10 minutes
My pasword expired | My password expired
I did not recieve the parcle | I didn't receive the parcel
Child Develpment Center | Child Development Centre
Grey colour mug | Gray color mug
José Muñoz | Jose Munoz
The café is shut | The cafe is shut
Meine Bestelulng fehlt | Meine Bestellung fehlt
배송이 늦어요 | 배송이늦어요!
ما هذا؟ | ما هذا
我想退货。 | 我想 退货
"""
DIFFERENT = """
Dog bites man | Man bites dog
Take 1.5 mg | Take 15 mg
Take 5 mg | Take 5 microgram
It is -5 outside | It is 5 outside
Room 1 2 | Room 12
Area 10² m | Area 102 m
Board 5' long | Board 5" long
Speed is 100 Mb | Speed is 100 MB
10% off | $10 off
Learn C | Learn C++
Learn C | Learn C#
x != y | x = y
Blood type A | Blood type A-
Vitamin A tablets | Vitamin tablets
vitamin a tablets | vitamin tablets
I have a few | I have few
A typical case | Atypical case
I am now here | I am nowhere
He is not able | He is notable
I was charged | I am charged
Please resend it | Please resent it
Wine glass | Wine glasses
Thanks :) | Thanks :(
Use the <b> tag | Use the <i> tag
<a href="https://example.org/a">Map</a> | <a href="https://example.org/b">Map</a>
ann.lee@example.org | annlee@example.org
example.org/aB3x | example.org/Ab3X
Martin Adeyemi | Martina Adeyemi
John Waters | John Walters
J. Smith | John Smith
Mr Smith | Mrs Smith
Cedar Hill | Cedar Hills
12 Carr Street | 12 Carter Street
12 N Main St | 12 S Main St
CD CASE | CARD CASE
Ford Focus ST | Ford Focus Sport
Booking KTRWQPLA | Booking KTWRQPLA
Primer acgttgca | Primer acgtgtca
Pan 20cm | Panel 20cm
Das ist schon | Das ist schön
Il a mangé | Il mangé
Включить свет | Выключить свет
Otobüs geliyor | Otobüs gelmiyor
किताब | कताब
??? | !!!
NA | NA
"""
# Many of them are one letter apart, or begin alike.
CONTENT = """
card cart carts carpet car cord order border borders parcel parsley pencil pen panel plane plant planet red
read green greed grey large larger lager small smell father farther feather monday sunday form from trial
trail casual causal angel angle desert dessert quite quiet accept except affect effect loose lose invoice
voice refund refuse import export increase decrease install uninstall legal illegal tapped tipped Daniel
Daniela Maria Marie Jansen Janssen Austria Australia 12 21 120 Karte Karten 카드 카트
"""
PLURALS = [{"cart", "carts"}, {"border", "borders"}]
WORDS = st.sampled_from(CONTENT.split())


@pytest.mark.parametrize("pair", SAME.strip().splitlines() + DIFFERENT.strip().splitlines())
def test_only_the_way_of_writing_may_differ(model, pair):
    expected = [[0, 1]] if pair in SAME.splitlines() else []
    assert model.duplicates(pair.split(" | ")) == model.duplicates(pair.split(" | ")[::-1]) == expected


@settings(max_examples=400)
@given(st.lists(WORDS, min_size=1, max_size=12), WORDS, st.data())
def test_replacing_adding_or_negating_a_content_word_never_makes_the_same(model, words, other, data):
    at = data.draw(st.integers(0, len(words) - 1))
    case = data.draw(st.sampled_from([str, str.upper, str.title]))
    before, word, after = ["please", "check", *words[:at]], words[at], words[at + 1 :]
    changes = [[other, word], ["not", word], ["no", word], [f"non-{word}"], [f"un{word}"]]
    if other != word and {word, other} not in PLURALS:
        changes.append([other])
    for changed in changes:
        assert model.duplicates([case(" ".join([*before, *own, *after])) for own in ([word], changed)]) == []


def test_a_short_form_does_not_join_two_full_ones(model):
    assert model.duplicates(["4 Elm Ct", "4 Elm Court", "4 Elm Crescent"]) == [[0, 1]]
    assert model.duplicates(["My acount is shut", "My account is shut", "My accuont is shut"]) == [[0, 1, 2]]


def test_a_word_that_the_list_often_uses_is_no_typo(model):
    rows = ["the flickr page is down", "the flicker page is down"]
    assert model.duplicates(rows) == [[0, 1]]
    assert model.duplicates([*rows, "share it on flickr", "open flickr now"]) == []


def test_long_rows_are_the_same_if_they_are_identical(model):
    long = "word " * 2000
    assert model.duplicates([long, f"{long}more", long], 4) == [[0, 2]]
