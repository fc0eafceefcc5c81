"""The goals of rw-random."""

from pathlib import Path

import numpy

import harness

COUNT = 10**8


def last_from_numpy() -> str:
    """Fills one buffer again and again, from the state that seed 1 and stream 0 give."""
    bits = numpy.random.PCG64()
    bits.state = {"bit_generator": "PCG64", "state": {"state": 2, "inc": 1}, "has_uint32": 0, "uinteger": 0}
    generator = numpy.random.Generator(bits.advance(1))
    values = numpy.empty(COUNT // 1000)
    for _ in range(1000):
        generator.random(out=values)
    return repr(float(values[-1]))


def race(scratch: Path) -> None:
    def row(engine: str, peer_name: str, goal: float) -> list[str]:
        last, peer = harness.time_call(last_from_numpy) if engine == "pcg64" else harness.compiled_peer(engine, COUNT)
        command = harness.tool("rw-random", "--engine", engine, "--count", COUNT)
        found = harness.race_row(f"1e8 uniform, {engine}", peer_name, peer, goal, command, scratch / "result.npy")
        assert numpy.load(scratch / "result.npy")[-1] == float(last)
        return found

    cases = [("pcg64", "NumPy", 2), ("minstd", "std::minstd_rand", 8), ("mrg32k3a", "a plain loop", 3)]
    harness.print_table("Against the peers", harness.RACE_HEADER, (row(*case) for case in cases))


def whole_process(_: Path) -> None:
    array = ["--count", COUNT, "--format", "npy"]
    jobs: dict[str, harness.Command] = {
        "1e7 uniform, as text": ["--count", 10**7],
        "1e8 normal, as .npy": [*array, "--dist", "normal"],
        "1e8 points in the disc, as .npy": [*array, "--dist", "disc"],
        "1e7 rows of 10, as .npy": ["--count", 10**7, "--width", 10, "--format", "npy"],
        "1e8 from an lcg modulo 2^61 - 1, as .npy": [*array, "--multiplier", 37, "--modulus", 2**61 - 1],
    }
    harness.print_whole_process({label: harness.tool("rw-random", *job) for label, job in jobs.items()})


SECTIONS = {"race": race, "process": whole_process}
