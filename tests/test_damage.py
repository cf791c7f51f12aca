"""Damage to what DVC stores."""

import hashlib

import pytest
from toy import Toy

from dlstm.scheduling.dvc_project import DvcProject
from dlstm.support.errors import DlstmError

SNAKEMAKE = "snakemake --cores 2"


def rot(toy, content):
    md5 = hashlib.md5(content).hexdigest()
    stored = toy.folder / ".dvc/cache/files/md5" / md5[:2] / md5[2:]
    stored.chmod(0o644)
    stored.write_bytes(content.replace(b"x", b"?"))
    stored.chmod(0o444)
    return stored


def test_what_comes_damaged_from_the_cache_is_recomputed_and_so_is_what_read_it(tmp_path):
    toy = Toy(tmp_path).create()
    toy.run(SNAKEMAKE)
    whole = {name: (tmp_path / name).read_bytes() for name in ("models/a", "models/b", "results/all.txt")}
    stored = {name: rot(toy, whole[name]) for name in ("models/a", "models/b")}
    (tmp_path / "models/a").unlink()
    toy.edit("scale: 1", "scale: 1.5")  # gather runs again, and should give the same
    toy.run("dvc repro")
    assert "?" in toy.result()
    (tmp_path / "models/b").unlink()

    (tmp_path / "started").unlink()
    output = toy.run(SNAKEMAKE)
    assert "Damaged: models/a." in output
    assert f"{stored['models/b'].relative_to(tmp_path)} in the cache is damaged" in output
    assert toy.started() == ["fit@a", "fit@b", "gather"]
    assert {name: (tmp_path / name).read_bytes() for name in whole} == whole
    assert all(file.read_bytes() == whole[name] for name, file in stored.items())


@pytest.mark.parametrize("remains", ["", "schema: '2."])
def test_half_a_lock_file_is_refused_with_the_way_out(tmp_path, monkeypatch, remains):
    Toy(tmp_path).create()
    (tmp_path / "dvc.lock").write_text(remains)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(DlstmError, match="Take it back from Git, or delete it"):
        DvcProject(warn=print)
