"""Snakemake and DVC on the same toy stages."""

import os
import shutil
import signal

import pytest
from toy import ENVIRONMENT, EVERYTHING, ROOT, Toy, wait_until

SNAKEMAKE, DVC = "snakemake --cores 8", "dvc repro"


def expected(scale=1, a=2, b=3):
    prepared = f"{scale} x complete"
    return f"{scale} {a} {prepared} complete {b} {prepared} complete complete".split()


@pytest.fixture
def toy(tmp_path):
    return Toy(tmp_path).create()


@pytest.mark.parametrize(("one", "other"), [(SNAKEMAKE, DVC), (DVC, SNAKEMAKE)])
def test_the_tools_agree_and_share_one_cache(toy, one, other):
    assert toy.stages_run_by(one) == EVERYTHING
    (toy.folder / "input.txt").touch()
    assert toy.stages_run_by(other) == []

    toy.edit("rate_a: 2", "rate_a: 7")
    assert toy.stages_run_by(one) == ["fit@a", "gather"]
    assert toy.result() == expected(a=7)

    toy.edit("rate_a: 7", "rate_a: 2")
    assert toy.stages_run_by(other) == []
    assert toy.result() == expected()

    toy.edit("scale: 1", "scale: 1.5")  # prepare's output stays the same
    assert toy.stages_run_by(one) == ["gather", "prepare"]
    assert toy.is_clean()


def test_stages_run_side_by_side_within_their_share_of_the_cores(toy):
    with toy.held_at(["fit@a", "fit@b"], "snakemake --cores 2") as process:
        pass
    assert process.returncode == 0
    assert [(toy.folder / f"threads-{name}").read_text() for name in ("prepare", "fit@a")] == ["2\n", "1\n"]


def test_dry_runs_targets_and_forcing(toy):
    assert toy.stages_run_by(f"{SNAKEMAKE} fit@a") == ["fit@a", "prepare"]
    planned = toy.run("snakemake -n")
    assert [name for name in EVERYTHING if f"log: logs/{name}.log" in planned] == ["fit@b", "gather"]
    assert toy.stages_run_by(f"{SNAKEMAKE} results/all.txt") == ["fit@b", "gather"]
    assert "Nothing to be done" in toy.run(SNAKEMAKE)
    assert toy.stages_run_by(f"{SNAKEMAKE} --forcerun fit") == ["fit@a", "fit@b"]
    assert toy.stages_run_by(f"{SNAKEMAKE} --force gather") == ["gather"]
    assert toy.stages_run_by(f"{SNAKEMAKE} --forceall models/a") == ["fit@a", "prepare"]
    assert "Did you mean gather?" in toy.run(f"{SNAKEMAKE} gahter", succeeds=False)
    assert toy.is_clean()


def test_a_failure_shows_its_cause_and_finished_stages_are_kept(toy):
    (toy.folder / "fail-fit@b").touch()
    output = toy.run(f"{SNAKEMAKE} --keep-going", succeeds=False)
    assert "the disk is on fire" in output
    assert "Its log, logs/fit@b.log" in output
    (toy.folder / "fail-fit@b").unlink()
    assert toy.stages_run_by(DVC) == ["fit@b", "gather"]
    assert toy.result() == expected()


@pytest.mark.parametrize(
    ("kill", "number"),
    [(os.killpg, signal.SIGINT), (os.killpg, signal.SIGKILL), (os.kill, signal.SIGKILL)],
    ids=["ctrl-c", "kill-all", "kill-snakemake"],
)
def test_after_an_interruption_only_the_rest_runs(toy, kill, number):
    with toy.held_at(["fit@b"], SNAKEMAKE) as process:
        wait_until(lambda: "(Rule: fit@a)" in toy.output())
        kill(process.pid, number)
        assert process.wait(60) != 0
    assert toy.stages_run_by(SNAKEMAKE) == ["fit@b", "gather"]
    assert toy.result() == expected()
    assert toy.is_clean()


def test_a_param_edited_in_mid_run_is_not_recorded(toy):
    with toy.held_at(["fit@b"], SNAKEMAKE) as process:
        toy.edit("rate_b: 3", "rate_b: 9")
    assert process.returncode != 0
    assert "changed during the run" in toy.output()
    assert "fit@b" in toy.stages_run_by(SNAKEMAKE)
    assert toy.result() == expected(b=9)


def test_an_edit_to_an_input_that_is_undone_in_mid_run_is_not_recorded(toy):
    with toy.held_at(["prepare"], SNAKEMAKE) as process:
        for text in ("y\n", "x\n"):
            (toy.folder / "input.txt").write_text(text)
    assert process.returncode != 0
    assert "changed during the run" in toy.output()


def test_both_tools_work_with_dvcs_lock_for_network_file_systems(tmp_path):
    toy, lock = Toy(tmp_path).create(guarded=True), tmp_path / ".dvc/tmp/lock"
    (tmp_path / ".dvc/config.local").write_text("[core]\n    hardlink_lock = true\n")
    assert toy.stages_run_by(f"{SNAKEMAKE} prepare") == ["prepare"]
    with toy.held_at(["fit@a"], f"{DVC} fit@a") as process:  # its guard checks what Snakemake wrote
        assert "Then delete .dvc/tmp/lock" in toy.run("dlstm repair --check", succeeds=False)
    assert process.returncode == 0, toy.output()
    toy.run("dlstm repair --check")
    assert not lock.exists()


@pytest.mark.parametrize("first", [SNAKEMAKE, DVC])
def test_a_second_run_is_refused(toy, first):
    with toy.held_at(["fit@a"], first) as process:
        assert "Another run of snakemake or dvc" in toy.run(SNAKEMAKE, succeeds=False)
        toy.run(DVC, succeeds=False)
    assert process.returncode == 0
    assert toy.started() == EVERYTHING


def test_without_sbatch_the_slurm_profile_says_so(toy):
    (toy.folder / "bin").mkdir()
    for program in ("bash", "which"):  # what Snakemake itself needs
        (toy.folder / "bin" / program).symlink_to(shutil.which(program))
    snakemake = shutil.which("snakemake", path=ENVIRONMENT["PATH"])
    output = Toy(toy.folder, {**ENVIRONMENT, "PATH": str(toy.folder / "bin")}).run(
        f"{snakemake} --cores 8 --profile slurm", succeeds=False
    )
    assert "sbatch was not found" in output
    assert toy.started() == []


def test_a_fresh_clone_gets_everything_from_a_remote(toy, tmp_path_factory):
    remote, clone = tmp_path_factory.mktemp("remote"), Toy(tmp_path_factory.mktemp("clone"))
    toy.run(SNAKEMAKE)
    toy.run(f"dvc remote add --default shared {remote}")
    toy.run("dvc push")
    toy.commit()
    clone.run(f"git clone -q {toy.folder} .")
    clone.run("dvc pull")
    assert clone.stages_run_by(SNAKEMAKE) == []
    assert (clone.folder / "models/a").read_text() == (toy.folder / "models/a").read_text()


@pytest.mark.parametrize("share", ["1", "2"])
def test_the_launcher_holds_blas_and_torch_to_the_stages_share(tmp_path, share):
    (tmp_path / "workflow/scripts").mkdir(parents=True)
    (tmp_path / "workflow/scripts/probe.py").write_text(
        "import numpy, threadpoolctl, torch\n"
        "print(*{torch.get_num_threads(), *(pool['num_threads'] for pool in threadpoolctl.threadpool_info())})"
    )
    project = Toy(tmp_path, {**ENVIRONMENT, "DLSTM_THREADS": share, "OMP_NUM_THREADS": "7"})
    assert project.run(f"sh {ROOT}/workflow/launch probe").split() == [share]


def test_a_run_with_nothing_to_do_opens_no_dvc_and_misses_no_change(tmp_path):
    toy = Toy(tmp_path).create()
    toy.run("snakemake --cores 2")
    imports = Toy(tmp_path, {**ENVIRONMENT, "PYTHONPROFILEIMPORTTIME": "1"}).run("snakemake --cores 2")
    assert "Nothing to be done" in imports and "dvc.repo" not in imports

    def edit_unseen():
        status = (tmp_path / "models/a").stat()
        (tmp_path / "models/a").write_text("?" * status.st_size)
        os.utime(tmp_path / "models/a", ns=(status.st_atime_ns, status.st_mtime_ns))

    changes = {
        "fit@a": lambda: toy.edit("rate_a: 2", "rate_a: 5"),
        "gather": lambda: toy.edit("models/a models/b", "models/b models/a", "dvc.yaml"),
        "prepare": lambda: (tmp_path / "input.txt").write_text("y\n"),
        "fit@b": lambda: shutil.rmtree(tmp_path / ".dvc/cache"),
    }
    for stage, change in changes.items():
        change()
        assert stage in toy.stages_run_by("snakemake --cores 2")
    edit_unseen()
    assert "Damaged: models/a" in toy.run("snakemake --cores 2")


@pytest.mark.parametrize("option", ["--config seeds=3", "--configfile params.yaml"])
def test_settings_on_snakemakes_command_line_are_refused(tmp_path, option):
    assert "`variants`" in Toy(tmp_path).create().run(f"snakemake --cores 2 {option}", succeeds=False)
