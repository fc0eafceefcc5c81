"""rw-random against published check values, plain loops, NumPy and SciPy."""

import subprocess

import numpy as np
import pytest
from scipy import special
from tools import command, lines, run, same_on_all_ranks


def draws(options):
    return [int(word) for word in run("rw-random", "--dist", "raw", *options.split()).text.split()]


def array(folder, options, ranks=None):
    assert run("rw-random", *options.split(), "-o", folder / "a.npy", ranks=ranks).text == ""
    return np.load(folder / "a.npy")


def test_published_check_values(tmp_path):
    assert draws("--engine minstd --skip 9999 --count 1") == [399268537]
    assert draws("--engine lcg --multiplier 16807 --modulus 2147483647 --count 10000")[-1] == 1043618065
    assert draws("--seed 42 --stream 54 --count 3") == [0x86b1da1d72062b68, 0x1304aa46c9853d39, 0xa3670e9e0dd50358]
    uniform = array(tmp_path, "--engine mrg32k3a --seed 12345 --count 1e7")
    assert (round(uniform[0], 10), round(uniform.sum(), 2)) == (0.1270111220, 5001090.95)


def test_pcg64_is_that_of_numpy_far_along_the_stream(tmp_path):
    bits = np.random.PCG64()
    bits.state = {**bits.state, "state": {"state": 2 * 5 + 1 + 77, "inc": 2 * 5 + 1}}
    bits.advance(1 + 3 * (2**64 - 1))
    found = array(tmp_path, f"--seed 77 --stream 5 --skip {2**64 - 1} --width 3 --count 50001", ranks=3)
    assert np.array_equal(found, np.random.Generator(bits).random((50001, 3)))


def mrg32k3a(first, second, count):
    for _ in range(count):
        first = [*first[1:], (1403580 * first[1] - 810728 * first[0]) % 4294967087]
        second = [*second[1:], (527612 * second[2] - 1370589 * second[0]) % 4294944443]
        yield (first[2] - second[2]) % 4294967087 or 4294967087


def test_mrg32k3a_and_its_second_stream():
    assert draws("--engine mrg32k3a --seed 9 --skip 1000 --count 5000") == list(mrg32k3a([9] * 3, [9] * 3, 6000))[1000:]
    states = []
    for last_row, modulus in [([-810728, 1403580, 0], 4294967087), ([-1370589, 0, 527612], 4294944443)]:
        jump = np.array([[0, 1, 0], [0, 0, 1], last_row], object)
        for _ in range(127):
            jump = jump.dot(jump) % modulus
        states.append(list(jump.dot([12345] * 3) % modulus))
    assert draws("--engine mrg32k3a --seed 12345 --stream 1 --count 10") == list(mrg32k3a(*states, 10))


@pytest.mark.parametrize("modulus", [2, 1000, 2**48, 2**64 - 59, 2**64])
def test_any_lcg(tmp_path, modulus):
    states = [12345]
    for _ in range(1100):
        states.append((6364136223846793005 * states[-1] + 11) % modulus)
    options = f"--engine lcg --multiplier 6364136223846793005 --increment 11 --modulus {modulus} --seed 12345"
    assert draws(f"{options} --skip 99 --count 1001") == states[100:]
    np.testing.assert_allclose(array(tmp_path, f"{options} --count 1100"), [x / modulus for x in states[1:]], 3e-16)


@pytest.mark.parametrize("engine", ["pcg64", "minstd"])
def test_normal_and_disc_are_functions_of_the_uniform_stream(tmp_path, engine):
    uniform = array(tmp_path, f"--engine {engine} --count 500000 --width 2")
    np.testing.assert_allclose(array(tmp_path, f"--engine {engine} --count 500000 --width 2 --dist normal"),
                               special.ndtri(uniform), rtol=3e-15)
    disc = array(tmp_path, f"--engine {engine} --count 500000 --dist disc")
    expected = np.sqrt(uniform[:, 0]) * np.exp(2j * np.pi * uniform[:, 1])
    np.testing.assert_allclose(disc[:, 0] + 1j * disc[:, 1], expected, rtol=0, atol=2e-15)


def test_the_far_tail_of_the_normal_is_finite_and_accurate(tmp_path):
    found = array(tmp_path, f"--engine lcg --multiplier 2 --modulus {2**64} --count 64 --dist normal")
    np.testing.assert_allclose(found, special.ndtri([2.0**k for k in range(-63, 0)] + [2.0**-65]), rtol=3e-15)


@pytest.mark.parametrize("options", [
    "--count 300001", "--count 2 --dist disc", "--engine mrg32k3a --count 50001 --width 7 --dist normal --skip 5",
    "--engine minstd --count 300001 --dist raw",
])
def test_any_ranks_give_one_stream(options):
    assert same_on_all_ranks("rw-random", *options.split()).count("\n") == int(options.split("--count ")[1].split()[0])


@pytest.mark.parametrize("options, message", [
    ("", "--count is required"), ("--count -1", "whole number"), ("--count 1.5", "whole number"),
    ("--count 1 --engine lcg", "needs --multiplier"), ("--count 1 --engine minstd --modulus 7", "go with --engine lcg"),
    ("--count 1 --engine minstd --stream 1", "one stream"), ("--count 1 --engine mrg32k3a --seed 0", "--seed from 1"),
    ("--count 1 --dist disc --width 3", "two columns"),
])
def test_refusals(options, message):
    assert message in run("rw-random", *options.split(), ranks=2).error()


@pytest.mark.parametrize("ranks", [None, 2])
def test_it_pipes_into_rw_scan(ranks):
    options = "--engine minstd --count 20000"
    with subprocess.Popen(command("rw-random", "--dist", "raw", *options.split(), ranks=ranks),
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as source:
        sums = subprocess.run(command("rw-scan", ranks=ranks), stdin=source.stdout, capture_output=True, text=True)
    assert sums.stdout == lines(np.cumsum(draws(options)))
