"""The goals of rw-polyeval."""

import math
from pathlib import Path
from typing import Any

import numpy

import harness

MODULUS = 2**61 - 1


def save(folder: Path, name: str, values: Any) -> tuple[Path, Path]:
    """As an array for us, and bare for the compiled peers."""
    numpy.save(folder / f"{name}.npy", values)
    values.tofile(folder / f"{name}.raw")
    return folder / f"{name}.npy", folder / f"{name}.raw"


def race(scratch: Path) -> None:
    random = numpy.random.default_rng(1)
    result = scratch / "result.npy"

    def one_point() -> list[str]:
        array, raw = save(scratch, "coefficients", random.random(10**8))
        value, peer = harness.compiled_peer("horner", raw, 0.99999999)
        row = harness.race_row("1e8 floats, one point", "scalar Horner", peer, 3,
                               harness.tool("rw-polyeval", array, "--at", 0.99999999), result)
        assert math.isclose(numpy.load(result)[0], float(value), rel_tol=1e-9)
        return row

    def many_points() -> list[str]:
        coefficients, points = random.random(100), random.random(10**6)
        values, peer = harness.time_call(lambda: numpy.polyval(coefficients[::-1], points))
        files = [save(scratch, "coefficients", coefficients)[0], "--points", save(scratch, "points", points)[0]]
        row = harness.race_row("100 floats, 1e6 points", "numpy.polyval", peer, 2,
                               harness.tool("rw-polyeval", *files), result)
        assert numpy.array_equal(numpy.load(result), values)
        return row

    def modular(terms: int, points: int, methods: list[str]) -> list[str]:
        coefficients, xs = (save(scratch, name, random.integers(MODULUS, size=size))
                            for name, size in [("coefficients", terms), ("points", points)])
        value, peer = min((harness.compiled_peer("flint", coefficients[1], xs[1], MODULUS, method)
                           for method in methods), key=lambda found: found[1])
        row = harness.race_row(f"{terms:,} residues, {points:,} points", "FLINT", peer, 2,
                               harness.tool("rw-polyeval", coefficients[0], "--points", xs[0], "--mod", MODULUS),
                               result)
        assert numpy.load(result)[-1] == int(value)
        return row

    harness.print_table("Against the peers", harness.RACE_HEADER, [
        one_point(), many_points(), modular(10**8, 1, ["horner"]), modular(100, 10**6, ["horner", "fast"]),
        modular(5000, 5000, ["horner", "fast"]), modular(100_000, 100_000, ["fast"])])


def whole_process(scratch: Path) -> None:
    random = numpy.random.default_rng(2)
    digits = harness.write_column(scratch / "digits.txt", random.integers(10, size=10**7))
    decimals = harness.write_column(scratch / "decimals.txt", random.random(10**7))
    jobs: dict[str, harness.Command] = {
        "20 fractions, exact": [harness.ROOT / "data/exp-series.txt", "--at", "1/2"],
        "1e7 decimals from text, one point": [decimals, "--at", 0.9999999],
        "1e7 integers from text, modular": [digits, "--at", 10, "--mod", MODULUS],
        "1e7 integers from text, exact at 10": [digits, "--at", 10],
        "20 fractions at 1e7 decimals from text": [harness.ROOT / "data/exp-series.txt", "--points", decimals],
    }
    harness.print_whole_process({label: harness.tool("rw-polyeval", *job) for label, job in jobs.items()})


SECTIONS = {"race": race, "process": whole_process}
