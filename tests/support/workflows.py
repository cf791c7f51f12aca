"""Changes that a user makes to a workflow folder, none of which needs to know the text of our files."""

import ast
import contextlib
import inspect
import re
import shutil
from pathlib import Path

from toy import ROOT

import dlstm
from dlstm.lab import paths
from dlstm.lab.folders import creation
from dlstm.lab.folders.template import as_yaml, read_yaml
from dlstm.lab.keys.writing import Keys
from dlstm.lab.params import Params, load_params


def source_of(thing):
    """Where a workflow folder has the file of this module, class or function."""
    return "src" / Path(inspect.getfile(thing)).relative_to(Path(dlstm.__file__).parents[1])


def append(file, text):
    with file.open("a") as stream:
        print(text, file=stream)


@contextlib.contextmanager
def edited_yaml(file):
    yield (content := read_yaml(file))
    file.write_bytes(as_yaml(content))


def set_params(folder, values):
    """By dotted key."""
    with edited_yaml(folder / "params.yaml") as params:
        for key, value in values.items():
            *sections, name = key.split(".")
            section = params
            for above in sections:
                section = section[above]
            section[name] = value


def add_the_docs_stage(folder):
    """`lengths`, as docs/extending.md teaches it."""
    text = (ROOT / "docs/extending.md").read_text()
    (script,) = re.findall("```python\n(.*?)```", text, re.S)
    append(folder / paths.SCRIPTS / "siamese/lengths.py", script)
    append(folder / source_of(paths), re.search("`(LENGTHS = .*?)`", text)[1])
    append(folder / "dvc.yaml", re.search("```yaml\n(.*?)```", text, re.S)[1])
    append(folder / "params.yaml", "long_sentence: 5")
    schema = folder / source_of(Params)
    lines = schema.read_text().splitlines()
    (params,) = (node for node in ast.parse(schema.read_text()).body if getattr(node, "name", "") == "Params")
    lines.insert(params.end_lineno, "    " + re.search("`(long_sentence: .*?)`", text)[1])
    schema.write_text("\n".join(lines) + "\n")


def with_every_script(folder):
    creation.create(folder, {})
    shutil.copytree(ROOT / paths.SCRIPTS, folder / paths.SCRIPTS, dirs_exist_ok=True)
    return folder


def keys_of(folder):
    """Written anew, by the name of their script."""
    with contextlib.chdir(folder):
        Keys(load_params()).write()
        files = paths.KEYS.rglob("*.txt")
        return {str(file.relative_to(paths.KEYS).with_suffix("")): file.read_text() for file in files}
