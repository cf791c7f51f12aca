"""The code that a script runs, read without running it, and hashed without its wording."""

import ast
import functools
import hashlib
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from dlstm.support.errors import DlstmError

PARAMS_MODULE, PARAMS_CLASS = "dlstm.support.params", "Params"
# Nearly every stage imports these, and each uses a few of their names. Only those names count.
CATALOGUES = ("dlstm", PARAMS_MODULE, "dlstm.support.paths")
# These word a refusal or decide on one. They cannot change what a stage writes.
ONLY_CHECKS = ("dlstm.support.keys", "dlstm.support.param_errors")
LOG_METHODS = ("debug", "info", "warning", "error", "exception", "critical")
WHOLE = "*"


@dataclass(frozen=True)
class Closure:
    hashes: dict[str, str]  # of each module, and of each used name of a catalogue
    libraries: set[str]  # by the names that they are imported under


class Source:
    """The modules under one folder."""

    def __init__(self, folder: Path) -> None:
        self._files = {
            ".".join(file.relative_to(folder).with_suffix("").parts).removesuffix(".__init__"): file
            for file in sorted(folder.rglob("*.py"))
        }
        self._own = {name.partition(".")[0] for name in self._files}
        self._read = functools.cache(_Module)

    def closure(self, script: Path) -> Closure:
        main = self._read(script, "")
        sections = {chain.partition(".")[0] for chain in params_read(main.tree)}
        hashes, libraries = {script.as_posix(): main.digest}, set()
        waiting, seen = list(main.references), set()
        while waiting:
            if (reference := waiting.pop()) in seen:
                continue
            seen.add(reference)
            name, member = reference
            if (top := name.partition(".")[0]) not in self._own:
                libraries.add(top)
                continue
            if name not in self._files:  # `package.attribute`, or a folder without __init__.py
                continue
            module = self._read(self._files[name], name)
            waiting += [(name.rpartition(".")[0] or name, ""), (f"{name}.{member}", "")]
            if name in CATALOGUES:
                for label, nodes in module.definitions(member, sections).items():
                    hashes[f"{name}: {label}"] = _digest(nodes)
                    waiting += module.used_by(nodes)
            elif name not in ONLY_CHECKS:
                hashes[name] = module.digest
                waiting += module.references
        return Closure(dict(sorted(hashes.items())), libraries - sys.stdlib_module_names)


def params_read(tree: ast.AST) -> set[str]:
    """The dotted keys that follow `params.`, each as far as the script spells it out."""
    inner = {node.value for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    chains = (
        ast.unparse(node) for node in ast.walk(tree) if isinstance(node, ast.Attribute) and node not in inner
    )
    return {chain.removeprefix("params.") for chain in chains if chain.startswith("params.")}


class _Module:
    def __init__(self, file: Path, name: str) -> None:
        try:
            self.tree = _WithoutWording().visit(ast.parse(file.read_bytes(), file))
        except SyntaxError as error:
            raise DlstmError(f"{file}, line {error.lineno}: {error.msg}. Mend it and run again.") from error
        self._name, self.digest = name, _digest([self.tree])
        self._imports = list(
            _imports(self.tree, name if file.stem == "__init__" else name.rpartition(".")[0])
        )

    @functools.cached_property
    def references(self) -> set[tuple[str, str]]:
        """Each (module, member) that it imports, in a function too, or reaches through an import."""
        return {target for _, target in self._imports} | self.used_by([self.tree])

    def used_by(self, nodes: Iterable[ast.AST]) -> set[tuple[str, str]]:
        below = [node for top in nodes for node in ast.walk(top)]
        members = {node.value: node.attr for node in below if isinstance(node, ast.Attribute)}
        uses = {(node.id, members.get(node, WHOLE)) for node in below if isinstance(node, ast.Name)}
        found = {(self._name, word) for word, _ in uses if self._name in CATALOGUES}
        for word, (module, member) in self._imports:
            for attribute in (attribute for used, attribute in uses if used == word):
                found |= {(module, member), (f"{module}.{member}" if member else module, attribute)}
        return found

    def definitions(self, member: str, sections: set[str]) -> dict[str, list[ast.stmt]]:
        """What defines `member`, and every statement that does more than define or import."""
        found: dict[str, list[ast.stmt]] = {}
        for node in self.tree.body:
            label = _defined_name(node)
            if (self._name, label) == (PARAMS_MODULE, PARAMS_CLASS):  # its validator only refuses
                fields = (field for field in node.body if _defined_name(field) in sections)
                found |= {f"{label}.{_defined_name(field)}": [field] for field in fields}
            elif not isinstance(node, ast.Import | ast.ImportFrom) and (
                member in (label, WHOLE) or not label
            ):
                found.setdefault(label or "statements", []).append(node)
        return found


def _defined_name(node: ast.stmt) -> str | None:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return name
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
    return None


def _imports(tree: ast.AST, package: str) -> Iterator[tuple[str, tuple[str, str]]]:
    """The name that each import binds, and its module and member."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                # `import a.b` binds a, under which any member of a.b may be used.
                is_nested = "." in alias.name and not alias.asname
                yield alias.asname or alias.name, (alias.name, WHOLE if is_nested else "")
        elif isinstance(node, ast.ImportFrom):
            parents = [package.rsplit(".", node.level - 1)[0]] if node.level else []
            module = ".".join(filter(None, [*parents, node.module]))
            yield from ((alias.asname or alias.name, (module, alias.name)) for alias in node.names)


class _WithoutWording(ast.NodeTransformer):
    """Drops docstrings, imports for type checkers, and the text of errors and of log lines."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_If(self, node: ast.If) -> ast.AST | None:
        is_for_checkers = getattr(node.test, "id", "") == "TYPE_CHECKING" and not node.orelse
        return None if is_for_checkers else self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node.func:
            case ast.Name(id=name) if name.endswith("Error"):
                node.args = []
            case ast.Attribute(value=ast.Name(id="log"), attr=method) if method in LOG_METHODS:
                node.args = node.args[1:]  # the values stay: computing one may have an effect
        return self.generic_visit(node)


def _digest(nodes: Iterable[ast.AST]) -> str:
    def plain(value: object) -> object:
        """Without empty fields, unlike `ast.dump`, so that every version of Python agrees."""
        if isinstance(value, ast.AST):
            fields = {name: plain(field) for name, field in ast.iter_fields(value) if field not in (None, [])}
            return type(value).__name__, fields
        return list(map(plain, value)) if isinstance(value, list) else value

    return hashlib.sha256(ascii(plain(list(nodes))).encode()).hexdigest()[:16]
