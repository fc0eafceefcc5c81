"""The goals of rw-batchqr, against SuiteSparseQR with one analysis for all shifts. Both times include the analysis."""

import statistics
from collections.abc import Iterator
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
GPU_CASES = ["1138_bus", "nos6", "mhd4800b", "plat1919", "bcsstk26", "nasa1824", "bcsstk13", "bodyy4", "lap2D_5pt_n100"]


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


def gpu(scratch: Path) -> None:
    def rows() -> Iterator[list[str]]:
        for name in GPU_CASES:
            if (matrix := sparse_matrices.load(name)) is None:
                continue
            write_job(matrix, 32, scratch)
            each = sparse_matrices.run_peer(scratch, matrix.shape[0], "spqr")[1] / 32
            for count in [128, 1024]:
                write_job(matrix, count, scratch)
                for _, times in harness.gpu_race("sparse", scratch):
                    speedup = count * each / times[0]
                    yield [f"{name}, {count}", *harness.gpu_cells(times), harness.ratio(speedup),
                           harness.at_least(speedup, 6)]

    write_job(sparse_matrices.load("laplace2d:2"), 1, scratch)
    if harness.gpu_race("sparse", scratch):
        harness.print_table("On a GPU", [*harness.GPU_HEADER, "Resident against SPQR", "Goal"], rows())


SECTIONS = {"race": race, "ranks": ranks, "gpu": gpu}
