"""Interpretable STS: the .wa format, and the task's releases."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from dlstm.support.errors import DlstmError
from dlstm.text.chunked import Chunk, ChunkedPair, Link, chunks_from_starts, split_brackets
from dlstm.text.decoding import read_lines

MAIN_TAGS = ("EQUI", "OPPO", "SPE1", "SPE2", "SIMI", "REL", "NOALI", "ALIC")
EXTRA_TAGS = ("FACT", "POL")
OPENING = re.compile(r'<sentence\s+id="([^"]*)"')

STEMS = {"2015": {"train": "gs", "test": "gs"}, "2016": {"train": "input", "test": "testinput"}}


def read_wa(path: Path, needs_sentences: bool = True) -> list[ChunkedPair]:
    """Pairs with their links, and no chunks. A system's file need not repeat the sentences."""
    pairs: list[ChunkedPair] = []
    openings: list[int] = []
    for number, line in enumerate(read_lines(path), 1):
        line = line.lstrip()
        if pairs and line.startswith("//") and not pairs[-1].tokens[1]:
            first, second = pairs[-1].tokens
            # Split at each single space, as the official scorer does: indices count that way.
            (second if first else first).extend(line[2:].removeprefix(" ").rstrip().split(" "))
        elif opening := OPENING.match(line):
            pairs.append(ChunkedPair(opening[1], ([], []), ([], []), []))
            openings.append(number)
        elif "<==>" in line and not re.fullmatch(r"\d+ \S+ :\s*", line):  # that is a token's own line
            try:
                if not pairs:
                    raise ValueError('an alignment comes before the first <sentence id="…"> line')
                pairs[-1].links.append(_parse_link(line))
            except ValueError as error:
                raise DlstmError(f"{path}, line {number}: {error}.") from error
    if not any(pair.links for pair in pairs):
        raise DlstmError(
            f"{path} has no alignment line, such as `1 2 <==> 1 // EQUI // 5 //`. Is it a .wa file?"
        )
    for pair, number in zip(pairs, openings, strict=True):
        if needs_sentences and not pair.tokens[1]:
            raise DlstmError(
                f"{path}, line {number}: the pair's two sentences must follow, each after `// `."
            )
    return pairs


def _parse_link(line: str) -> Link:
    fields = [field.strip() for field in line.split("//")]
    if len(fields) < 3 or fields[0].count("<==>") != 1:
        raise ValueError("expected `indices <==> indices // label // score // comment`")
    first, second = map(_parse_side, fields[0].split("<==>"))
    tags = fields[1].split("_")
    if unknown := [tag for tag in tags if tag not in MAIN_TAGS + EXTRA_TAGS]:
        raise ValueError(f"unknown tag {unknown[0]!r}; the tags are {', '.join(MAIN_TAGS + EXTRA_TAGS)}")
    if len(tags) > 3 or sum(tag in MAIN_TAGS for tag in tags) != 1:
        raise ValueError(
            f"the label {fields[1]} must have exactly one of {', '.join(MAIN_TAGS)}, and at most 3 tags"
        )
    if fields[2] == "NIL":
        if not {"NOALI", "ALIC"} & set(tags):
            raise ValueError(
                f"the score NIL goes with NOALI or ALIC only; give {fields[1]} a number from 0 to 5"
            )
        return Link(first, second, fields[1], None)
    if not re.fullmatch(r"\+?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", fields[2]) or float(fields[2]) > 5:
        raise ValueError(f"the score {fields[2]!r} is neither a number from 0 to 5 nor NIL")
    return Link(first, second, fields[1], float(fields[2]))


def _parse_side(text: str) -> Chunk:
    indices = text.split()
    if not indices or not all(re.fullmatch("[0-9]+", index) for index in indices):
        raise ValueError(f"each side of <==> must be token numbers, or 0 for none; got {text.strip()!r}")
    return () if int(indices[0]) == 0 else tuple(int(index) - 1 for index in indices)


def format_wa(pairs: Iterable[ChunkedPair]) -> str:
    lines = []
    for pair in pairs:
        # The official scripts take any line with `<==>` for an alignment, so no token may hold it.
        sides = [[token.replace("<==>", "<=>") for token in tokens] for tokens in pair.tokens]
        lines += [f'<sentence id="{pair.id}" status="">', *(f"// {' '.join(tokens)}" for tokens in sides)]
        for element, tokens in zip(("source", "translation"), sides, strict=True):
            lines += [
                f"<{element}>",
                *(f"{number} {token} : " for number, token in enumerate(tokens, 1)),
                f"</{element}>",
            ]
        lines.append("<alignment>")
        for link in pair.links:
            indices = " <==> ".join(" ".join(str(index + 1) for index in side) or "0" for side in link.sides)
            score = "NIL" if link.score is None else f"{link.score:g}"
            comment = " <==> ".join(" ".join(words) or "-not aligned-" for words in pair.words(link))
            lines.append(f"{indices} // {link.label} // {score} // {comment} ")
        lines += ["</alignment>", "</sentence>", "", ""]
    return "".join(f"{line}\n" for line in lines)


def file_stem(dataset: str, split: str) -> str:
    """The common start of a split's files in the mirror. `dataset` is like 2016-images."""
    year, _, name = dataset.partition("-")
    return f"ists/{year}/{split}/STSint.{STEMS[year][split]}.{name}."


def read_ists(root: Path, dataset: str, split: str) -> list[ChunkedPair]:
    """Pairs with gold chunks and gold links."""
    stem = file_stem(dataset, split)
    pairs = read_wa(root / f"{stem}wa")
    if dataset.startswith("2015"):  # no chunk files, but each side of a link is one chunk
        return list(map(with_linked_chunks, pairs))
    first, second = (_chunks_of_side(root / f"{stem}sent{side + 1}", pairs, side) for side in (0, 1))
    return [replace(pair, chunks=(one, two)) for pair, one, two in zip(pairs, first, second, strict=True)]


def with_linked_chunks(pair: ChunkedPair) -> ChunkedPair:
    return replace(pair, chunks=(_linked_chunks(pair, 0), _linked_chunks(pair, 1)))


def _linked_chunks(pair: ChunkedPair, side: int) -> list[Chunk]:
    starts = {min(link.sides[side]) for link in pair.links if link.sides[side]}
    return chunks_from_starts([index in starts for index in range(len(pair.tokens[side]))])


def _chunks_of_side(stem: Path, pairs: list[ChunkedPair], side: int) -> list[list[Chunk]]:
    """The chunk file's chunks, once it and the sentence file are seen to fit the .wa file."""
    for path in (Path(f"{stem}.txt"), Path(f"{stem}.chunk.txt")):
        lines = [
            (number, *split_brackets(line)) for number, line in enumerate(read_lines(path), 1) if line.strip()
        ]
        if len(lines) != len(pairs):
            raise DlstmError(
                f"{path} has {len(lines)} sentences, and its .wa file {len(pairs)} pairs; they must match."
            )
        for (number, tokens, _), pair in zip(lines, pairs, strict=True):
            if len(tokens) != len(pair.tokens[side]):
                raise DlstmError(
                    f"{path}, line {number}: {len(tokens)} tokens, where pair {pair.id} of the .wa "
                    f"file has {len(pair.tokens[side])}."
                )
    return [chunks for _, _, chunks in lines]
