"""The code that a script can run, found without running it, and hashed without its wording."""

import ast
import functools
import hashlib
import importlib.util
import os
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from dlstm.lab.keys.places import contents, named_by
from dlstm.support.errors import DlstmError

ENCODERS = "dlstm.siamese.encoders"
PARAMS_MODULE, PARAMS_CLASS = "dlstm.lab.params", "Params"
# Of these lists of names, only those that a stage uses count. In any other module, all constants do.
CATALOGUES = ("dlstm", PARAMS_MODULE, "dlstm.lab.paths", "dlstm.text.english")
SETTINGS_MODULE = ".settings"  # the sections of the params that a folder reads; a catalogue too
LOG_METHODS = ("debug", "info", "warning", "error", "exception", "critical")
IMPORTERS = ("import_module", "__import__")
REFLECTION = ("globals", "eval", "exec")  # they reach any name of their module
WRITING = re.compile(
    rb"""\b(write\w*|save\w*|dump|touch|to_csv|FileHandler)\(|[,(=] ?["'][wax]b?["']\s*[,)]"""
)
INPUT_FOLDERS = ("src", "inputs", "vectors", "workflow")
SCRIPT = ""  # the name of the module that a closure starts from
WHOLE, NOTHING = "*", ""


class Reference(NamedTuple):
    module: str
    member: str  # a name in it, WHOLE, or NOTHING for an import alone


@dataclass(frozen=True)
class Closure:
    hashes: dict[str, str]  # for each module, of the part that can run
    libraries: set[str]  # by the names that they are imported under
    references: set[Reference] = field(compare=False)
    code: set[Path]  # the user's own packages and modules
    data: set[Path]  # the files and folders that the code names


class Source:
    """The modules under one folder, and any others that are not installed as copies.

    `ignored` modules and libraries never count. `idle` says what a module imports only in code that the
    present settings do not reach.
    """

    def __init__(self, folder: Path, ignored: Collection[str], idle: Mapping[str, Collection[str]]) -> None:
        self._ignored, self._idle = ignored, idle
        self._folder, self._locate = folder, functools.cache(_locate)
        self._read, self._file = functools.cache(_Module), functools.cache(self._find_file)

    def closure(self, script: Path, also: Iterable[str] = (), package: str = "") -> Closure:
        """Of all of the script, and of the modules in `also`. Its relative imports start from `package`."""
        main = self._read(script, SCRIPT, package)
        sections = {chain.partition(".")[0] for chain in params_read(main.tree)}
        reached: dict[_Module, set[_Statement]] = {}
        libraries, seen, roots = set(), set(), (self._folder, *main.roots)
        waiting = [Reference(name, WHOLE) for name in (SCRIPT, *also)]
        while waiting:
            if (reference := waiting.pop()) in seen:
                continue
            seen.add(reference)
            name, member = reference
            if name in self._ignored or (top := name.partition(".")[0]) in sys.stdlib_module_names:
                continue
            if name != SCRIPT and not self._locate(top, roots):
                if member != NOTHING:
                    libraries.add(top)
            elif file := script if name == SCRIPT else self._file(name, roots):
                module = main if name == SCRIPT else self._read(file, name)
                roots += tuple(root for root in module.roots if root not in roots)
                waiting += module.imported_for(member)
                for statement in module.statements_for(member, sections) - reached.setdefault(module, set()):
                    reached[module].add(statement)
                    waiting += (used for used in statement.references if not self._is_idle(name, used))
        hashes = {
            module.name or script.as_posix(): digest(
                [part.digest for part in sorted(parts, key=attrgetter("line"))]
            )
            for module, parts in reached.items()
            if parts or module.is_the_users
        }
        own = [module for module in reached if module.is_the_users]
        data = {place for parts in reached.values() for part in parts for place in part.places}
        return Closure(
            dict(sorted(hashes.items())),
            libraries - {*self._ignored},
            seen,
            {place for module in own if module.name for place in self._locate(module.top, roots)},
            data,
        )

    def _find_file(self, name: str, roots: tuple[Path, ...]) -> Path | None:
        """None for `package.attribute`, and for a package with no __init__.py."""
        top, *inner = name.split(".")
        stems = (place.with_suffix("").joinpath(*inner) for place in self._locate(top, roots))
        files = (file for stem in stems for file in (f"{stem}/__init__.py", f"{stem}.py"))
        return next(map(Path, filter(os.path.isfile, files)), None)

    def _is_idle(self, importer: str, used: Reference) -> bool:
        return any(f"{used.module}.".startswith(f"{name}.") for name in self._idle.get(importer, ()))


def _locate(top: str, roots: tuple[Path, ...]) -> list[Path]:
    """The file or the folders of a top-level name. There are none for a library, which counts by its version."""
    source, *added = (
        [place for place in (root / top, root / f"{top}.py") if place.exists()] for root in roots
    )
    if source and any(file.suffix == ".py" for place in source for file in contents(place)):
        return source
    if not (found := importlib.util.find_spec(top)):
        return [place for places in added for place in places]
    places = map(Path, found.submodule_search_locations or filter(None, [found.origin]))
    return [
        place
        for place in places
        if not place.parent.name.endswith("-packages") and not any(place.parent.glob("*.dist-info"))
    ]


def digest(content: object) -> str:
    return hashlib.sha256(ascii(content).encode()).hexdigest()[:16]


def params_read(tree: ast.AST) -> set[str]:
    """The dotted keys that follow `params.`, each as far as the script spells it out."""
    attributes = [node for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
    inner = {node.value for node in attributes}
    chains = (ast.unparse(node) for node in attributes if node not in inner)
    return {chain.removeprefix("params.") for chain in chains if chain.startswith("params.")}


class _Module:
    def __init__(self, file: Path, name: str, package: str = "") -> None:
        text = file.read_bytes()
        try:
            self.tree = ast.parse(text, file)
        except SyntaxError as error:
            raise DlstmError(f"{file}, line {error.lineno}: {error.msg}. Mend it and run again.") from error
        self.name, self.package = (
            name,
            package or (name if file.stem == "__init__" else name.rpartition(".")[0]),
        )
        self.top = name.partition(".")[0]
        self.is_the_users = self.top != "dlstm" or name.startswith(f"{ENCODERS}.")
        self.may_write = bool(WRITING.search(text))
        self.folders = [file.parent] if b"__file__" in text else []
        self.roots = _roots(file, self.tree) if b"sys.path" in text else []
        self.imports: dict[str, Reference] = {}  # by the name that each binds
        self.definitions: dict[str, list[_Statement]] = defaultdict(list)
        self._effects: set[_Statement] = set()  # what an import alone runs, beyond giving names
        self._constants: set[_Statement] = set()
        self._sections: dict[str, _Statement] = {}
        self._on_import = [Reference(name.rpartition(".")[0], NOTHING)] if "." in name else []
        mentions = Counter(re.findall(rb"\w+", text))
        for node in self.tree.body:
            match node:
                case ast.Import() | ast.ImportFrom():
                    for word, target in _imports([node], self.package):
                        self.imports[word] = target
                        is_for_effect = mentions[word.encode()] < 2
                        self._on_import += _through(target, WHOLE if is_for_effect else NOTHING)
                case ast.If(test=ast.Name(id="TYPE_CHECKING"), orelse=[]):
                    self.imports.update(_imports(node.body, self.package))
                case ast.If(test=ast.Compare(left=ast.Name(id="__name__"))) | ast.Expr(value=ast.Constant()):
                    pass
                case _:
                    self._add(node)

    def imported_for(self, member: str) -> list[Reference]:
        """What its import brings along, and where `member` comes from if the module only passes it on."""
        if member == NOTHING:
            return self._on_import
        passed_on = _through(self.imports[member], WHOLE) if member in self.imports else []
        return [Reference(self.name, NOTHING), *passed_on]

    def statements_for(self, member: str, sections: Collection[str]) -> set["_Statement"]:
        if member == NOTHING:
            return self._effects
        names = list(self.definitions) if member == WHOLE else [member]
        found = {statement for name in names for statement in self.definitions.get(name, ())}
        if member == PARAMS_CLASS:
            found |= {part for name, part in self._sections.items() if name in sections}
        is_catalogue = self.name in CATALOGUES or self.name.endswith(SETTINGS_MODULE)
        return found | self._constants if found and not is_catalogue else found

    def _add(self, node: ast.stmt) -> None:
        statement, names = _Statement(node, self), _defined_names(node)
        if isinstance(node, ast.ClassDef) and (self.name, node.name) == (PARAMS_MODULE, PARAMS_CLASS):
            fields = [part for part in node.body if isinstance(part, ast.AnnAssign)]
            self._sections = {_defined_names(part)[0]: _Statement(part, self) for part in fields}
            node.body = [part for part in node.body if part not in fields]  # its validators may supply values
        for name in names:
            self.definitions[name].append(statement)
        if not names or any(map(self._may_register, getattr(node, "decorator_list", ()))):
            self._effects.add(statement)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            self._constants.add(statement)

    def _may_register(self, decorator: ast.expr) -> bool:
        """As Numba's `overload` does, which puts a function to use that nothing names."""
        origin = self.imports.get(re.split(r"\W", ast.unparse(decorator))[0])
        return origin is None or origin.module.partition(".")[0] not in sys.stdlib_module_names


class _Statement:
    """One of a module's top-level statements."""

    def __init__(self, node: ast.stmt, module: _Module) -> None:
        self.line, self._node, self._module = node.lineno, node, module

    @functools.cached_property
    def digest(self) -> str:
        origins = sorted(
            {(word, *origin) for word, _ in self._uses if (origin := self._module.imports.get(word))}
        )
        return digest([ast.dump(self._nodes[0]), origins])

    @functools.cached_property
    def references(self) -> set[Reference]:
        module, inner = self._module, list(_imports(self._nodes, self._module.package))
        found = {reference for _, target in inner for reference in _through(target, WHOLE)}
        found.update(_imported_by_calls(self._nodes, module.package))
        for word, attribute in self._uses:
            if word in REFLECTION:
                found.add(Reference(module.name, WHOLE))
            if module.definitions.get(word, [self]) != [self]:
                found.add(Reference(module.name, word))
            if word in module.imports:
                found.update(_through(module.imports[word], attribute))
        return found

    @functools.cached_property
    def places(self) -> set[Path]:
        """The files and folders that it names, and so may read."""
        module = self._module
        named = (
            named_by(_texts(self._nodes), module.folders) if module.is_the_users or module.folders else set()
        )
        if (
            not module.is_the_users
        ):  # the stages declare the folders and the workflow's files that dlstm reads
            return {place for place in named if place.is_file() and place.parent in module.folders}
        # A module that writes files may name its outputs too.
        return {place for place in named if not module.may_write or place.parts[0] in INPUT_FOLDERS}

    @functools.cached_property
    def _nodes(self) -> list[ast.AST]:
        """Itself first. A script's annotations stay, since they convert its arguments."""
        return list(_without_wording(self._node, keeps_annotations=self._module.name == SCRIPT))

    @functools.cached_property
    def _uses(self) -> set[tuple[str, str]]:
        """Each name, with the attribute that is taken of it, or WHOLE."""
        attributes = {node.value: node.attr for node in self._nodes if isinstance(node, ast.Attribute)}
        return {(node.id, attributes.get(node, WHOLE)) for node in self._nodes if isinstance(node, ast.Name)}


def _through(target: Reference, attribute: str) -> list[Reference]:
    """What using an imported name may refer to. In `from a import b`, b is a member of a or a module."""
    if target.member in (NOTHING, WHOLE):
        return [Reference(target.module, target.member or attribute)]
    member = NOTHING if attribute == NOTHING else target.member
    return [Reference(target.module, member), Reference(f"{target.module}.{target.member}", attribute)]


def _defined_names(node: ast.stmt) -> list[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.AnnAssign(target=ast.Name(id=name)):
            return [name]
        case ast.Assign(targets=targets):
            parts = [part for target in targets for part in getattr(target, "elts", [target])]
            names = [part.id for part in parts if isinstance(part, ast.Name)]
            return names if len(names) == len(parts) else []  # `table[key] = …` changes something else
    return []


def _imports(nodes: Iterable[ast.AST], package: str) -> Iterator[tuple[str, Reference]]:
    """The name that each import binds, and its origin."""
    for node in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                # `import a.b` binds a, under which any member of a.b may be used.
                is_nested = "." in alias.name and not alias.asname
                yield alias.asname or alias.name, Reference(alias.name, WHOLE if is_nested else NOTHING)
        elif isinstance(node, ast.ImportFrom):
            parents = [package.rsplit(".", node.level - 1)[0]] if node.level else []
            module = ".".join(filter(None, [*parents, node.module]))
            yield from ((alias.asname or alias.name, Reference(module, alias.name)) for alias in node.names)


def _imported_by_calls(nodes: Iterable[ast.AST], package: str) -> Iterator[Reference]:
    for node in nodes:
        match node:
            case ast.Call(
                func=ast.Name(id=function) | ast.Attribute(attr=function),
                args=[ast.Constant(value=str(name)), *_],
            ) if function in IMPORTERS and (package or not name.startswith(".")):
                yield Reference(importlib.util.resolve_name(name, package), WHOLE)


def _texts(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """Each text that may be a path, also one that is put together as `"a" / "b"` or `join("a", "b")`."""
    for node in nodes:
        if isinstance(node, ast.Constant | ast.BinOp | ast.Call):
            parts = [part for part in ast.walk(node) if isinstance(part, ast.Constant)]
            parts.sort(key=attrgetter("lineno", "col_offset"))
            yield "/".join(part.value for part in parts if isinstance(part.value, str))


def _roots(file: Path, tree: ast.AST) -> list[Path]:
    """The folders that a module may put on sys.path: those above it, and those that it names from there."""
    above, texts = Path(os.path.relpath(file)).parents, sorted({"", *_texts(ast.walk(tree))})
    return [folder / text for text in texts for folder in above if os.path.isdir(folder / text)]  # noqa: PTH112


def _without_wording(top: ast.AST, keeps_annotations: bool) -> Iterator[ast.AST]:
    """Each node, once docstrings, functions' annotations, and the text of errors and log lines are taken out."""
    for node in (waiting := [top]):
        match node:
            case ast.FunctionDef() | ast.ClassDef():
                node.body = node.body[ast.get_docstring(node, clean=False) is not None :]
                if isinstance(node, ast.FunctionDef):
                    node.returns = None
            case ast.arg() if not keeps_annotations:
                node.annotation = None
            case ast.Raise(exc=ast.Call(func=ast.Name(id=name)) as call) if name.endswith("Error"):
                call.args = _code_in(call.args)
            case ast.Call(func=ast.Name(id="DlstmError")):
                node.args = _code_in(node.args)
            case ast.Call(func=ast.Attribute(value=ast.Name(id="log"), attr=method)) if method in LOG_METHODS:
                node.args = _code_in(node.args)
        waiting += ast.iter_child_nodes(node)
        yield node


def _code_in(message: Iterable[ast.expr]) -> list[ast.expr]:
    """The expressions that fill in a message. Computing one may have an effect."""
    code = []
    for part in message:
        match part:
            case ast.Constant(value=str()):
                pass
            case ast.JoinedStr():
                code += _code_in(part.values)
            case ast.FormattedValue():
                code += _code_in([part.value, *filter(None, [part.format_spec])])
            case ast.BinOp(op=ast.Add()):
                code += _code_in([part.left, part.right])
            case _:
                code.append(part)
    return code
