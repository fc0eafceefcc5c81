""".npy files against NumPy, through rw-scan."""

import gzip
import io

import numpy as np
import pytest
from tools import run


def saved(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, version=version)
    return stream.getvalue()


def scan(data, *options, ranks=None):
    result = run("rw-scan", "--format", "npy", *options, stdin=data, ranks=ranks)
    assert result.code == 0, result.stderr
    return np.load(io.BytesIO(result.stdout))


def assert_same(actual, expected):
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    assert np.array_equal(actual, expected)


@pytest.mark.parametrize("dtype", ["<i4", "<i8", ">i8", "<f4", ">f4", "<f8", ">f8", "i1", "u1", ">i2", "<u4", "<u8"])
@pytest.mark.parametrize("shape, order", [((40,), "C"), ((40, 1), "C"), ((10, 4), "C"), ((10, 4), "F"), ((0, 3), "C")])
def test_types_shapes_and_orders(dtype, shape, order):
    array = np.random.default_rng(1).uniform(0 if "u" in dtype else -100, 100, shape).astype(dtype, order=order)
    assert_same(scan(saved(array)), array.cumsum(axis=0, dtype="f8" if "f" in dtype else "i8"))


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_versions(version):
    assert run("rw-scan", stdin=saved(np.arange(4), version)).text == "0\n1\n3\n6\n"


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("name, pack", [("a.npy", bytes), ("a.npy.gz", lambda data: gzip.compress(data, 1))])
def test_many_rounds(tmp_path, ranks, order, name, pack):
    array = np.random.default_rng(2).integers(-9, 99, (200_001, 3)).copy(order)
    (tmp_path / name).write_bytes(pack(saved(array)))
    assert run("rw-scan", name, "--columns", "3,1", "-o", "b.npy", ranks=ranks, cwd=tmp_path).text == ""
    assert (tmp_path / "b.npy").read_bytes() == saved(array[:, [2, 0]].cumsum(axis=0).copy("C"))


def test_text_becomes_an_array():
    assert_same(scan("a\n1\n2\n"), np.array([1, 3]))
    assert_same(scan("1 2\n3 .5\n"), np.array([[1, 2], [4, 2.5]]))
    assert_same(scan("1\n" * 300_000 + ".5\n", ranks=2), np.append(np.arange(1, 300_001), 300_000.5))
    assert_same(scan("-1\n", "--mod", 2**64 - 1), np.array([2**64 - 2], dtype="u8"))
    assert scan("").shape == (0,)


def test_nan_is_missing():
    data = saved(np.array([[1, 2], [3, np.nan], [5, 6]]))
    assert "row 2: 'NaN' in column 2" in run("rw-scan", stdin=data).error()
    assert_same(scan(data, "--missing", "skip"), np.array([[1., 2], [6, 8]]))
    assert_same(scan(data, "--columns", "1"), np.array([1., 4, 9]))


def test_keys_and_kept_columns():
    data = saved(np.array([[7, 1], [7, 2], [8, 3]]))
    assert_same(scan(data, "--restart-on", "1", "--append"), np.array([[7, 1, 1], [7, 2, 3], [8, 3, 3]]))
    assert run("rw-scan", "--restart-on", "1", "--append", stdin=data).text == "7\t1\t1\n7\t2\t3\n8\t3\t3\n"


def test_values_that_are_not_int64():
    wide = saved(np.array([1, 2**64 - 1], dtype="u8"))
    assert "row 2: '18446744073709551615'" in run("rw-scan", stdin=wide).error()
    assert_same(scan(wide, "--mod", "1000"), np.array([1, 616]))
    assert_same(scan(wide, "--float"), np.array([1, 2.**64]))
    assert "row 2: '2.5'" in run("rw-scan", "--op", "xor", stdin=saved(np.array([1, 2.5]))).error()


GOOD = saved(np.arange(100))


@pytest.mark.parametrize("from_file", [True, False])
@pytest.mark.parametrize("data, cause", [
    (GOOD[:-1], "truncated"),
    (GOOD[:50], "truncated"),
    (GOOD + GOOD, "holds more"),
    (GOOD.replace(b"(100,), }" + b" " * 13, b"(1000000000000000,), }"), "truncated"),
    (GOOD.replace(b"(100,), }" + b" " * 14, b"(1, 1000000000000000) }"), "limit"),
    (GOOD.replace(b"(100,)", b"(-10,)"), "damaged"),
    (GOOD.replace(b"NUMPY\x01", b"NUMPY\x04"), "version 4"),
    (saved(np.zeros((2, 2, 2))), "3 dimensions"),
    (saved(np.zeros(2, complex)), "are complex"),
    (saved(np.zeros(2, [("a", "f8")])), "record"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_bad_array_is_refused(tmp_path, from_file, data, cause):
    (tmp_path / "a.npy").write_bytes(data)
    result = run("rw-scan", "a.npy" if from_file else "-", "-o", "b.npy", stdin=data, cwd=tmp_path)
    assert cause in result.error()
    assert not (tmp_path / "b.npy").exists()
