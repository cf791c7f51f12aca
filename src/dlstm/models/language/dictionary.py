"""What WordNet says of single words: their lemmas, synonyms and opposites, and whether they are names."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from dlstm.models.language.table import packed_json, unpacked_text
from dlstm.support.arrays import load_tensors, save_tensors

PROPER = "P"  # beside WordNet's parts of speech: n, v, a, r
# Each ending, what it replaces, and the parts of speech that take it.
ENDINGS = [
    *(("s", "", "nv"), ("es", "", "nv"), ("ies", "y", "nv"), ("men", "man", "n")),
    *(("ed", "", "v"), ("ed", "e", "v"), ("ied", "y", "v"), ("ing", "", "v"), ("ing", "e", "v")),
    *(("er", "", "a"), ("er", "e", "a"), ("est", "", "a"), ("est", "e", "a")),
]
_BY_LAST_LETTER = {
    last: [(ending, replaced, set(parts)) for ending, replaced, parts in ENDINGS if ending[-1] == last]
    for last in {ending[-1] for ending, _, _ in ENDINGS}
}
UNKNOWN = "|||"  # the line of a word that WordNet lacks
NEGATIVE_PREFIXES = ("un", "in", "im", "il", "ir", "non", "dis")
# WordNet has no prepositions or pronouns, and lists only the most direct opposite of a word.
MORE_OPPOSITES = (
    "from/to into/out in/out inside/outside on/off above/below over/under before/after for/against up/down "
    "toward/away towards/away behind/front he/she him/her his/her all/none more/less more/fewer most/least "
    "yes/no always/sometimes always/rarely often/rarely accept/decline approve/reject approve/deny "
    "allow/deny allow/block rise/drop increase/fall increase/reduce raise/cut grow/shrink safe/unsafe "
    "like/hate love/dislike start/end start/finish open/shut lend/borrow send/receive arrive/depart "
    "stop/keep stop/continue"
)


class Entry(NamedTuple):
    parts: str  # of speech; empty for a word that WordNet lacks
    lemmas: frozenset[str]  # the word itself among them
    synsets: frozenset[str]
    opposites: frozenset[str]  # lemmas


@dataclass(frozen=True)
class Dictionary:
    lines: dict[str, str]  # "parts|irregular lemmas|synsets|opposites", so that 90,000 of them load quickly

    @classmethod
    def of(cls, wordnet: Iterable[Mapping[str, Any]]) -> "Dictionary":
        """From the entry files of Open English WordNet."""
        parts, lemmas, members, opposites = (defaultdict[str, set[str]](set) for _ in range(4))
        for spelling, uses in (item for file in wordnet for item in file.items()):
            if not spelling.replace(".", "").isalpha():
                continue
            word = spelling.replace(".", "").lower()
            for part, use in uses.items():
                parts[word].add(part[0].replace("s", "a") if spelling.islower() else PROPER)
                for form in filter(str.isalpha, use.get("form", [])):
                    lemmas[form.lower()].add(word)
                for sense in use["sense"]:
                    members[sense["synset"]].add(word)
                    opposites[word].update(other.partition("%")[0] for other in sense.get("antonym", []))
        for word, other in (pair.split("/") for pair in MORE_OPPOSITES.split()):
            opposites[word].add(other)
        synsets = defaultdict[str, set[str]](set)
        for number, words in enumerate(own for _, own in sorted(members.items()) if len(own) > 1):
            for word in words:
                synsets[word].add(f"{number:x}")
        for word, own in list(parts.items()):
            for prefix in filter(word.startswith, NEGATIVE_PREFIXES):
                base = word.removeprefix(prefix)
                shared = own & parts.get(base, set()) & set("avr" if prefix in ("un", "dis") else "a")
                if len(base) > 3 and shared and not synsets[word] & synsets[base]:
                    opposites[word].add(base)
        for word, other in [(word, other) for word, own in opposites.items() for other in own]:
            opposites[other].add(word)
        columns = (parts, lemmas, synsets, opposites)
        return cls(
            {
                word: "|".join(" ".join(sorted(column.get(word, ()))) for column in columns)
                for word in sorted(filter(str.isalpha, {*parts, *lemmas, *opposites}))
            }
        )

    def entry(self, word: str) -> Entry:
        parts, irregular, synsets, opposites = self.lines.get(word, UNKNOWN).split("|")
        lemmas = {word, *irregular.split()}
        for ending, replaced, allowed in _BY_LAST_LETTER.get(word[-1:], ()):
            if word.endswith(ending) and len(lemma := word.removesuffix(ending) + replaced) > 1:
                known = self.lines.get(lemma, UNKNOWN).partition("|")[0]
                if not allowed.isdisjoint(known):
                    lemmas.add(lemma)
        for lemma in lemmas - {word}:
            own_parts, _, own_synsets, own_opposites = self.lines.get(lemma, UNKNOWN).split("|")
            parts += f" {own_parts}"
            synsets += f" {own_synsets}"
            opposites += f" {own_opposites}"
        return Entry(
            "".join(sorted(set(parts.split()))),
            frozenset(lemmas),
            frozenset(synsets.split()),
            frozenset(opposites.split()) - lemmas,
        )

    def save(self, path: Path) -> None:
        save_tensors(path, {"lines": packed_json(self.lines)})

    @classmethod
    def load(cls, path: Path) -> "Dictionary":
        return cls(json.loads(unpacked_text(load_tensors(path)[0]["lines"])))
