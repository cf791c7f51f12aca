"""`benchmarks/gpu.py` on a bare host."""

import sys

import toy
from toy import ENVIRONMENT, Project

from dlstm.siamese.encoders import encoder_class, encoder_names

ENCODERS = {name: encoder_class(name) for name in encoder_names()}


def test_the_gpu_check_needs_only_torch_and_transformers_and_fails_without_a_gpu(tmp_path):
    absent = "pydantic ruamel snowballstemmer pyarrow pandas scipy numba sklearn lightgbm spacy threadpoolctl pooch"
    (tmp_path / "sitecustomize.py").write_text(
        f"import sys\nsys.modules.update(dict.fromkeys({absent.split()}))\n"
    )
    host = Project(tmp_path, {**ENVIRONMENT, "PYTHONPATH": str(tmp_path), "CUDA_VISIBLE_DEVICES": ""})
    command = f"{sys.executable} {toy.ROOT}/benchmarks/gpu.py"
    assert "The CUDA path is NOT verified" in host.run(command, succeeds=False)
    rehearsal = host.run(f"{command} --device cpu:0 --share 0.01")
    assert all(
        name in rehearsal for name in (*ENCODERS, "joint model", "cross-encoder", "agrees with the CPU")
    )
