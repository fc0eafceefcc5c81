"""There is no silent fallback from the GPU. The environment hides any that this machine has."""

import os

import pytest
from tools import ROOT, run

DATA = ROOT / "data"


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("words", [
    ["rw-tsqr", "qr", DATA / "houses.csv"], ["rw-jd", "--model", "laplace2d:4"],
    ["rw-batchqr", DATA / "string.mtx", "--rhs", DATA / "pluck.txt", "--shifts", DATA / "shifts.txt"]])
def test_one_line_and_no_result(tmp_path, words, ranks):
    done = run(*words, "--device", "cuda", "-o", tmp_path / "result", ranks=ranks,
               env={**os.environ, "CUDA_VISIBLE_DEVICES": ""})
    assert "GPU" in done.error(1) and "--device cpu" in done.error(1)
    assert not list(tmp_path.iterdir())
