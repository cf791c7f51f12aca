"""Fetch parsers and vectors. spaCy's models go into the running Python."""

import importlib.util
import logging
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterable
from pathlib import Path

import spacy
from spacy.cli.download import download

from dlstm.support.errors import DlstmError
from dlstm.support.files import atomic
from dlstm.text.parsers import STANZA_PROCESSORS
from dlstm.text.settings import DEFAULT_SPACY_MODEL, ParserSettings, VectorSettings
from dlstm.text.vectors import vector_file

VERSION = "3.8.0"

log = logging.getLogger(__name__)


def install_resources(parser: ParserSettings, vectors: Iterable[VectorSettings], stanza: bool) -> None:
    """Stanza's models only on request: its downloader needs the network even when it has them."""
    models = [DEFAULT_SPACY_MODEL]  # the shipped models read with it, whatever the settings
    if parser.backend == "spacy":
        models.append(parser.spacy_model)
    for settings in dict.fromkeys(vectors):
        if settings.source == "spacy":
            models.append(settings.name)
        elif settings.source == "gensim":
            log.info("%s is in %s", settings.name, vector_file(settings))
    for model in dict.fromkeys(models):
        install_spacy_model(model)
    if stanza:
        install_stanza_models(parser.stanza_package, parser.stanza_dir)


def install_spacy_model(model: str = DEFAULT_SPACY_MODEL) -> None:
    if Path(model, "meta.json").is_file() or (model.isidentifier() and importlib.util.find_spec(model)):
        log.info("%s is installed", model)
        return
    if not model.isidentifier():
        raise DlstmError(
            f"{model} in params.yaml is neither a spaCy model's folder, with a meta.json, nor a model's "
            f"name, such as {DEFAULT_SPACY_MODEL}. Correct it."
        )
    site_packages = Path(sysconfig.get_path("purelib"))
    wheel = f"{spacy.about.__download_url__}/{model}-{VERSION}/{model}-{VERSION}-py3-none-any.whl"
    try:
        for tool in filter(shutil.which, ("micromamba", "mamba", "conda")):
            log.info("Installing %s from conda-forge with %s", model, tool)
            if install_from_conda_forge(tool, site_packages, model):
                return
            log.warning("%s could not install it", tool)
        log.info("Installing %s from its makers' wheel", model)
        # Without pip spaCy calls uv, which would choose a Python of its own.
        os.environ["UV_PYTHON"] = sys.executable
        download(f"{model}-{VERSION}", True, False, None, "--no-deps")
    except (OSError, subprocess.SubprocessError, SystemExit) as error:  # spaCy prints the reason, and exits
        raise DlstmError(
            f"{model} could not be installed ({error!r}).\nCheck its name, the network, and that pip or uv is "
            f"there. Or download {wheel} elsewhere and unpack it with: "
            f"{sys.executable} -m zipfile -e FILE {site_packages}"
        ) from error


def install_from_conda_forge(tool: str, site_packages: Path, model: str = DEFAULT_SPACY_MODEL) -> bool:
    """Unpack the package in a scratch environment and take the model from there."""
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch, "model")
        packages = [f"spacy-model-{model}={VERSION}"]
        if tool != "micromamba":
            packages.append("python")  # conda places a pure-Python package only beside a Python
        options = ["--yes", "--quiet", "--no-deps", "--override-channels", "--channel", "conda-forge"]
        failed = subprocess.run(
            [tool, "create", "--prefix", str(prefix), *options, *packages], stdout=sys.stderr
        ).returncode
        if failed or not (record := next(prefix.rglob(f"{model}-{VERSION}.dist-info"), None)):
            return False
        for folder in (record, record.with_name(model)):  # the importable one last
            with atomic(site_packages / folder.name) as partial:
                shutil.copytree(folder, partial)
        return True


def install_stanza_models(package: str = "default", folder: str | None = None) -> None:
    import stanza

    location = {"model_dir": str(Path(folder).expanduser())} if folder else {}
    try:
        fetched = stanza.download("en", package=package, processors=",".join(STANZA_PROCESSORS), **location)
    except (OSError, ValueError) as error:
        raise DlstmError(
            f"Stanza's English package {package!r} could not be downloaded: {error}. Check the network, "
            "and parse.stanza_package and parse.stanza_dir in params.yaml."
        ) from error
    if missing := [name for name in STANZA_PROCESSORS if name not in dict(fetched)]:  # Stanza only warns
        raise DlstmError(
            f"Stanza's English package {package!r} has no model for {', '.join(missing)}. Set "
            "parse.stanza_package in params.yaml to one that has, such as default."
        )
