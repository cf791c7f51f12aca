"""The source files that a stage script imports, directly or not."""

import ast
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# They check params and report errors; neither can change what a stage writes.
HARNESS = {"dlstm.config", "dlstm.stage"}


def imported_modules(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def source_closure(script):
    found, queue = set(), [ROOT / script]
    while queue:
        for module in set(imported_modules(queue.pop())) - HARNESS:
            file = f"src/{module.replace('.', '/')}.py"
            if file not in found and (ROOT / file).is_file():
                found.add(file)
                queue.append(ROOT / file)
    return found
