"""`dlstm explain`."""

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from rich.console import Console

import dlstm
from dlstm.commands.console import (
    count_checked,
    in_blocks,
    opened,
    output_format,
    print_table,
    printable,
    warn_unknown,
)
from dlstm.common.errors import DlstmError
from dlstm.corpora.limits import check_explainable
from dlstm.corpora.tabular.pair_file import open_pairs
from dlstm.corpora.tabular.sheet import Layout
from dlstm.report.explanation import MEANINGS, Explanation, page

BLOCK = 64
FORMATS = (".wa", ".json", ".jsonl", ".html")


@dataclass(frozen=True)
class Destinations:
    output: Path | None
    html: Path | None
    as_json: bool

    @property
    def suffix(self) -> str:
        return output_format(
            self.output, ".jsonl" if self.as_json else ".wa" if self.output else "terminal", FORMATS
        )


def explain_pair(
    first: str, second: str, chunked: bool, model_folder: Path | None, device: str, to: Destinations
) -> None:
    suffix = to.suffix
    explanation = dlstm.load(model_folder, device).explain(first, second, chunked)
    _deliver([explanation], ".jsonl" if suffix == ".json" else suffix, to)  # one object, not a list of one


def explain_file(
    path: Path, layout: Layout, chunked: bool, model_folder: Path | None, device: str, to: Destinations
) -> None:
    suffix = to.suffix
    with open_pairs(path, layout) as file:
        total = count_checked(file, check_bracketed if chunked else check_explainable)
        model = dlstm.load(model_folder, device)

        def explanations() -> Iterator[Explanation]:
            for block in in_blocks(enumerate(file.rows(), 1), BLOCK, total, "Explaining"):
                results = model._explain([file.sentences(row) for _, row in block], chunked)
                for (number, row), (explanation, unknown) in zip(block, results, strict=True):
                    warn_unknown(file.sheet.where(row.line), unknown)
                    yield replace(explanation, pair=replace(explanation.pair, id=str(number)))

        _deliver(explanations(), suffix, to)


def check_bracketed(sentence: str, where: str) -> None:
    check_explainable(sentence, where)
    if sentence and "[" not in sentence:
        raise DlstmError(
            f"{where}: --chunked needs chunks in brackets, like `[ A cat ] [ sits ]`. Leave it out for plain sentences."
        )


def _deliver(explanations: Iterable[Explanation], suffix: str, to: Destinations) -> None:
    with ExitStack() as outputs:  # neither file is replaced unless both could be written
        stream = outputs.enter_context(opened(to.output))
        if to.html:
            explanations = list(explanations)
            outputs.enter_context(opened(to.html)).write(page(explanations).encode())
        if suffix == ".html":
            stream.write(page(explanations).encode())
        elif suffix == ".json":
            stream.write(
                json.dumps([each.to_dict() for each in explanations], ensure_ascii=False).encode() + b"\n"
            )
        else:
            for each in explanations:
                if suffix == "terminal":
                    _print(each)
                else:
                    stream.write(
                        (
                            each.to_wa()
                            if suffix == ".wa"
                            else json.dumps(each.to_dict(), ensure_ascii=False) + "\n"
                        ).encode()
                    )


def _print(explanation: Explanation) -> None:
    console = Console()
    if explanation.pair.id != "1":
        console.print()
    for number, (sentence, roles) in enumerate(
        zip(explanation.sentences, explanation.roles.values(), strict=True), 1
    ):
        console.print(printable(f"{number}. {sentence}"), style="bold")
        marked = "; ".join(f"{role}: {', '.join(words)}" for role, words in roles.items() if words)
        console.print(printable(f"   {marked or 'no subject or object'}"))
    console.print()
    print_table(
        ["First", "Second", "Relation", "Score"],
        (
            [
                link["first"],
                link["second"],
                f"{link['relation']} ({MEANINGS[link['relation']]})",
                str(link["score"] or ""),
            ]
            for link in explanation.alignments
        ),
    )
    if explanation.relatedness is not None:
        console.print()
        console.print(
            printable(
                f"relatedness {explanation.relatedness:.2f}"
                + (f", {explanation.entailment}" if explanation.entailment else "")
            )
        )
