"""Which statements count for a script, on a small package of its own."""

import pytest

from dlstm.lab.keys.source import CATALOGUES, PARAMS_CLASS, PARAMS_MODULE, Source

CATALOGUE = CATALOGUES[-1]
SCRIPT = f"""
from {PARAMS_MODULE} import {PARAMS_CLASS}
from {CATALOGUE} import USED
from shop import till
from shop.printer import show

def main(params: {PARAMS_CLASS}, count: int):
    show(till.total([USED] * count, params.prices))
"""
MODULES = {
    "shop.__init__": "",
    "shop.printer": "def show(text): print(text)",
    "shop.tax": "RATE = 0.2\ndef gross(net): return net * (1 + RATE)\ndef half(price): return price / 2",
    "shop.stock": "import pandas\ndef count(): return pandas.NA",
    "shop.till": '''
"""Sums."""
import numpy
from shop.tax import gross

def total(items: list, prices) -> float:
    """With tax."""
    if not items:
        raise ValueError("no items")
    log.info("adding up")
    if prices.by_card:
        import card_reader
    return gross(numpy.sum(items))
''',
    CATALOGUE: "USED = 1\nUNUSED = 2",
    PARAMS_MODULE: f"""
class Prices:
    by_card: bool = False
class Hours:
    opens: int = 9
class {PARAMS_CLASS}:
    prices: Prices
    hours: Hours
    def supply(raw): return raw or 'defaults'
""",
}


@pytest.fixture
def closure(tmp_path):
    """Of the script, once `old` is replaced by `new` in a module. Without `old`, `new` is appended."""

    def after(module="script", old="", new="", idle=None):
        for name, text in {**MODULES, "script": SCRIPT}.items():
            if name == module:
                assert old in text
                text = text.replace(old, new) if old else f"{text}\n{new}"
            file = tmp_path / ("" if name == "script" else "src") / f"{name.replace('.', '/')}.py"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        return Source(tmp_path / "src", ["shop.printer"], idle or {}).closure(tmp_path / "script.py")

    return after


@pytest.mark.parametrize(
    "edit",
    [
        ("shop.till", "", "# a comment"),
        ("shop.till", "Sums.", "Other words."),
        ("shop.till", "With tax.", "Other words."),
        ("shop.till", "no items", "other words"),
        ("shop.till", "adding up", "other words"),
        ("shop.till", "items: list, prices) -> float", "items: tuple, prices) -> int"),
        ("shop.till", "numpy.sum(items)", "numpy.sum(\n items,\n)"),
        ("shop.till", "", "def unused():\n    import torch"),
        ("shop.till", "", "import functools\n@functools.cache\ndef unused(): ..."),
        ("shop.tax", "price / 2", "price / 3"),
        ("shop.stock", "", "print()"),
        ("shop.printer", "print(text)", "print(text, text)"),
        (CATALOGUE, "UNUSED = 2", "UNUSED = 3"),
        (PARAMS_MODULE, "= 9", "= 8"),
        (PARAMS_MODULE, "hours: Hours", "hours: Hours\n    new: int = 1"),
    ],
    ids=str,
)
def test_an_edit_that_can_change_no_result_changes_nothing(closure, edit):
    assert closure(*edit) == closure()


@pytest.mark.parametrize(
    "edit",
    [
        ("shop.till", "numpy.sum", "numpy.max"),
        ("shop.till", "", "NEW = 1"),
        ("shop.till", "", "@vars\ndef registered(): ..."),
        ("shop.till", '"no items"', 'f"no {items.pop()}"'),
        ("shop.till", '"adding up"', '"adding up %s", items.pop()'),
        ("shop.tax", "1 + RATE", "1 - RATE"),
        ("shop.tax", "0.2", "0.3"),
        ("shop.__init__", "", "print()"),
        (CATALOGUE, "USED = 1", "USED = 3"),
        (PARAMS_MODULE, "= False", "= True"),
        (PARAMS_MODULE, "'defaults'", "'others'"),
    ],
    ids=str,
)
def test_an_edit_that_can_change_a_result_changes_the_hash_of_its_module_alone(closure, edit):
    changed = closure(*edit).hashes.items() - closure().hashes.items()
    assert [name for name, _ in changed] == [edit[0].removesuffix(".__init__")]


def test_a_scripts_annotations_count_since_they_convert_its_arguments(closure):
    assert closure("script", "count: int", "count: bool") != closure()


def test_only_the_libraries_in_use_count(closure):
    assert closure().libraries == {"numpy", "card_reader"}
    assert closure(idle={"shop.till": ["card_reader"]}).libraries == {"numpy"}


@pytest.mark.parametrize(
    "line",
    [
        "import shop.stock\nshop.stock.count",
        "import shop.stock",
        "from shop import stock\nstock.count",
        "from shop.stock import count as tally\ntally",
        "from . import stock\nvars(stock)",
        "from .stock import *",
        "import pandas",
        "import importlib\nimportlib.import_module('shop.stock')",
        "from importlib import import_module\nimport_module('.stock', __package__)",
        "__import__('pandas')",
        "def hidden():\n    import pandas\nglobals()['hidden']()",
        "def gross():\n    from .stock import count",
    ],
)
def test_every_form_of_import_is_followed(closure, line):
    assert "pandas" in closure("shop.tax", "", line).libraries
