"""rw-tsqr on NIST's certified regressions, and on published matrices."""

import csv
import io
import math

import numpy as np
import pytest
from scipy import io as scipy_io
from scipy import sparse
from tools import corpus, run

# The correct digits that LAPACK's Householder QR of [A b] reaches in the worst coefficient.
DIGITS = {"Norris": 12.6, "Pontius": 12.1, "NoInt1": 14.7, "NoInt2": 15, "Filip": 8.1, "Longley": 10.9,
          "Wampler1": 9.1, "Wampler2": 12.6, "Wampler3": 9.4, "Wampler4": 7.9, "Wampler5": 5.9}


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))


@pytest.mark.parametrize("name", DIGITS)
@pytest.mark.parametrize("ranks", [None, 3])
def test_nist(name, ranks):
    folder = corpus("linalg") / "nist"
    certified = [row for row in rows_of(folder / "certified.tsv")
                 if row["file"] == f"nist/{name}.dat" and row["parameter"].startswith("B")]
    data = np.loadtxt(folder / f"{name}.dat", skiprows=60)
    has_intercept = not name.startswith("NoInt")
    if data.shape[1] == 2:
        data = np.column_stack([data[:, 0], *(data[:, 1]**k for k in range(1, len(certified) + 1 - has_intercept))])
    text = io.StringIO()
    np.savetxt(text, data)
    result = run("rw-tsqr", "regress", "--response", 1, *([] if has_intercept else ["--no-intercept"]),
                 stdin=text.getvalue(), ranks=ranks)
    for line, row in zip(result.text.splitlines()[1:], certified, strict=True):
        estimate, error = map(float, line.split("\t")[1:])
        assert math.isclose(estimate, float(row["certified"]), rel_tol=10**(1 - DIGITS[name]))
        assert math.isclose(error, float(row["std_dev"]), rel_tol=1e-6, abs_tol=1e-8 * (float(row["std_dev"]) == 0))


def test_least_squares_problems():
    folder = corpus("linalg")
    for case in rows_of(folder / "lsq" / "expected.tsv"):
        solution = run("rw-tsqr", "lstsq", folder / case["file"], folder / case["rhs"], ranks=2).text
        assert np.linalg.norm(np.array(solution.split(), float)) == pytest.approx(float(case["solution_norm"]), 1e-10)
        values = run("rw-tsqr", "svd", folder / case["file"]).text.split()
        assert [float(values[0]), float(values[-1])] == pytest.approx([float(case["sigma_max"]),
                                                                       float(case["sigma_min"])], 1e-10)


def test_matrix_market_files_read_as_in_scipy():
    paths = sorted((corpus("linalg") / "variants").glob("*.mtx"))
    assert paths
    for path in paths:
        text = "".join(line.strip().lower().replace("matrixmarket", "MatrixMarket") + "\n"
                       for line in path.read_text().splitlines() if line.strip())
        expected = sparse.coo_matrix(scipy_io.mmread(io.BytesIO(text.encode()))).toarray()
        found = np.loadtxt(io.StringIO(run("rw-scan", path).text))
        np.testing.assert_allclose(found, expected.cumsum(0), rtol=0, atol=1e-12)
