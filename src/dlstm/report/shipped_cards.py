"""What the cards of the package's models say beyond that of any exported model."""

from dlstm.report.benchmark import Results, benchmark_table
from dlstm.report.html import render


def general_card(name: str, results: Results) -> str:
    return render(f"card-{name}.md", name=name, scores=_table(results)).rstrip() + "\n"


def when_not_to_use(results: Results) -> str:
    """A further section for `sick`."""
    return (
        f"\n## When not to use it\n\nOn text unlike its training data, use `general`.\n\n{_table(results)}\n"
    )


def _table(results: Results) -> str:
    return benchmark_table(results, {}).markdown().strip()
