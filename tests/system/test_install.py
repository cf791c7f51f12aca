"""`dlstm download`, and what the two packages ask for. `.ci/installs` installs them."""

import functools
import hashlib
import json
import shutil
import sysconfig
import tomllib
import venv
from pathlib import Path

import pytest
from toy import ENVIRONMENT, ROOT, Project
from wheels import served, write_wheel

from dlstm.cli.download import download
from dlstm.support.errors import DlstmError
from dlstm.text import install


@pytest.mark.parametrize("place", ["", "lib/python3.11/site-packages/"])
def test_the_model_is_taken_from_wherever_conda_puts_it(tmp_path, place):
    tool = tmp_path / "conda"
    tool.write_text(
        f'#!/bin/sh\nmkdir -p "$3/{place}en_core_web_lg/data" "$3/{place}en_core_web_lg-3.8.0.dist-info"\n'
    )
    tool.chmod(0o755)
    assert install.install_from_conda_forge(str(tool), tmp_path / "site")
    assert (tmp_path / "site/en_core_web_lg/data").is_dir()
    assert not install.install_from_conda_forge("false", tmp_path / "site")


def test_without_conda_the_model_is_installed_or_the_advice_works(tmp_path):
    venv.create(tmp_path / "environment")
    python = tmp_path / "environment/bin/python"
    (site_packages,) = tmp_path.glob("environment/lib/*/site-packages")
    for package in Path(sysconfig.get_path("purelib")).iterdir():
        if not package.name.startswith("en_core") and package.suffix != ".pth":
            (site_packages / package.name).symlink_to(package)
    without_conda = Project(tmp_path, {**ENVIRONMENT, "PATH": "", "PYTHONPATH": str(ROOT / "src")})
    wheel = write_wheel(tmp_path / "releases/en_core_web_lg-3.8.0", "en_core_web_lg", "3.8.0")
    (tmp_path / "download.py").write_text(
        "import sys, spacy, dlstm.text.install as install\n"
        "spacy.about.__download_url__ = sys.argv[1]\n"
        "install.install_spacy_model()\n"
    )
    version = f"{python} -c print(__import__('en_core_web_lg').VERSION)"
    with served(tmp_path) as url:
        refusal = without_conda.run(f"{python} download.py {url}/absent", succeeds=False)
        without_conda.run(f"{python} download.py {url}/releases")
    assert without_conda.run(version) == "3.8.0\n"

    shutil.rmtree(site_packages / "en_core_web_lg")
    without_conda.run(refusal.rpartition("unpack it with: ")[2].replace("FILE", str(wheel)))
    assert without_conda.run(version) == "3.8.0\n"


@pytest.fixture
def workflow(tmp_path, monkeypatch):
    (tmp_path / "workflow").mkdir()
    for name in ("params.yaml", "workflow/launch"):
        shutil.copy(ROOT / name, tmp_path / name)
    monkeypatch.chdir(tmp_path)
    return Project(tmp_path)


def test_download_fetches_what_the_params_name(workflow, monkeypatch):
    fetched = []
    monkeypatch.setattr(install, "install_spacy_model", fetched.append)
    monkeypatch.setattr(install, "vector_file", lambda settings: fetched.append(settings.name))
    workflow.edit("spacy_model: .*", "spacy_model: en_core_web_sm")
    workflow.edit("^  name: en_core_web_lg", "  name: en_core_web_md")
    workflow.edit("^  joint_vectors:.*(\n    .*)*", "  joint_vectors: {source: gensim, name: glove}")
    download()
    assert sorted(fetched) == ["en_core_web_lg", "en_core_web_md", "en_core_web_sm", "glove"]

    fetched.clear()
    shutil.rmtree("workflow")  # now it is another project's params.yaml
    download()
    assert fetched == ["en_core_web_lg"]


def test_a_spacy_model_in_a_folder_is_not_downloaded(workflow):
    workflow.edit("spacy_model: .*", "spacy_model: parsers/mine")
    with pytest.raises(DlstmError, match=r"parsers/mine in params\.yaml is neither"):
        download()
    Path("parsers/mine").mkdir(parents=True)
    Path("parsers/mine/meta.json").touch()
    download()


def test_stanza_s_models_are_of_the_package_and_in_the_folder_that_the_params_name(workflow, monkeypatch):
    import stanza

    processors, site = ["tokenize", "pos", "lemma", "depparse"], workflow.folder / "site"
    index = {processor: {"ewt": {"md5": hashlib.md5(b"").hexdigest()}} for processor in processors}
    for processor in processors:
        (site / processor).mkdir(parents=True)
        (site / processor / "ewt.pt").touch()
    (site / "resources_1.json").write_text(json.dumps({"en": {**index, "packages": {}}}))
    monkeypatch.setenv("HOME", str(workflow.folder))
    workflow.edit("stanza_dir: .*", "stanza_dir: ~/parsers")
    with served(site) as url:
        mirror = {"resources_url": url, "resources_version": "1", "model_url": url + "/{filename}"}
        monkeypatch.setattr(stanza, "download", functools.partial(stanza.download, **mirror))
        workflow.edit("stanza_package: .*", "stanza_package: ewt")
        download(stanza=True)
        assert {path.parent.name for path in Path("parsers/en").glob("*/ewt.pt")} == set(processors)

        workflow.edit("stanza_package: .*", "stanza_package: misspelt")
        with pytest.raises(DlstmError, match="'misspelt' has no model for"):
            download(stanza=True)


def test_lite_asks_for_the_same_versions_as_the_full_package():
    full, lite = (
        set(tomllib.loads((ROOT / folder / "pyproject.toml").read_text())["project"]["dependencies"])
        for folder in (".", "lite")
    )
    assert lite < full
