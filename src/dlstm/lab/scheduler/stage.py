"""Run a stage's script: `python -m dlstm.lab.scheduler.stage SCRIPT [ARGUMENT...]`.

No script imports this module, so it is in no key. It may refuse a run, and must never change what one writes.
"""

import importlib.util
import os
import sys
from contextlib import nullcontext
from pathlib import Path

from dlstm.lab.scheduler.dvc_lock import Claim, keep_lock
from dlstm.support.messages import as_a_program


def run_script(script: Path, words: list[str], claim: Claim | None) -> None:
    """Call its `main(params, *arguments)`, with the command line's words converted to the annotated types."""
    # Not before now: while these load, another command could take DVC's lock.
    from pydantic import TypeAdapter

    from dlstm.lab.keys.running import true_to_its_key
    from dlstm.lab.params import load_params
    from dlstm.lab.scheduler.guard import guarded
    from dlstm.lab.scheduler.ticket import refuse_other_params

    guard = guarded(claim) if claim else nullcontext(refuse_other_params)
    with guard as check_inputs, true_to_its_key(script):
        specification = importlib.util.spec_from_file_location("stage_script", script)
        assert specification and specification.loader
        module = sys.modules[specification.name] = importlib.util.module_from_spec(specification)
        specification.loader.exec_module(module)
        if main := getattr(module, "main", None):
            types = [kind for name, kind in main.__annotations__.items() if name not in ("params", "return")]
            arguments = [
                TypeAdapter(kind).validate_python(word) for kind, word in zip(types, words, strict=True)
            ]
            params = load_params()
            check_inputs()
            main(params, *arguments)


if __name__ == "__main__":
    del sys.argv[0]
    with as_a_program():
        address = os.environ.get("DVC_STAGE")
        run_script(Path(sys.argv[0]), sys.argv[1:], keep_lock(address) if address else None)
