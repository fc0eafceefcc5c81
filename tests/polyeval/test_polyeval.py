"""rw-polyeval against Python's integers and fractions, and NumPy."""

import random
import sys
from fractions import Fraction

import numpy as np
import pytest
from tools import lines, run, same_on_all_ranks

if hasattr(sys, "set_int_max_str_digits"):
    sys.set_int_max_str_digits(0)


def horner(coefficients, x, modulus=None):
    value = 0
    for coefficient in reversed(coefficients):
        value = value * x + coefficient if modulus is None else (value * x + coefficient) % modulus
    return value


def evaluate(coefficients, options, **settings):
    return run("rw-polyeval", *options.split(), stdin=lines(coefficients), **settings)


def saved(path, values):
    path.write_text(lines(values))
    return path


@pytest.mark.parametrize("coefficients, options, expected", [
    ([1, 2, 3], "--at 0,1,-1,10", [1, 6, 2, 321]),
    ([1, 2, 3], "--at -1/2", ["3/4"]),
    (["1/2", "-1/3"], "--at 3/2,+6/2", [0, "-1/2"]),
    (["c", 10**30, 1], f"--at {-10**30 + 1}", [1]),
    ([1, 2, 3], "--at 0.5,1/4", [2.75, 1.6875]),
    (["1/4", 0.5, 10**20], "--at 0,1e-20", [0.25, 0.25]),
    ([1, 3], "--at 1/3 --float", [2]),
    ([1] * 5000 + [0.5], "--at 1", [5000.5]),
    ([-1, "1/2", 10**30], "--at 3 --mod 7", [(-1 + 4 * 3 + 9 * 10**30) % 7]),
    ([5, 6], "--at 3 --mod 1", [0]),
    ([], "--at 3", [0]),
    ([], "--at 3.5", [0]),
    (["n,a,b", "x,1,5", "y,2,6"], "--at 10 --columns b", [65]),
    ([1, "NA", 2], "--at 10 --missing skip", [21]),
])
def test_small_cases(coefficients, options, expected):
    assert evaluate(coefficients, options).text == lines(expected)


@pytest.mark.parametrize("coefficients, options, message", [
    ([1], "", "either --at or --points"),
    ([1], "--at x", "'x' is not a finite number"),
    ([1], "--at 1/0", "'1/0' is not a finite number"),
    ([1, 2, "3/0"], "--at 1", ":3: '3/0' in column 1 is not a number"),
    ([1, 2.5], "--at 1 --mod 7", ":2: '2.5' in column 1 is not an exact integer"),
    ([1], "--at 0.5 --mod 7", "not an exact integer"),
    ([1, "1/2"], "--at 1 --mod 4", ":2: the denominator of '1/2' has no inverse"),
    (["1,2,3"], "--at 1", "3 columns of numbers"),
    ([10**400], "--at 0.5", "too large for float64"),
    ([1, 1], "--at 1/2 --format npy", "cannot hold it exactly"),
])
@pytest.mark.parametrize("ranks", [None, 2])
def test_refusals(coefficients, options, message, ranks):
    assert message in evaluate(coefficients, options, ranks=ranks).error()


def test_a_value_too_large_for_memory_is_refused():
    assert "about 1e+11 digits" in evaluate([1] * 10**6, f"--at {10**100_000}").error()


@pytest.mark.parametrize("terms, points", [(70_000, 2), (4097, 130), (9, 70_000)])
@pytest.mark.parametrize("modulus", [2**64 - 1, 1_000_003])
def test_residues(tmp_path, terms, points, modulus):
    draw = random.Random(terms)
    coefficients, xs = ([draw.randrange(-2**65, 2**65) for _ in range(count)] for count in (terms, points))
    found = same_on_all_ranks("rw-polyeval", saved(tmp_path / "c", coefficients), "--mod", modulus,
                              "--points", saved(tmp_path / "x", xs))
    assert found == lines(horner(coefficients, x, modulus) for x in xs)


def test_residues_of_a_long_polynomial_at_many_points(tmp_path):
    coefficients, xs = list(range(20_000)), list(range(5, 20_000))
    found = run("rw-polyeval", saved(tmp_path / "c", coefficients), "--points", saved(tmp_path / "x", xs),
                "--mod", 10**18).text.split()
    assert found[::997] == [str(horner(coefficients, x, 10**18)) for x in xs[::997]]


def test_exact_values(tmp_path):
    draw = random.Random(1)
    integers = [draw.randrange(-10**20, 10**20) for _ in range(40_000)]
    found = same_on_all_ranks("rw-polyeval", saved(tmp_path / "c", integers), "--at", "0,-1,3")
    assert found == lines(horner(integers, x) for x in (0, -1, 3))
    fractions = [Fraction(draw.randrange(-9, 9), draw.randrange(1, 9)) for _ in range(5000)]
    found = same_on_all_ranks("rw-polyeval", saved(tmp_path / "c", fractions), "--at", "2,-2/3")
    assert found == lines(horner(fractions, x) for x in (2, Fraction(-2, 3)))


def test_a_short_float_polynomial_is_that_of_numpy(tmp_path):
    draw = np.random.default_rng(1)
    coefficients, xs = draw.normal(size=100), draw.uniform(-2, 2, 70_001)
    np.save(tmp_path / "x.npy", xs)
    found = same_on_all_ranks("rw-polyeval", saved(tmp_path / "c", coefficients), "--points", tmp_path / "x.npy")
    assert np.array_equal(np.array(found.split(), float), np.polyval(coefficients[::-1], xs))


def test_a_long_float_polynomial_is_accurate_and_the_same_either_way(tmp_path):
    coefficients = np.random.default_rng(2).uniform(0, 1, 300_001)
    xs = np.linspace(0.9999, 1.0001, 40)
    found = same_on_all_ranks("rw-polyeval", saved(tmp_path / "c", coefficients),
                              "--points", saved(tmp_path / "x", xs))
    precise = [np.sum(coefficients * np.longdouble(x) ** np.arange(len(coefficients))) for x in xs]
    np.testing.assert_allclose(np.array(found.split(), float), np.array(precise, float), rtol=1e-14)


@pytest.mark.parametrize("coefficients, x", [
    ([1.5] + [0] * 100_000, 1e300),
    ([0.0] * 400 + [1e-300] + [0] * 9000, 10.0),
    ([0.0] * 10_000 + [1e-300], 1.125),
    ([0.0] * 20 + [1e300] + [0] * 5000, 1e-20),
    ([-1e308, 1.5e308, 1.5e308], 0.5),
])
@pytest.mark.parametrize("ranks", [None, 3])
def test_an_overflow_on_the_way_does_not_spoil_the_value(coefficients, x, ranks):
    exact = sum(Fraction(value) * Fraction(x)**degree for degree, value in enumerate(coefficients) if value)
    assert float(evaluate(coefficients, f"--at {x}", ranks=ranks).text) == pytest.approx(float(exact), 1e-14, 0)
