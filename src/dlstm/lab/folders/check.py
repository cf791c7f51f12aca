"""Check that a workflow folder can start: `python -m dlstm.lab.folders.check [USER'S FILE...]`."""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

from dlstm.lab import paths
from dlstm.lab.params import load_params
from dlstm.lab.scheduler.dvc_project import stage_problems
from dlstm.support.errors import DlstmError
from dlstm.support.messages import as_a_program


def import_problems(file: Path) -> Iterator[str]:
    """Only its imports from dlstm are run, since the rest of it may do work."""
    package = ".".join(file.parts[1:-1]) if file.is_relative_to(paths.SOURCE) else None
    try:
        tree = ast.parse(file.read_bytes(), file)
    except SyntaxError as error:
        raise DlstmError(f"{file}, line {error.lineno}: {error.msg}.") from error
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            if (line := ast.unparse(node)).split()[1].partition(".")[0] not in ("dlstm", ""):
                continue
            try:
                exec(line, {"__package__": package})
            except ImportError as error:
                yield f"{file}, line {node.lineno}: {error}"


if __name__ == "__main__":
    with as_a_program():
        load_params()
        problems = [problem for file in sys.argv[1:] for problem in import_problems(Path(file))]
        if problems := problems + stage_problems():
            raise DlstmError("\n".join(problems))
