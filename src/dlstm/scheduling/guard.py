"""Run a stage's script: `python -m dlstm.scheduling.guard SCRIPT [ARGUMENT...]`.

No script imports this module, so it is in no key. It may refuse a run, and must never change what one writes.
"""

import runpy
import sys

if __name__ == "__main__":
    del sys.argv[0]
    runpy.run_path(sys.argv[0], run_name="__main__")
