"""The goals of rw-jd. Each peer runs at the loosest tolerance at which it finds the same eigenvalues, every copy, with
residuals as low as rw-jd asks of itself. Those that factor are given a good shift."""

import importlib
import math
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional

import numpy
import scipy.sparse.linalg

import harness
import sparse_matrices

Peer = Callable[[float], tuple[Any, float]]  # from a tolerance to eigenvectors and seconds
SLOWEST = 30  # seconds, after which a peer is out of the race


@dataclass
class Case:
    matrix: str
    count: int
    shift: float
    goal: float
    is_interior: bool = False

    def arguments(self) -> list[object]:
        source = ["--model", self.matrix] if ":" in self.matrix else [str(sparse_matrices.corpus_file(self.matrix))]
        return [*source, "-k", self.count, *(["--target", self.shift] if self.is_interior else [])]

    def label(self) -> str:
        wanted = f"{self.count} near {self.shift:g}" if self.is_interior else f"lowest {self.count}"
        return f"{self.matrix}, {wanted}"


LOWEST_IN_3D = [Case("hydrogen:32", 10, -0.6, 3), Case("hydrogen:64", 10, -0.6, 3), Case("laplace3d:40", 20, 0, 3)]
FACTORED = [Case("laplace2d:300", 20, 0, 1.5), Case("laplace2d:300", 10, 1, 1.5, True), Case("bodyy4", 11, 1.03, 1.5),
            Case("hydrogen:32", 10, 2, 1.5, True), Case("laplace3d:40", 12, 1, 1.5, True)]
SMALL = [Case("bcsstk13", 10, 0, 1), Case("bcsstk13", 10, 3.34e8, 1, True), Case("bcsstk26", 10, 0, 1),
         Case("nasa1824", 10, 0, 1), Case("1138_bus", 10, 0, 1), Case("1138_bus", 10, 35.6, 1, True),
         Case("nos6", 10, 1.05, 1, True)]


def import_primme() -> Any:
    folder = harness.BIN.parent / "peers"
    if not (folder / "primme").exists() and not list(folder.glob("primme*")):
        subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder, "primme"],
                       check=True, stdout=sys.stderr)
    sys.path.append(str(folder))
    return importlib.import_module("primme")


def peers_for(case: Case, matrix: Any, least: float, scratch: Path) -> Iterator[tuple[str, Peer]]:
    def compiled(name: str, factoriser: str, basis: int) -> tuple[str, Peer]:
        return name + ("" if factoriser == "none" else f" with {factoriser.upper()}"), lambda tolerance: (
            sparse_matrices.run_peer(scratch, matrix.shape[0], name.lower(), factoriser, case.count, case.shift,
                                     tolerance, basis, limit=SLOWEST))

    def in_python(solve: Callable[..., Any], scale: float = 1, **options: object) -> Peer:
        return lambda tolerance: harness.time_call(
            lambda: solve(matrix, case.count, tol=scale * tolerance, **options)[1], runs=1)

    is_3d = "hydrogen" in case.matrix or "3d" in case.matrix
    if case in LOWEST_IN_3D:
        scale = least / scipy.sparse.linalg.norm(matrix, 1)
        for method in ["JDQMR_ETol", "GD_Olsen_plusK"]:
            yield f"PRIMME {method}", in_python(import_primme().eigsh, scale, which="SA", method=f"PRIMME_{method}")
        yield "SciPy", in_python(scipy.sparse.linalg.eigsh, which="SA", ncv=4 * case.count)
        yield compiled("Spectra", "none", 4 * case.count)
        yield compiled("SLEPc", "none", 4 * case.count)
    if matrix.shape[0] > 100_000:
        return
    for basis in [2 * case.count + 1, 3 * case.count, 4 * case.count][:2 if is_3d else 3]:
        yield compiled("SLEPc", "mumps" if case.is_interior else "cholmod", basis)
        if not case.is_interior:
            yield compiled("Spectra", "cholmod", basis)
        if not is_3d:
            yield compiled("Spectra", "ldlt", basis)
    if not is_3d:
        yield "SciPy with SuperLU", in_python(scipy.sparse.linalg.eigsh, sigma=case.shift)


def is_as_good(matrix: Any, vectors: Any, ours: Any) -> bool:
    if vectors.shape[1] != len(ours):
        return False
    values = numpy.einsum("ij,ij->j", vectors, matrix @ vectors)
    residuals = numpy.linalg.norm(matrix @ vectors - vectors * values, axis=0)
    limits = numpy.maximum(1e-8 * abs(values), ours[:, 1].max())
    return bool(numpy.allclose(numpy.sort(values), ours[:, 0], rtol=1e-6, atol=0) and all(residuals <= 2 * limits))


def time_peer(peer: Peer, matrix: Any, ours: Any, to_beat: float) -> Optional[float]:
    for tolerance in [1e-8, 1e-10, 1e-12, 1e-14]:
        try:
            vectors, seconds = peer(tolerance)
        except subprocess.SubprocessError:
            return None
        if seconds > 1.5 * to_beat:
            return None
        if is_as_good(matrix, vectors, ours):
            return statistics.median([seconds, *(peer(tolerance)[1] for _ in range(0 if seconds > 3 else 4))])
    return None


def race_row(case: Case, matrix: Any, scratch: Path) -> list[str]:
    command = harness.tool("rw-jd", *case.arguments(), "-o", scratch / "ours.npy")
    runs = [harness.stats(command)["counters"] for _ in range(5)]
    solve, check = (statistics.median(run[name] for run in runs) for name in ["solve_seconds", "check_seconds"])
    ours = numpy.load(scratch / "ours.npy")[:, 1:3]
    sparse_matrices.save_for_peers(matrix, scratch)
    best, best_name = math.inf, "none"
    for name, peer in peers_for(case, matrix, abs(ours[:, 0]).min(), scratch):
        seconds = time_peer(peer, matrix, ours, best)
        if seconds is not None and seconds < best:
            best, best_name = seconds, name
    whole = harness.measure(command, runs=3)
    return [case.label(), runs[0]["method"], harness.seconds(solve), f"{best_name}, {harness.seconds(best)}",
            harness.ratio(best / solve), harness.at_least(best / solve, case.goal),
            harness.ratio(best / (solve + check)), harness.seconds(whole.seconds), harness.megabytes(whole.peak_bytes)]


def race(title: str, cases: list[Case]) -> Callable[[Path], None]:
    def section(scratch: Path) -> None:
        loaded = ((case, sparse_matrices.load(case.matrix)) for case in cases)
        harness.print_table(title, ["Case", "Method", "Solve", "Best peer", "Speed-up", "Goal", "With the check",
                                    "Whole process", "Peak"],
                            (race_row(case, matrix, scratch) for case, matrix in loaded if matrix is not None))

    return section


def methods(_: Path) -> None:
    harness.print_whole_process({f"hydrogen:32 near -15, by {method}": harness.tool(
        "rw-jd", "--model", "hydrogen:32", "--target", -15, "--method", method)
        for method in ["chebyshev", "shift-invert", "batched-qr"]})


def ranks(_: Path) -> None:
    job, idle = ["--model", "hydrogen:64"], ["--model", "hydrogen:4"]
    harness.print_ranks("rw-jd", "hydrogen:64", job, idle, goal=1.6)

    def peak(arguments: list[str], count: int) -> float:
        used = harness.stats(harness.tool("rw-jd", *arguments, ranks=count))["per_rank"]
        return float(max(rank["peak_rss_bytes"] for rank in used))

    counts = [1, 2, 4, 8]
    harness.print_table("The busiest rank's memory above start-up", ["Ranks", *map(str, counts)],
                        [["hydrogen:64", *(harness.megabytes(peak(job, n) - peak(idle, n)) for n in counts)]])


SECTIONS = {"3d": race("Lowest states in 3D", LOWEST_IN_3D), "factored": race("2D, and inside the spectrum", FACTORED),
            "small": race("Small and ill-conditioned", SMALL), "methods": methods, "ranks": ranks}
