"""The released name of this command."""

import runpy

if __name__ == "__main__":
    runpy.run_module("dlstm.lab.workflow.verify", run_name="__main__")
