import io
import json
import logging
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest
from filelock import FileLock
from hypothesis import settings
from programs import has_slurm, lacking
from toy import ENVIRONMENT, ROOT, SAMPLE, Project

# These go first, so that no worker ends alone with a long test.
LONGEST = {
    "test_dag",
    "test_experiments",
    "test_keys",
    "test_releases",
    "test_scheduling",
    "test_slurm",
    "test_workflow",
}

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.stem not in LONGEST)


@pytest.fixture(scope="session")
def mirror():
    folder = Path(os.environ.get("DLSTM_DATA_MIRROR") or ROOT.parent / "shared/data")
    if not (folder / "sick").is_dir():
        pytest.skip("needs the corpora: set DLSTM_DATA_MIRROR")
    return folder


@pytest.fixture(scope="session")
def parser():
    from dlstm.text.parsers import SpacyParser

    return SpacyParser("en_core_web_lg")


@pytest.fixture(scope="session")
def model():
    import dlstm

    return dlstm.load()


@pytest.fixture(scope="session")
def sick():
    import dlstm

    return dlstm.load("sick")


def downloaded(name):
    import dlstm

    try:
        return dlstm.load(name)
    except dlstm.DlstmError as error:
        if "download" not in str(error).lower():
            raise
        return lacking("needs its encoder from Hugging Face")


@pytest.fixture(scope="session")
def wordwise():
    return downloaded("wordwise")


@pytest.fixture
def multilingual():
    return downloaded("multilingual")


@pytest.fixture
def in_browser(tmp_path):
    """Open a page in headless Chromium, and return what a JavaScript expression gives there."""
    chromium = (
        shutil.which("chromium")
        or shutil.which("chromium-browser")
        or lacking("needs Chromium: apt-get install chromium")
    )

    def evaluate(page, expression):
        probe = (
            "<script>onload = () => document.body.replaceChildren('RESULT' + "
            f"encodeURIComponent(JSON.stringify({expression})))</script>"
        )
        (tmp_path / "probe.html").write_text(page.read_text() + probe)
        flags = (
            "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
            "--disable-component-update --disable-sync --dump-dom"
        )
        flags += " --no-sandbox" if os.geteuid() == 0 else ""
        command = [
            chromium,
            *flags.split(),
            f"--user-data-dir={tmp_path / 'profile'}",
            (tmp_path / "probe.html").as_uri(),
        ]
        dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
        return json.loads(unquote(re.search("RESULT([^<]*)</body>", dom)[1]))

    return evaluate


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """The words that run a command on the login host of workflow/three-node-slurm."""
    if not has_slurm():
        lacking("needs root and Slurm: apt-get install slurmctld slurmd slurm-client munge iproute2")
    stay = "import json, os, sys; print(json.dumps(dict(os.environ)), flush=True); sys.stdin.read()"
    command = [ROOT / "workflow/three-node-slurm", tmp_path_factory.getbasetemp(), sys.executable, "-c", stay]
    with subprocess.Popen(command, env=ENVIRONMENT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        inside = json.loads(process.stdout.readline())
        enter = f"nsenter --target {process.pid} --net --uts --mount --pid=/proc/{process.pid}/ns/pid_for_children"
        yield [
            *enter.split(),
            "env",
            "--chdir={folder}",
            *(f"{name}={inside[name]}" for name in ("PATH", "SLURM_CONF")),
        ]


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The sample workflow. The first worker that needs it runs it for all of them."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    project = Project(shared / "sample")
    with FileLock(shared / "sample.lock"):
        if not project.folder.exists():
            Project(shared).run("dlstm init sample --sample")
            project.run("snakemake --cores 2")
    assert (project.folder / "results/report.html").exists(), "the sample failed in an earlier test"
    return project


@pytest.fixture
def copy(sample, tmp_path):
    return Project(shutil.copytree(sample.folder, tmp_path / "copy", symlinks=True))


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    import torch

    from dlstm.pretrained.loading import save_encoder

    transformers = pytest.importorskip("transformers", reason="needs the extensions extra")
    words = sorted(set((SAMPLE / "relatedness/sick/SICK_train.txt").read_text().lower().split()))
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "##s", *words]
    tokenizer = transformers.BertTokenizerFast(vocab={word: index for index, word in enumerate(vocabulary)})
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=40,
        id2label=dict(enumerate(["entailment", "neutral", "contradiction"])),
    )
    folder = tmp_path_factory.mktemp("encoder") / "tiny"
    save_encoder(folder, tokenizer, transformers.BertForSequenceClassification(config))
    return folder


@pytest.fixture
def command(tmp_path, monkeypatch, capfd):
    """Runs `dlstm` in this process, where the parser is loaded already. Returns standard output and error."""
    from dlstm import cli

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    for name, value in {"handlers": [], "propagate": True}.items():  # `main` sets them
        monkeypatch.setattr(logging.getLogger("dlstm"), name, value)

    def run(*arguments, status=0, stdin=""):
        monkeypatch.setattr(sys, "argv", ["dlstm", *arguments])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as stopped:
            cli.main()
        output = capfd.readouterr()
        assert stopped.value.code == status, output.err
        return output

    return run
