"""The goals of rw-recur."""

from pathlib import Path

import numpy
from scipy import signal

import harness

TERMS = 10**8


def options_for(coefficients: list[float]) -> list[str]:
    return ["--coeffs", ",".join(map(str, coefficients)), "--init", ",".join("0" * len(coefficients))]


def race(scratch: Path) -> None:
    forcing = numpy.random.default_rng(1).normal(size=TERMS)
    numpy.save(scratch / "forcing.npy", forcing)
    result = scratch / "result.npy"

    def low_pass(order: int, cutoff: float) -> list[str]:
        denominator = signal.butter(order, cutoff)[1]
        terms, peer = harness.time_call(lambda: numpy.asarray(signal.lfilter([1], denominator, forcing)))
        command = harness.tool("rw-recur", *options_for(list(-denominator[1:])), "--forcing", scratch / "forcing.npy")
        row = harness.race_row(f"1e8 floats, order {order}, cutoff {cutoff}", "scipy.signal.lfilter", peer, 2,
                               command, result)
        assert numpy.abs(numpy.load(result)[order:] - terms).max() < 1e-4 * numpy.abs(terms).max()
        return row

    def fibonacci() -> list[str]:
        last_digits, peer = harness.compiled_peer("fibonacci", TERMS)
        command = harness.tool("rw-recur", "--coeffs", "1,1", "--init", "0,1", "--nth", TERMS)
        row = harness.race_row("Exact F(1e8)", "GMP", peer, 1 / 1.5, command, scratch / "result.txt")
        assert int((scratch / "result.txt").read_text()[-10:]) == int(last_digits)
        return row

    harness.print_table("Against the peers", harness.RACE_HEADER,
                        [*(low_pass(order, 0.1) for order in range(1, 5)), low_pass(4, 0.001), fibonacci()])


def whole_process(scratch: Path) -> None:
    decimals = harness.write_column(scratch / "decimals.txt", numpy.random.default_rng(2).random(10**7))
    fibonacci = ["--coeffs", "1,1", "--init", "0,1"]
    jobs: dict[str, harness.Command] = {
        "F(1e18), modular": [*fibonacci, "--nth", 10**18, "--mod", 10**9 + 7],
        "Term 1e18 of order 1,000, modular": [*options_for([1] * 1000), "--nth", 10**18, "--mod", 10**9 + 7],
        "1e7 terms, modular": [*fibonacci, "--count", 10**7, "--mod", 2**61 - 1],
        "The first 50,000 Fibonacci numbers": [*fibonacci, "--count", 50_000],
        "1e7 small exact terms": ["--coeffs", "2,-1", "--init", "0,7", "--count", 10**7],
        "1e7 floats, from text to text": [*options_for([0.5, 0.25]), "--forcing", decimals],
    }
    harness.print_whole_process({label: harness.tool("rw-recur", *job) for label, job in jobs.items()})


SECTIONS = {"race": race, "process": whole_process}
