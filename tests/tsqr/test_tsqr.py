"""rw-tsqr against NumPy, and so against LAPACK."""

import io
import json

import numpy as np
import pytest
from scipy import io as scipy_io
from scipy import sparse
from tools import RANK_COUNTS, run


def tsqr(*arguments, **settings):
    return run("rw-tsqr", *arguments, **settings)


def matrix_from(result):
    return np.loadtxt(io.StringIO(result.text), ndmin=2)


def saved(path, matrix):
    np.save(path, matrix) if path.suffix == ".npy" else np.savetxt(path, matrix, delimiter=",")
    return path


def with_condition(rows, columns, condition):
    draw = np.random.default_rng(columns)
    left, right = (np.linalg.qr(draw.normal(size=(size, columns)))[0] for size in (rows, columns))
    return left * np.geomspace(1, 1 / condition, columns) @ right


def errors_of(a, q, r):
    scale = np.abs(a).max() or 1
    return np.array([np.linalg.norm(q.T @ q - np.eye(q.shape[1])),
                     np.linalg.norm(a / scale - q @ (r / scale)) / (np.linalg.norm(a / scale) or 1)])


NORMAL = np.random.default_rng(1).normal(size=(20_000, 13))
HARD = {
    "condition 1e8": lambda: with_condition(200_000, 32, 1e8),
    "condition 1e15": lambda: with_condition(200_000, 8, 1e15),
    "wide and ill": lambda: with_condition(9000, 210, 1e15), "dependent": lambda: NORMAL[:, :3] @ NORMAL[:3],
    "zero columns": lambda: NORMAL * (np.arange(13) % 3 > 0), "ones": lambda: np.ones((5000, 40)),
    "zeros": lambda: np.zeros((9, 4)), "huge": lambda: NORMAL * 1e300, "tiny": lambda: NORMAL * 1e-300,
    "few rows": lambda: NORMAL[:5], "one row": lambda: NORMAL[:1], "one column": lambda: NORMAL[:, :1],
    "very wide": lambda: NORMAL.T,
}


@pytest.mark.parametrize("case", HARD)
@pytest.mark.parametrize("ranks", [None, 3])
def test_q_and_r_are_as_accurate_as_lapacks(tmp_path, case, ranks):
    a = HARD[case]()
    r = matrix_from(tsqr("qr", saved(tmp_path / "a.npy", a), "--q", tmp_path / "q.npy", ranks=ranks))
    q, (their_q, their_r) = np.load(tmp_path / "q.npy"), np.linalg.qr(a)
    assert (q.shape, r.shape) == (their_q.shape, their_r.shape)
    assert np.array_equal(r, np.triu(r)) and np.all(np.diag(r) >= 0)
    assert np.all(errors_of(a, q, r) <= 10 * np.maximum(errors_of(a, their_q, their_r), np.finfo(float).eps))


def test_a_column_may_be_as_long_as_float64_allows(tmp_path):
    a = np.eye(40, 33)
    a[0, 32] = 1.5e308
    assert matrix_from(tsqr("qr", saved(tmp_path / "a.npy", a)))[0, 32] == pytest.approx(1.5e308, rel=1e-14)


@pytest.mark.parametrize("ranks", RANK_COUNTS)
def test_any_ranks_agree_in_sign_from_a_pipe(tmp_path, ranks):
    text = saved(tmp_path / "a.csv", NORMAL).read_bytes()
    q, r = np.linalg.qr(NORMAL)
    signs = np.sign(np.diag(r))
    found = matrix_from(tsqr("qr", "--q", tmp_path / "q.csv", stdin=text, ranks=ranks))
    np.testing.assert_allclose(found, signs[:, None] * r, rtol=0, atol=1e-12)
    np.testing.assert_allclose(np.loadtxt(tmp_path / "q.csv", delimiter=","), q * signs, rtol=0, atol=1e-14)


@pytest.mark.parametrize("rows", [20_000, 13, 5])
@pytest.mark.parametrize("options", [[], ["--center"], ["--scale"], ["--center", "--scale"]])
def test_svd(tmp_path, rows, options):
    a = NORMAL[:rows] * np.arange(1, 14) + 5
    values = matrix_from(tsqr("svd", saved(tmp_path / "a.npy", a), *options, "--u", tmp_path / "u.npy",
                              "--v", tmp_path / "v.npy", ranks=2))[:, 0]
    a = a - a.mean(0) if "--center" in options else a
    a = a / np.sqrt((a * a).sum(0) / (rows - 1)) if "--scale" in options else a
    u, v = np.load(tmp_path / "u.npy"), np.load(tmp_path / "v.npy")
    np.testing.assert_allclose(values, np.linalg.svd(a, compute_uv=False), rtol=0, atol=1e-14 * values[0])
    assert np.all(errors_of(a, u, (v * values).T) < 1e-13)
    np.testing.assert_allclose(v.T @ v, np.eye(len(values)), atol=1e-14)
    assert np.all(v[np.abs(v).argmax(0), range(len(values))] > 0)


@pytest.mark.parametrize("a, rank", [
    (NORMAL, 13), (NORMAL[:, :4] @ NORMAL[:4] * np.geomspace(0.01, 100, 13), 4), (NORMAL[:6], 6),
    (NORMAL * (np.arange(13) != 2), 12), (0 * NORMAL, 0),
])
@pytest.mark.parametrize("ranks", [None, 3])
def test_lstsq(tmp_path, a, rank, ranks):
    b = np.random.default_rng(2).normal(size=(len(a), 2))
    result = tsqr("lstsq", saved(tmp_path / "a.csv", a), saved(tmp_path / "b.npy", b), ranks=ranks)
    expected = np.linalg.lstsq(a, b, rcond=1e-12)[0]
    np.testing.assert_allclose(matrix_from(result), expected, rtol=0, atol=1e-10 * np.abs(expected).max())
    assert (f"rank {rank} " in result.stderr) == (rank < 13)


def test_the_units_of_a_column_do_not_make_it_dependent(tmp_path):
    scales = 10.0 ** np.linspace(-300, 300, 13)
    files = saved(tmp_path / "a.npy", NORMAL * scales), saved(tmp_path / "b.npy", NORMAL.sum(1))
    assert tsqr("lstsq", *files, "-o", tmp_path / "x.npy").stderr == ""
    np.testing.assert_allclose(np.load(tmp_path / "x.npy"), 1 / scales, rtol=1e-13)


@pytest.mark.parametrize("scale", [1e-18, 1e9, 1e18])
def test_long_dependent_columns_do_not_stand_in_for_a_short_one(tmp_path, scale):
    a = NORMAL[:1000, [0, 0, 1]] * [scale, 2 * scale, 1]
    files = saved(tmp_path / "a.npy", a), saved(tmp_path / "b.npy", NORMAL[:1000, :2].sum(1))
    np.testing.assert_allclose(matrix_from(tsqr("lstsq", *files))[:, 0], [0.2 / scale, 0.4 / scale, 1], rtol=1e-13)


def test_a_large_offset_costs_no_digits(tmp_path):
    spread = np.array([[0, 1], [1, 5], [3, 2], [8, 7]])
    values = matrix_from(tsqr("svd", saved(tmp_path / "a.npy", spread + [1.7e15, 0]), "--center", ranks=2))[:, 0]
    np.testing.assert_allclose(values, np.linalg.svd(spread - spread.mean(0), compute_uv=False), rtol=1e-14)
    flat = tsqr("regress", "--response", "y", "--stats", tmp_path / "s", stdin="x,y\n1,3.7\n2,3.7\n4,3.7\n7,3.7\n")
    assert flat.text.endswith("x\t0\t0\n")
    assert json.loads((tmp_path / "s").read_text())["counters"]["r_squared"] is None


def test_regress(tmp_path):
    table = 'site,"x, m",y\nA,0,1\nB,1,3\nC,NA,9\nD,2,4\nE,3,8\n'
    result = tsqr("regress", "--response", "y", "--missing", "skip", "--stats", tmp_path / "s", stdin=table, ranks=2)
    header, *rows = (line.split("\t") for line in result.text.splitlines())
    assert (header, [row[0] for row in rows]) == (["term", "estimate", "std_error"], ["intercept", "x, m"])
    np.testing.assert_allclose(np.array(rows)[:, 1:].astype(float), [[0.7, 0.63**0.5], [2.2, 0.18**0.5]], 1e-14)
    counters = json.loads((tmp_path / "s").read_text())["counters"]
    counters.pop("gpu", None)
    assert counters == pytest.approx({"rows": 4, "skipped_rows": 1, "r_squared": 24.2 / 26, "residual_sd": 0.9**0.5})


@pytest.mark.parametrize("kind", ["general", "symmetric", "skew-symmetric"])
@pytest.mark.parametrize("is_sparse", [False, True])
def test_matrix_market_as_scipy_writes_it(tmp_path, kind, is_sparse):
    square = np.round(NORMAL[:13])
    a = {"general": np.round(NORMAL), "symmetric": square + square.T, "skew-symmetric": square - square.T}[kind]
    scipy_io.mmwrite(tmp_path / "a.mtx", sparse.coo_matrix(a) if is_sparse else a, symmetry=kind)
    sums = run("rw-scan", tmp_path / "a.mtx", ranks=3)
    assert np.array_equal(matrix_from(sums), a.cumsum(0))


BANNER = "%%MatrixMarket matrix coordinate real general\n"


@pytest.mark.parametrize("arguments, text, message", [
    ("qr", "1 2\n3 inf\n", ":2: the value in column 2 is infinite"), ("svd", "1 2\nNaN 4\n", ":2: 'NaN'"),
    ("qr", "1,2\n3,\n", ":2: the cell in column 2 is empty"), ("qr", "", "no rows"), ("svd", "a,b\n", "no rows"),
    ("qr", "1.5e308\n1.5e308\n", "overflows"), ("svd --center --scale", "a,b\n1,.1\n2,.1\n4,.1\n", "'b' is constant"),
    ("lstsq - three", "1\n2\n", "three: row 3 has no partner"),
    ("lstsq - three", "1\n2\n3\n4\n", "input: row 4 has no"),
    ("regress --response y", "a,b,c,d,y\n" + "".join(f"{i},{i * i},{1 + i - i * i},{i % 2},1\n" for i in range(9)),
     "column 'c' is a linear combination"),
    ("regress --response y", "a,y\n1,2\n", "1 rows cannot determine 2 terms"), ("regress", "", "needs --response"),
    ("svd --q q", "", "--q goes with qr"), ("lstsq three", "", "two matrices"), ("lu", "", "choose one of"),
    ("qr three --q three", "", "would replace an input"),
    ("qr", BANNER + "2 2 2\n1 1 5\n", "ends after 1 of its 2"), ("qr", BANNER + "2 2 1\n3 1 5\n", ":3: the row is '3'"),
    ("qr", BANNER + "2 2 1\n1 1 nan\n", "not a finite number"), ("qr", BANNER + f"{10**15} 2 0\n", "number of rows"),
    ("qr", BANNER.replace("real", "complex") + "1 1 0\n", "are complex"), ("qr", BANNER, "sizes is missing"),
    ("qr", BANNER.replace("general", "symmetric") + "2 2 2\n1 2 5\n2 1 5\n", "both sides"),
    ("qr", BANNER.replace("general", "skew-symmetric") + "2 2 1\n1 1 5\n", "zeros on its diagonal"),
])
@pytest.mark.parametrize("ranks", [None, 2])
def test_refusals(tmp_path, arguments, text, message, ranks):
    (tmp_path / "three").write_text("1\n2\n3\n")
    result = tsqr(*arguments.split(), stdin=text, ranks=ranks, cwd=tmp_path)
    assert message in result.error()
    assert result.stdout == b""
