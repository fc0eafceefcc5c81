"""rw-recur against serial loops in Python's integers and decimals, and SciPy."""

import decimal
import math
import random
import sys

import numpy as np
import pytest
from scipy import signal
from tools import lines, run, same_on_all_ranks

if hasattr(sys, "set_int_max_str_digits"):
    sys.set_int_max_str_digits(0)


def serial(coefficients, start, count, forcing=None, modulus=None):
    terms = list(start)
    while len(terms) < count:
        term = forcing[len(terms) - len(start)] if forcing is not None else 0
        for lag, coefficient in enumerate(coefficients, 1):
            term += coefficient * terms[-lag]
        terms.append(term % modulus if modulus else term)
    return terms[:count]


def given(coefficients, start):
    return ["--coeffs", ",".join(map(str, coefficients)), "--init", ",".join(map(str, start))]


def recur(options, forcing=(), **settings):
    return run("rw-recur", *options.split(), stdin=lines(forcing), **settings)


@pytest.mark.parametrize("options, forcing, expected", [
    ("--coeffs 1,1 --init 0,1 --count 7", [], [0, 1, 1, 2, 3, 5, 8]),
    ("--coeffs 1,1 --init 7,8 --count 1", [], [7]),
    ("--coeffs 1,1 --init 0,1 --count 0", [], []),
    ("--coeffs 1,1 --init 0,1 --nth 100", [], [354224848179261915075]),
    ("--coeffs 1,1 --init 0,1 --nth 1000000000000000000 --mod 1000000007", [], [209783453]),
    ("--coeffs 2,-1 --init 5,8 --nth 1e18", [], [3 * 10**18 + 5]),
    ("--coeffs 3,-2 --init 4,4 --nth 1e18", [], [4]),
    ("--coeffs 9,9 --init 0,0 --nth 1e18", [], [0]),
    ("--coeffs -1 --init 3 --nth 18446744073709551615", [], [-3]),
    ("--coeffs 1/2 --init 1 --count 3", [], [1, 0.5, 0.25]),
    ("--coeffs 1/2 --init -1 --count 3 --mod 7", [], [6, 3, 5]),
    ("--coeffs 2.5,-1 --init 1,0.5 --nth 1000", [], [2.0**-1000]),
    ("--coeffs -1.5 --init 1 --nth 1000000000000000001", [], ["-inf"]),
    ("--coeffs 0.5 --init 1 --nth 1e18", [], [0]),
    ("--coeffs 0,5,0,-4 --init 1,1,4,1 --nth 1001 --float", [], [1]),
    ("--coeffs 0,1.25,0,-0.25 --init 1,1,1,0.25 --nth 1001", [], [2.0**-1000]),
    ("--coeffs 1/3,2/3 --init 0,1 --nth 2.5e18", [], [0.6]),
    ("--coeffs 2 --init 1 --forcing -", [1, 10**20], [1, 3, 10**20 + 6]),
    ("--coeffs 2 --init 1 --forcing - --count 2", [1, 2, "oops"], [1, 3]),
    ("--coeffs 2 --init 1 --forcing - --nth 2", [1, 0.5], [6.5]),
    ("--coeffs 2,0 --init 1,5 --forcing - --nth 1", [], [5]),
])
@pytest.mark.parametrize("ranks", [None, 3])
def test_small_cases(options, forcing, expected, ranks):
    assert recur(options, forcing, ranks=ranks).text == lines(expected)


@pytest.mark.parametrize("options, forcing, message", [
    ("--coeffs 1,1 --init 0 --count 3", [], "as many of each"),
    ("--coeffs 1 --init 0", [], "either --count or --nth"),
    ("--coeffs 1 --init 0 --count 3 --nth 3", [], "either --count or --nth"),
    ("--coeffs 0.5 --init 1 --count 3 --mod 7", [], "not an exact integer"),
    ("--coeffs nan --init 1 --count 3", [], "not a finite number"),
    ("--coeffs 1 --init 0 --count 5 --forcing -", [1, 2], "has 2 rows, but the terms up to f_4 need 4"),
    ("--coeffs 1 --init 0 --count 5 --forcing -", [1, 2, "x", 4], ":3: 'x'"),
    ("--coeffs 1,1 --init 0,1 --nth 1000000000000000", [], "about 2.1e+14 digits"),
    ("--coeffs 0,5,0,-4 --init 1,1,4,1 --nth 1000000001 --float", [], "lost to cancellation"),
    ("--coeffs 1,1 --init 0,1 --count 1000000000000000", [], "about 2.1e+14 digits"),
    ("--coeffs 0,0,0,0,0,0,0,1,1 --init 1,0,0,0,0,0,0,0,0 --nth 1e15", [], "digits"),
])
@pytest.mark.parametrize("ranks", [None, 2])
def test_refusals(options, forcing, message, ranks):
    result = recur(options, forcing, ranks=ranks)
    assert message in result.error()
    assert result.stdout == b""


@pytest.mark.parametrize("seed", range(40))
def test_a_far_term_is_that_of_the_loop(seed):
    draw = random.Random(seed)
    order, index = draw.choice([1, 2, 2, 3, 6]), draw.choice([0, 1, 2, 3, draw.randrange(300)])
    coefficients, start = ([draw.randrange(-3, 4) for _ in range(order)] for _ in range(2))
    expected = serial(coefficients, start, index + 1)[-1]
    arguments = [*given(coefficients, start), "--nth", index]
    modulus = draw.choice([1, 2, 12, 2**64 - 1])
    assert int(run("rw-recur", *arguments).text) == expected
    assert int(run("rw-recur", *arguments, "--mod", modulus).text) == expected % modulus
    assert float(run("rw-recur", *arguments, "--float").text) == pytest.approx(expected, 1e-15, 1e-15)


@pytest.mark.parametrize("coefficients, count, modulus", [
    ([1, 1], 9000, None), ([0, -1], 250_000, None), ([10**30, -7, 0], 300, None),
    ([2**63, 5, -1], 250_000, 2**64 - 59), (list(range(40)), 5000, 1000),
])
@pytest.mark.parametrize("forced", [False, True])
def test_exact_terms_on_any_ranks(tmp_path, coefficients, count, modulus, forced):
    draw = random.Random(count)
    start = [draw.randrange(1000) for _ in coefficients]
    forcing = [draw.randrange(-10**9, 10**9) if forced else 0 for _ in range(count)]
    (tmp_path / "g").write_text(lines(forcing))
    options = [*(["--forcing", tmp_path / "g"] if forced else []), *(["--mod", modulus] if modulus else [])]
    expected = serial(coefficients, start, count, forcing, modulus)
    assert same_on_all_ranks("rw-recur", *given(coefficients, start), "--count", count, *options) == lines(expected)
    assert int(run("rw-recur", *given(coefficients, start), "--nth", count - 1, *options, ranks=3).text) == expected[-1]


def float_terms(folder, coefficients, start, forcing, ranks=None):
    np.save(folder / "g.npy", forcing)
    assert run("rw-recur", *given(coefficients, start), "--forcing", folder / "g.npy", "-o", folder / "f.npy",
               ranks=ranks).text == ""
    return np.load(folder / "f.npy")


def assert_as_accurate_as_the_loop(folder, coefficients, start, forcing):
    count = len(start) + len(forcing)
    with decimal.localcontext(decimal.Context(prec=80)):
        exact = [[decimal.Decimal(float(value)) for value in values] for values in (coefficients, start, forcing)]
        true = np.array(serial(exact[0], exact[1], count, exact[2]), float)
    loop = np.array(serial([float(value) for value in coefficients], start, count, forcing.tolist()))
    ours = float_terms(folder, coefficients, start, forcing)
    assert np.max(np.abs(ours - true)) <= 10 * np.max(np.abs(loop - true)) + math.ulp(np.max(np.abs(true)))


@pytest.mark.parametrize("order", range(2, 9))
@pytest.mark.parametrize("cutoff", [0.2, 0.01, 0.001])
def test_butterworth_filters(tmp_path, order, cutoff):
    numerator, denominator = signal.butter(order, cutoff)
    count = 12_000
    noise = np.random.default_rng(order).normal(size=count)
    for source in [noise, np.ones(count), np.cos(np.arange(count) * 2.0)]:
        forcing = signal.lfilter(numerator, [1], source)
        assert_as_accurate_as_the_loop(tmp_path, -denominator[1:], [0.0] * order, forcing)


def test_a_filter_at_rest_stays_so(tmp_path):
    numerator, denominator = signal.butter(5, 0.003)
    assert_as_accurate_as_the_loop(tmp_path, -denominator[1:], [1.0] * 5, np.full(5000, numerator.sum()))


def test_a_start_that_the_forcing_cancels(tmp_path):
    assert_as_accurate_as_the_loop(tmp_path, [1.0], [1e20], np.array([-1e20] + [1e5] * 5000))
    assert float_terms(tmp_path, [1.0], [1e20], np.array([-1e20] + [1.0] * 5000))[-1] == 5000


@pytest.mark.parametrize("coefficients", [[1.01], [3.5, 1.5], [1e300]])
def test_an_unstable_recurrence_stays_on_zeros(coefficients):
    found = run("rw-recur", *given(coefficients, [0] * len(coefficients)), "--count", 100_000, ranks=2)
    assert found.text == "0\n" * 100_000


@pytest.mark.parametrize("order", [3, 200])
def test_float_terms_on_any_ranks(tmp_path, order):
    forcing = np.random.default_rng(1).normal(size=150_001)
    (tmp_path / "g").write_text(lines(forcing))
    coefficients = [0.999 / order] * order
    found = same_on_all_ranks("rw-recur", *given(coefficients, [0] * order), "--forcing", tmp_path / "g")
    expected = signal.lfilter([1], [1] + [-value for value in coefficients], forcing)
    np.testing.assert_allclose(np.array(found.split()[order:], float), expected, rtol=0, atol=1e-11)
