"""The goals of rw-tsqr. The driver in bench/tsqr/ times each method on a random matrix in memory."""

import math
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Optional

import numpy

import harness

SHAPES = [(10**6, 8), (10**6, 32), (10**6, 128), (10**5, 512)]
NUMPY_QR = "import numpy, sys; numpy.savetxt(sys.argv[2], numpy.linalg.qr(numpy.load(sys.argv[1]), mode='r'))"


def times_of(shape: tuple[int, int], part: str, methods: list[str], ranks: Optional[int] = None) -> dict[str, float]:
    """Each method's seconds at its best block sizes. All must find the same R."""
    command = harness.tool("bench-tsqr", *shape, part, *methods, ranks=ranks)
    rows = [line.split() for line in subprocess.check_output(list(map(str, command)), text=True).splitlines()]
    assert all(math.isclose(float(last), float(rows[0][2])) for name, _, last in rows if name != "dgemm")
    return {name: min(float(row[1]) for row in rows if row[0] == name) for name, _, _ in rows}


def race(_: Path) -> None:
    def rows() -> Iterator[list[str]]:
        peak = 2 * 10**4 * 2000**2 / times_of((10**4, 2000), "r", ["dgemm"])["dgemm"]
        for (m, n) in SHAPES:
            tuned = [f"dlatsqr:{rows}:{columns}" for rows in (1024, 2048, 4096) for columns in (4, 8, 16, 32)
                     if n / 32 <= columns <= n]
            tuned = [min(tuned, key=lambda method: times_of((m // 10, n), "r", [method])["dlatsqr"])]
            usual = ["dgeqrf", f"dgeqrt:0:{min(n, 32) if n < 512 else 128}", "Eigen", *(["dgeqr"] if n <= 32 else [])]
            for part in "rq":
                times = times_of((m, n), part, ["ours", *tuned, *usual])
                ours, tall = times.pop("ours"), times.pop("dlatsqr")
                best = min(times, key=lambda name: times[name])
                is_narrow = n <= (128 if part == "r" else 32)
                tall_goal = 1 if part == "q" or n > 32 else 2 if n == 8 else 1.7
                yield [f"{m:,} × {n}", "R" if part == "r" else "R and Q", harness.seconds(ours),
                       f"{(2 if part == 'r' else 4) * m * n * n / ours / peak:.0%}",
                       harness.ratio(tall / ours), harness.at_least(tall / ours, tall_goal),
                       f"{harness.ratio(times[best] / ours)} ({best})",
                       harness.at_least(times[best] / ours, 2 if is_narrow else 1)]

    harness.print_table("Against the peers", ["Matrix", "Result", "Time", "Of dgemm's rate", "On tuned dlatsqr", "Goal",
                                              "On the best other", "Goal"], rows())


def race_scalapack(_: Path) -> None:
    def row(shape: tuple[int, int]) -> list[str]:
        times = times_of(shape, "r", ["ours", *(f"pdgeqrf:0:{block}" for block in (4, 8, 16))], ranks=2)
        speedup = times["pdgeqrf"] / times["ours"]
        return [f"{shape[0]:,} × {shape[1]}", harness.seconds(times["ours"]), harness.seconds(times["pdgeqrf"]),
                harness.ratio(speedup), harness.at_least(speedup, 4)]

    harness.print_table("R on two ranks", ["Matrix", "Time", "pdgeqrf", "Speed-up", "Goal"], map(row, SHAPES[:3]))


def write_matrix(path: Path, rows: int, columns: int) -> Path:
    harness.run_once(harness.tool("rw-random", "--count", rows, "--width", columns, "-o", path))
    return path


def whole_process(scratch: Path) -> None:
    array, text = (write_matrix(scratch / name, 10**6, 32) for name in ["a.npy", "a.csv"])
    ours = harness.measure(harness.tool("rw-tsqr", "qr", array), scratch / "ours.txt")
    peer = harness.measure([sys.executable, "-c", NUMPY_QR, array, scratch / "theirs.txt"])
    our_r, their_r = (abs(numpy.loadtxt(scratch / name)) for name in ["ours.txt", "theirs.txt"])
    numpy.testing.assert_allclose(our_r, their_r, rtol=0, atol=1e-10)
    speedup = peer.seconds / ours.seconds
    harness.print_table("1,000,000 × 32, from .npy to R", ["rw-tsqr", "Peak", "numpy.linalg.qr", "Speed-up", "Goal"],
                        [[harness.seconds(ours.seconds), harness.megabytes(ours.peak_bytes),
                          harness.seconds(peer.seconds), harness.ratio(speedup), harness.at_least(speedup, 5)]])
    jobs: dict[str, harness.Command] = {
        "A regression on 20 rows": ["regress", harness.ROOT / "data/houses.csv", "--response", "price"],
        "1,000,000 × 32, Q to .npy": ["qr", array, "--q", scratch / "q.npy"],
        "The same, svd --center with U": ["svd", array, "--center", "--u", scratch / "q.npy"],
        "The same from CSV, regress": ["regress", text, "--response", 1],
    }
    harness.print_whole_process({label: harness.tool("rw-tsqr", *job) for label, job in jobs.items()})


def ranks(scratch: Path) -> None:
    job = ["qr", write_matrix(scratch / "a.npy", 10**6, 128)]
    harness.print_ranks("rw-tsqr", "1,000,000 × 128", job, ["qr", write_matrix(scratch / "b.npy", 1, 1)], goal=1.8)


def gpu(scratch: Path) -> None:
    rows = [[label, *harness.gpu_cells(times)] for label, times in harness.gpu_race("dense")]
    if rows:
        harness.print_table("On a GPU", harness.GPU_HEADER, rows)


SECTIONS = {"race": race, "scalapack": race_scalapack, "process": whole_process, "ranks": ranks, "gpu": gpu}
