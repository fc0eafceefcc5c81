import csv

import numpy as np
import pytest
from results import parse
from tools import corpus, run


def rows():
    with (corpus("linalg") / "expected.tsv").open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def source(row):
    name = row["file"]
    return ["--model", name[4:].replace("lap", "laplace")] if name.startswith("gen:") else [corpus("linalg") / name]


def assert_matches(row, *options, ranks=None):
    done = run("rw-jd", *source(row), "-k", row["k"], "--target", row["target"], *options, ranks=ranks)
    values, _, flags = parse(done.text)
    expected = np.array(row["eigenvalues"].split(","), float)
    assert all(abs(values - expected) <= float(row["ref_abs_tol"])), row["file"]
    assert all(abs(values - expected) <= 1e-6 * abs(expected)), row["file"]
    assert set(flags) == {"yes"} and "cluster" not in done.stderr


@pytest.mark.parametrize("ranks", [1, 2, 3])
def test_every_row(ranks):
    for row in rows():
        if row["k"] != "0":
            assert_matches(row, ranks=ranks)
        else:
            message = run("rw-jd", *source(row), ranks=ranks).error()
            assert "square" in message or "not symmetric" in message


@pytest.mark.parametrize("method", ["chebyshev", "shift-invert", "batched-qr"])
def test_each_method_finds_hydrogen(method):
    row, = [row for row in rows() if "hydrogen32" in row["file"] and row["target"] == "-15.0"]
    assert_matches(row, "--method", method)
