"""Run a stage's script: `python -m dlstm.lab.scheduler.stage SCRIPT [ARGUMENT...]`.

No script imports this module, so it is in no key. It may refuse a run, and must never change what one writes.
"""

import importlib.util
import os
import sys
from contextlib import nullcontext
from pathlib import Path

from pydantic import TypeAdapter

from dlstm.lab.keys.writing import refuse_if_key_is_stale
from dlstm.lab.params import load_params
from dlstm.lab.scheduler.guard import guarded
from dlstm.support.messages import as_a_program


def run_script(script: Path, words: list[str]) -> None:
    """Call its `main(params, *arguments)`, with the command line's words converted to the annotated types."""
    specification = importlib.util.spec_from_file_location("stage_script", script)
    assert specification and specification.loader
    module = sys.modules[specification.name] = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    if main := getattr(module, "main", None):
        types = [kind for name, kind in main.__annotations__.items() if name not in ("params", "return")]
        arguments = [TypeAdapter(kind).validate_python(word) for kind, word in zip(types, words, strict=True)]
        main(params := load_params(), *arguments)
        refuse_if_key_is_stale(script, params)


if __name__ == "__main__":
    del sys.argv[0]
    with as_a_program(), guarded(os.environ["DVC_STAGE"]) if "DVC_STAGE" in os.environ else nullcontext():
        run_script(Path(sys.argv[0]), sys.argv[1:])
