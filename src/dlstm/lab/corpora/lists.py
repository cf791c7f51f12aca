"""Search jobs on real lists: questions to a bank, product titles, and the answers of an FAQ."""

import csv
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

LISTED, STEP = (
    5,
    10,
)  # of an intent's questions: how many are in the list, and which of the others are queries
LONGEST_ANSWER = 5000


class Job(NamedTuple):
    texts: list[str]
    queries: list[str]
    right: list[set[int]]  # for each query, the texts that answer it

    def are_right(self, first_hits: Sequence[int]) -> list[bool]:
        return [hit in right for hit, right in zip(first_hits, self.right, strict=True)]


def read_jobs(raw: Path) -> dict[str, Job]:
    """Those that end in `-dev` are for choosing the weights of a search. They share no query with the others."""
    banking, products = _rows(raw / "banking77/train.csv"), _products(raw / "amazon-google/valid.txt")
    return {
        "questions": _questions(banking, 0),
        "products": products,
        "paragraphs": _paragraphs(_rows(raw / "covid-faq/faq_covidbert.csv")),
        "questions-dev": _questions(banking, STEP // 2),
        "products-dev": _products(raw / "amazon-google/test.txt", products.queries),
    }


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def _questions(rows: Sequence[dict[str, str]], offset: int) -> Job:
    texts, others, by_intent = list[str](), [], defaultdict[str, set[int]](set)
    for row in rows:
        if len(listed := by_intent[row["category"]]) < LISTED:
            listed.add(len(texts))
            texts.append(row["text"].strip())
        else:
            others.append(row)
    asked = others[offset::STEP]
    return Job(texts, [row["text"].strip() for row in asked], [by_intent[row["category"]] for row in asked])


def _products(path: Path, left_out: Sequence[str] = ()) -> Job:
    places, matches = dict[str, int](), defaultdict[str, set[int]](set)
    for line in path.read_text(encoding="utf-8").splitlines():
        *records, is_match = line.split("\t")
        left, right = (
            record.removeprefix("COL title VAL").partition(" COL ")[0].strip() for record in records
        )
        place = places.setdefault(left, len(places))
        if is_match == "1" and right not in left_out:
            matches[right].add(place)
    return Job(list(places), list(matches), list(matches.values()))


def _paragraphs(rows: Sequence[dict[str, str]]) -> Job:
    answers: dict[str, str] = {}
    for row in rows:
        question, answer = row["question"].strip(), row["answer"].strip()
        if row["lang"] == "en" and 0 < len(answer) <= LONGEST_ANSWER and answer not in answers.values():
            answers.setdefault(question, answer)
    return Job(list(answers.values()), list(answers), [{place} for place in range(len(answers))])
