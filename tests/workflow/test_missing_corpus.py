"""A corpus that cannot be had."""

import json
import subprocess

from corpus_server import running_server as running_server
from corpus_server import source
from toy import ENVIRONMENT

from dlstm.lab.folders import creation


def test_snakemake_ends_with_its_own_status_when_a_corpus_cannot_be_had(server, tmp_path):
    creation.create(tmp_path, {"download.retries": 0})
    manifest = {"sick/SICK_train.txt": {"sha256": "0" * 64, "urls": source(server, "missing").urls}}
    (tmp_path / "src/dlstm/lab/corpora/sources/relatedness.json").write_text(json.dumps(manifest))
    environment = {**ENVIRONMENT, "no_proxy": "127.0.0.1", "DLSTM_DATA_MIRROR": ""}
    ended = subprocess.run(
        ["snakemake", "download", "--cores", "1"], cwd=tmp_path, env=environment, capture_output=True
    )
    assert ended.returncode == 69
