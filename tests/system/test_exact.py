"""The same bytes on every processor."""

import json
import platform
import subprocess
import sys

import numpy as np
import pytest
from brief_training import ISTS, SICK
from hypothesis import given
from hypothesis import strategies as st
from numpy._core._multiarray_umath import __cpu_dispatch__, __cpu_features__
from scipy.special import expit
from toy import ENVIRONMENT, ROOT

from dlstm.alignment.words import parse_given_tokens
from dlstm.lab.steps.stored import write_parses
from dlstm.learning.compiled.matrices import multiply, transpose
from dlstm.learning.compiled.recurrent import logistic
from dlstm.support import exact
from dlstm.text.pairs import distinct_sentences
from dlstm.text.settings import VectorSettings
from dlstm.text.vectors import WordVectors, load_vectors

# Each makes Numba, OpenBLAS and NumPy compute as they would on an older processor.
INSTRUCTION_SETS = {
    "own": {},
    "avx2": {
        "NUMBA_CPU_NAME": "haswell",
        "NUMBA_CPU_FEATURES": "+avx2,+fma,+avx",
        "OPENBLAS_CORETYPE": "Haswell",
        "NPY_DISABLE_CPU_FEATURES": " ".join(
            name for name in __cpu_dispatch__ if "512" in name or "V4" in name
        ),
    },
    "narrow": {  # vectors of four, and BLAS without fused multiply-adds
        "NUMBA_CPU_NAME": "x86-64",
        "NUMBA_CPU_FEATURES": "+fma,+avx",
        "OPENBLAS_CORETYPE": "Nehalem",
        "NPY_DISABLE_CPU_FEATURES": " ".join(__cpu_dispatch__),
        "OPENBLAS_NUM_THREADS": "2",
    },
}


@pytest.mark.parametrize("name", INSTRUCTION_SETS)
def test_every_instruction_set_trains_to_the_committed_hashes(name, parser, tmp_path):
    if name != "own" and not (platform.machine() == "x86_64" and __cpu_features__["AVX2"]):
        pytest.skip("needs an x86 processor with AVX2")
    parses = parser.parse(distinct_sentences(pair for pairs in SICK.values() for pair in pairs))
    parses |= parse_given_tokens(parser, ISTS["train"] + ISTS["test"])
    write_parses(tmp_path / "parses", parses)
    words = {token for parse in parses.values() for token in parse.tokens}
    WordVectors.of(load_vectors(VectorSettings(), words)).save(tmp_path / "vectors")
    command = [
        sys.executable,
        ROOT / "tests/support/brief_training.py",
        tmp_path / "parses",
        tmp_path / "vectors",
    ]
    printed = subprocess.check_output(command, env=ENVIRONMENT | INSTRUCTION_SETS[name], text=True)
    assert json.loads(printed) == json.loads((ROOT / "tests/support/exact_hashes.json").read_text()), printed


@given(
    rows=st.integers(1, 14), inner=st.integers(0, 40), columns=st.integers(1, 140), transposed=st.booleans()
)
def test_each_element_of_a_product_is_one_chain_of_fused_multiply_adds(rows, inner, columns, transposed):
    random = np.random.default_rng(columns)
    left, right = (
        random.normal(size=shape).astype(np.float32) for shape in ((rows, inner), (inner, columns))
    )
    expected = np.zeros((rows, columns), np.float32)
    for k in range(inner):  # the product of two float32 is exact in float64
        expected = (left[:, k, None].astype(float) * right[k] + expected).astype(np.float32)
    frame = np.full((rows + 2, columns + 2), 7, np.float32)
    multiply(np.asfortranarray(left) if transposed else left, right, frame[1:-1, 1:-1])
    np.testing.assert_array_equal(frame, np.pad(expected, 1, constant_values=7))


def test_the_numpy_product_is_close_and_does_not_depend_on_the_order_of_its_terms():
    random = np.random.default_rng(0)
    left, right, order = random.normal(size=(20, 300)), random.normal(size=(300, 30)), random.permutation(300)
    np.testing.assert_allclose(exact.product(left, right), left @ right, atol=1e-4)
    np.testing.assert_array_equal(exact.product(left[:, order], right[order]), exact.product(left, right))
    np.testing.assert_allclose(exact.sums(left > 0, right), (left > 0) @ right, atol=1e-9)
    np.testing.assert_array_equal(exact.sums(left[:, order] > 0, right[order]), exact.sums(left > 0, right))


def test_the_functions_are_numpys_and_scipys():
    x = np.linspace(-600, 600, 2001)
    np.testing.assert_allclose(exact.exp(x), np.exp(x), rtol=1e-12)
    np.testing.assert_allclose(exact.log(np.exp(x)), x, rtol=1e-14, atol=1e-15)
    assert exact.exp(0.0) == 1
    values = (x[None] / 20).astype(np.float32)
    logistic(values)
    np.testing.assert_allclose(values[0], expit(x / 20), atol=1e-6)


@given(rows=st.integers(1, 40), columns=st.integers(1, 40))
def test_transposing(rows, columns):
    matrix, out = (
        np.arange(rows * columns, dtype=np.float32).reshape(rows, -1),
        np.empty((columns, rows), np.float32),
    )
    transpose(matrix, out)
    np.testing.assert_array_equal(out, matrix.T)
