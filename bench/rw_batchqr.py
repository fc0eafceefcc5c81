"""The goals of rw-batchqr, against SuiteSparseQR with one analysis for all shifts. Both times include the analysis."""

import statistics
from pathlib import Path
from typing import Any

import numpy
import scipy.io

import harness
import sparse_matrices

# The matrix, the number of shifts, and the goal.
CASES = [("1138_bus", 64, 6), ("nos6", 64, 6), ("mhd4800b", 64, 6), ("plat1919", 64, 1), ("bcsstk26", 64, 1),
         ("bcsstk13", 64, 1), ("bodyy4", 64, 1), ("laplace2d:100", 64, 1), ("laplace3d:20", 64, 1),
         ("hydrogen:24", 8, 1), ("1138_bus", 1, 1), ("laplace2d:100", 1, 1), ("laplace3d:20", 1, 1)]


def write_job(matrix: Any, count: int, scratch: Path) -> list[object]:
    """For us and for the peer. The shifts lie inside the spectrum."""
    random = numpy.random.default_rng(count)
    shifts = numpy.median(matrix.diagonal()) * random.uniform(0, 1, count)
    for name, array in [("shifts", shifts), ("side", random.normal(size=matrix.shape[0]))]:
        array.tofile(scratch / name)
        numpy.save(scratch / f"{name}.npy", array)
    scipy.io.mmwrite(scratch / "a.mtx", matrix, precision=17)
    sparse_matrices.save_for_peers(matrix, scratch)
    return [scratch / "a.mtx", "--shifts", scratch / "shifts.npy", "--rhs", scratch / "side.npy"]


def race(scratch: Path) -> None:
    def row(name: str, matrix: Any, count: int, goal: float) -> list[str]:
        job = write_job(matrix, count, scratch)
        runs = [sparse_matrices.run_peer(scratch, matrix.shape[0], "spqr") for _ in range(3)]
        cells = harness.race_row(f"{name}, {count} shift{'s' * (count > 1)}", "SPQR",
                                 statistics.median(seconds for _, seconds in runs), goal,
                                 harness.tool("rw-batchqr", *job), scratch / "x.npy")
        theirs = runs[0][0]
        differences = numpy.linalg.norm(numpy.load(scratch / "x.npy") - theirs, axis=0)
        assert all(differences < 1e-5 * numpy.linalg.norm(theirs, axis=0))
        return cells

    loaded = ((name, sparse_matrices.load(name), count, goal) for name, count, goal in CASES)
    harness.print_table("Against SuiteSparseQR", harness.RACE_HEADER,
                        (row(*case) for case in loaded if case[1] is not None))


def ranks(scratch: Path) -> None:
    (scratch / "idle").mkdir()
    job = [*write_job(sparse_matrices.load("laplace2d:100"), 1024, scratch), "-o", scratch / "x.npy"]
    idle = write_job(sparse_matrices.load("laplace2d:2"), 1, scratch / "idle")
    harness.print_ranks("rw-batchqr", "laplace2d:100, 1,024 shifts", job, idle)


SECTIONS = {"race": race, "ranks": ranks}
