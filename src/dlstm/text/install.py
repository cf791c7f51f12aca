"""Install the default parser and vectors into the running Python."""

import importlib.util
import logging
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from dlstm.support.errors import DlstmError
from dlstm.support.files import atomic
from dlstm.support.params import DEFAULT_SPACY_MODEL as MODEL

VERSION = "3.8.0"
WHEEL = (
    f"https://github.com/explosion/spacy-models/releases/download/{MODEL}-{VERSION}/"
    f"{MODEL}-{VERSION}-py3-none-any.whl"
)

log = logging.getLogger(__name__)


def install_spacy_model() -> None:
    if importlib.util.find_spec(MODEL):
        log.info("%s is installed", MODEL)
        return
    for tool in ("micromamba", "mamba", "conda"):
        if shutil.which(tool):
            log.info("Installing %s from conda-forge with %s", MODEL, tool)
            if install_from_conda_forge(tool, Path(sysconfig.get_path("purelib"))):
                return
            log.warning("%s could not install it", tool)
    log.info("Installing %s from its makers' wheel", MODEL)
    if subprocess.run(
        [sys.executable, "-m", "pip", "install", "--no-deps", WHEEL], stdout=sys.stderr
    ).returncode:
        raise DlstmError(f"{MODEL} could not be installed. Download {WHEEL} and install that file with pip.")


def install_from_conda_forge(tool: str, site_packages: Path) -> bool:
    """Unpack the package in a scratch environment and take the model from there."""
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch, "model")
        packages = [f"spacy-model-{MODEL}={VERSION}"]
        if tool != "micromamba":
            packages.append("python")  # conda places a pure-Python package only beside a Python
        options = ["--yes", "--quiet", "--no-deps", "--override-channels", "--channel", "conda-forge"]
        if subprocess.run(
            [tool, "create", "--prefix", str(prefix), *options, *packages], stdout=sys.stderr
        ).returncode:
            return False
        record = next(prefix.rglob(f"{MODEL}-{VERSION}.dist-info"), None)
        if record is None:
            return False
        for folder in (record, record.with_name(MODEL)):  # the importable one last
            with atomic(site_packages / folder.name) as partial:
                shutil.copytree(folder, partial)
    return True


def install_stanza_models() -> None:
    import stanza

    try:
        stanza.download("en", processors="tokenize,pos,lemma,depparse")
    except (OSError, ValueError) as error:
        raise DlstmError(
            f"Stanza's English models could not be downloaded: {error}. Check the network."
        ) from error
