"""rw-scan against NumPy, pandas and Python's integers."""

import csv
import gzip
import io
import itertools
import json
import operator
import os
import random

import numpy as np
import pandas as pd
import pytest
from tools import RANK_COUNTS, lines, run

MAX = 2**63 - 1


def scan(values, options="", ranks=None):
    return run("rw-scan", *options.split(), stdin=lines(values), ranks=ranks)


def scan_to_bytes(folder, *arguments, **options):
    out = folder / "out.tsv"
    assert run("rw-scan", *arguments, "-o", out, **options).text == ""
    return out.read_bytes()


@pytest.mark.parametrize("values, options, expected", [
    ([3, 1, 4], "", [3, 4, 8]),
    ([3, 1, 4], "--exclusive", [0, 3, 4]),
    ([3, 1, 4], "--reverse", [8, 5, 4]),
    ([3, 1, 4], "--reverse --exclusive --op prod", [4, 4, 1]),
    ([3, 1, 4], "--op min --exclusive", [MAX, 3, 1]),
    ([3, 1.5, 4], "--op max --exclusive", ["-inf", 3, 3]),
    ([6, 3, -2], "--op and", [6, 2, 2]),
    ([6, "3.0", "1e1"], "--op or", [6, 7, 15]),
    ([6, 3, 5], "--op xor", [6, 5, 0]),
    ([0.1, 0.2, "1e-7"], "", [0.1, 0.1 + 0.2, 0.1 + 0.2 + 1e-7]),
    (["2 1", "3 1", "0.5 2"], "--op affine", [1, 4, 4]),
    (["2 1", "3 1", "0.5 2"], "--op affine --reverse", [15, 7, 2]),
    (["1 2 3 4", "0 1 1 0"], "--op matmul", ["1\t2\t3\t4", "2\t1\t4\t3"]),
    (["1 2 3 4", "0 1 1 0"], "--op matmul --reverse", ["2\t1\t4\t3", "0\t1\t1\t0"]),
    (["a 1", "a 2", "b 3", "a 4"], "--restart-on 1", [1, 3, 3, 4]),
    (["k,v", "1,5", "1,6", "2,7"], "--restart-on k --exclusive --append",
     ["k\tv\tv_sum", "1\t5\t0", "1\t6\t5", "2\t7\t0"]),
    (["a;b", "0,5;1", "0,5;1"], "--op affine --append --format csv", ["a,b,b_affine", "0.5,1,1", "0.5,1,1.5"]),
    ([2**53, 1, 2], "", [2**53, 2**53 + 1, 2**53 + 3]),
    ([-MAX - 1, MAX, MAX], "", [-MAX - 1, -1, MAX - 1]),
    ([MAX, 1], "--exclusive", [0, MAX]),
    ([f"0 {2**62}", f"2 {-MAX}"], "--op affine", [2**62, 1]),
    ([MAX, 1, 0.5], "", [2.**63] * 3),
    ([MAX, MAX], "--float", [2.**63, 2.**64]),
    ([-1, 10**30, -10**30 - 3], "--mod 7", [6, 0, 3]),
    ([], "--op affine --columns x,y --reverse", []),
])
def test_small_cases(values, options, expected):
    assert scan(values, options).text == lines(expected)


@pytest.mark.parametrize("values, options, message", [
    (["n", "# a note", MAX, 1, "x"], "", ":4: the sum of column 'n' overflows"),
    (range(1, 30), "--op prod", ":21: the prod of column 1 overflows"),
    ([1, 1, MAX], "--reverse", ":2: the sum"),
    (["1 1 1 0"] * 100, "--op matmul", ":92: the matmul result overflows"),
    ([1, MAX + 1], "", ":2: '9223372036854775808' in column 1 overflows"),
    ([1, 2.5], "--op xor", ":2: '2.5' in column 1 is not an exact integer"),
    ([1, "1e17"], "--mod 7", ":2: '1e17' in column 1 is not an exact integer"),
    (["a,1", ",2"], "--restart-on 1", ":2: the cell in column 1 is empty"),
    (["1 2 3"], "--op affine", "needs two columns"),
    (["1 2 3"], "--op matmul", "a square matrix"),
    (["x 1"], "--append --format npy", "column 1 is text"),
    ([1], "--mod 0", "--mod cannot be '0'"),
    ([1], "--mod 5 --op min", "--mod goes with"),
    ([1], "--mod 5 --float", "--float goes with"),
])
def test_errors(values, options, message):
    result = scan(values, options)
    assert message in result.error()
    assert result.stdout == b""


@pytest.mark.parametrize("modulus", [1, 2**63, 2**64 - 59, 2**64 - 1])
@pytest.mark.parametrize("name, combine", [("sum", operator.add), ("prod", operator.mul)])
def test_any_modulus(modulus, name, combine):
    draw = random.Random(modulus)
    values = [draw.randrange(-2**65, 2**65) >> draw.randrange(8) | 1 for _ in range(200)]
    expected = [total % modulus for total in itertools.accumulate(values, combine)]
    assert scan(values, f"--op {name} --mod {modulus}").text == lines(expected)


@pytest.mark.parametrize("collective", ["mpi", "hypercube", "shift"])
def test_totals_may_overflow_where_no_running_value_does(tmp_path, collective):
    (tmp_path / "in").write_text(lines(["0 0"] + ["3000000000 0"] * 300_000 + ["1 5"]))
    result = scan_to_bytes(tmp_path, tmp_path / "in", "--op", "affine", "--collective", collective, ranks=4)
    assert result.decode() == lines([0] * 300_001 + [5])


def test_zero_stays_zero_under_huge_factors(tmp_path):
    (tmp_path / "in").write_text(lines([0.0] + [1e300] * 400_000))
    assert scan_to_bytes(tmp_path, tmp_path / "in", "--op", "prod", ranks=3) == b"0\n" * 400_001


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """A table of several rounds, with a column that has its first decimal far down and one with gaps."""
    draw, rows = np.random.default_rng(1), 120_000
    late = draw.integers(-9, 999, rows).astype(object)
    late[77_777::3] += 0.1
    frame = pd.DataFrame({"key": np.sort(draw.integers(0, 40, rows)), "count": draw.integers(-99, 10**12, rows),
                          "real": draw.normal(1, 3, rows), "late": late,
                          "gaps": np.where(draw.random(rows) < 0.01, np.nan, draw.random(rows))})
    path = tmp_path_factory.mktemp("large") / "table.csv"
    frame.to_csv(path, index=False)
    return path, frame.dropna().astype({"late": float}).reset_index(drop=True)


@pytest.mark.parametrize("options, oracle", [
    ("", lambda frame: frame.cumsum()),
    ("--reverse --exclusive", lambda frame: frame[::-1].cumsum().shift(fill_value=0)[::-1]),
    ("--restart-on key --op max --collective shift", lambda frame: frame.groupby("key").cummax()),
])
def test_the_same_bytes_at_any_rank_count_and_from_any_source(tmp_path, large, options, oracle):
    path, frame = large
    arguments = [*options.split(), "--missing", "skip"]
    first = scan_to_bytes(tmp_path, path, *arguments)
    result = pd.read_csv(io.BytesIO(first), sep="\t")
    assert result["count"].equals(oracle(frame)["count"])
    pd.testing.assert_frame_equal(result, oracle(frame), rtol=1e-11)
    for ranks in RANK_COUNTS[1:]:
        assert scan_to_bytes(tmp_path, path, *arguments, ranks=ranks) == first
    assert scan_to_bytes(tmp_path, *arguments, stdin=path.read_bytes()) == first
    assert scan_to_bytes(tmp_path, *arguments, stdin=gzip.compress(path.read_bytes(), 1), ranks=3) == first


def test_long_float_sums_beat_the_serial_loop_and_never_fall(tmp_path):
    draw = np.random.default_rng(1)
    units = draw.integers(0, 2**42, 10**6) * draw.integers(0, 2, 10**6)
    np.save(tmp_path / "in.npy", units / 2**42)
    assert run("rw-scan", "in.npy", "-o", "out.npy", cwd=tmp_path).text == ""
    result, exact = np.load(tmp_path / "out.npy"), units.cumsum() / 2**42
    assert abs(result - exact).max() < abs((units / 2**42).cumsum() - exact).max()
    assert (np.diff(result) >= 0).all()


def test_integers_above_a_late_decimal_stay_exact():
    result = scan([2**60 + 1] + [0] * 5000 + [0.5]).text.split()
    assert (result[-2], float(result[-1])) == (str(2**60 + 1), 2.**60)


def test_reverse_spills_to_scratch_files_and_leaves_none(tmp_path):
    values = np.arange(3_000_000)
    np.save(tmp_path / "in.npy", values)
    arguments = ["in.npy", "--reverse", "-o", "out.npy"]
    assert "TMPDIR" in run("rw-scan", *arguments, cwd=tmp_path, env={**os.environ, "TMPDIR": "none"}).error(1)
    assert run("rw-scan", *arguments, cwd=tmp_path, env={**os.environ, "TMPDIR": "."}).text == ""
    assert np.array_equal(np.load(tmp_path / "out.npy"), values[::-1].cumsum()[::-1])
    assert sorted(os.listdir(tmp_path)) == ["in.npy", "out.npy"]


@pytest.mark.parametrize("form, separator", [("csv", ","), ("tsv", "\t")])
def test_append_keeps_text_as_it_is(form, separator):
    texts = ["plain", "a,b", "tab\there", 'say "hi"', "two\nlines", " padded ", "", "007", "1.50", "NA", "# x", "é😀"]
    source = io.StringIO()
    csv.writer(source, quoting=csv.QUOTE_NONNUMERIC).writerows([["a, text", "n"], *([text, 1] for text in texts)])
    result = run("rw-scan", "--append", "--format", form, stdin=source.getvalue())
    assert list(csv.reader(io.StringIO(result.text), delimiter=separator)) == [
        ["a, text", "n", "n_sum"], *([text, "1", str(row + 1)] for row, text in enumerate(texts))]


def test_counters_and_more_ranks_than_rows(tmp_path):
    result = scan(["1 2", "NA 3", "4 5"], f"--missing skip --stats {tmp_path}/s.json", ranks=7)
    assert result.text == "1\t2\n5\t7\n"
    assert json.loads((tmp_path / "s.json").read_text())["counters"] == {"rows": 2, "columns": 2, "skipped_rows": 1}


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_float_overflow_names_its_line(ranks):
    values = [1.0] * 300_000 + [1e200, 1e200, 0]
    assert "input:300002: the prod of column 1 overflows float64" in scan(values, "--op prod", ranks).error()
    assert scan([*values[:-1], "inf"], "--op max", ranks).text.endswith("inf\n")
    assert scan([1.5, "-inf", *values], "", ranks).text.endswith("-inf\n")


def test_nothing_is_rounded_to_an_integer_or_from_one(tmp_path):
    assert "not an exact integer" in scan(["4503599627370496.5"], "--mod 10").error()
    assert scan(["2.50e1", "300e-2", "3.000000000000000000e+00"], "--mod 100").text == lines([25, 28, 31])
    assert "would round" in scan([f"{2**53 + 1},1.5"], f"-o {tmp_path}/a.npy").error()
