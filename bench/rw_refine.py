"""The goals of rw-refine. Both sides read the same text, and write .node, .ele and any .poly."""

import json
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional

import numpy

import harness

SQUARE = numpy.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])


def find_triangle() -> str:
    prefix = harness.BIN.parent / "peers" / "triangle"
    found = shutil.which("triangle") or shutil.which("triangle", path=prefix / "bin")
    if not found:
        subprocess.run(["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", "triangle"], check=True,
                       stdout=sys.stderr)
    return str(found or prefix / "bin" / "triangle")


def save(scratch: Path, rings: list[Any], points: Any = (), holes: Any = ()) -> Path:
    """A .poly file of closed rings and free points, or a .node file if there are no rings."""
    def section(header: str, rows: Any) -> str:
        return f"{len(rows)}{header}\n" + "".join(f"{k + 1} {a!r} {b!r}\n" for k, (a, b) in enumerate(rows))

    firsts = numpy.cumsum([1, *map(len, rings)]).tolist()
    segments = [(first + k, first + (k + 1) % len(ring))
                for first, ring in zip(firsts, rings) for k in range(len(ring))]
    text = section(" 2 0 0", numpy.concatenate([*rings, numpy.reshape(points, (-1, 2))]).tolist())
    path = scratch / ("in.poly" if rings else "in.node")
    path.write_text(text + (section(" 0", segments) + section("", holes) if rings else ""))
    return path


def uniform(count: int) -> Any:
    return numpy.random.default_rng(count).uniform(size=(count, 2))


def circle(count: int) -> Any:
    return numpy.exp(2j * numpy.pi * numpy.arange(count) / count).view(float).reshape(-1, 2)


def perforated(scratch: Path) -> Path:
    centres = (numpy.indices((10, 10)).reshape(2, -1).T + 0.5) / 10
    return save(scratch, [SQUARE, *(centre + 0.025 * circle(64) for centre in centres)], holes=centres.tolist())


def coastline(doublings: int) -> Any:
    """Each step bends every edge at a random point. The bends are too slight for the line to cross itself."""
    random = numpy.random.default_rng(doublings)
    ring = circle(8).view(complex).ravel()
    for _ in range(doublings):
        bends = random.uniform(0.35, 0.65, len(ring)) + 1j * random.uniform(-0.17, 0.17, len(ring))
        ring = numpy.c_[ring, ring + bends * (numpy.roll(ring, -1) - ring)].ravel()
    return ring.view(float).reshape(-1, 2)


@dataclass
class Case:
    label: str
    write: Callable[[Path], Path]
    angle: int = 30
    area: Optional[float] = None
    goal: Optional[float] = 3

    def options(self) -> list[object]:
        return ["--min-angle", self.angle, *(["--max-area", self.area] if self.area else [])]

    def switches(self, path: Path) -> str:
        return "-" + "p" * (path.suffix == ".poly") + (f"q{self.angle}" if self.angle else "") + (
            f"a{self.area:.15f}" if self.area else "")


POINTS = Case("1e6 points", lambda scratch: save(scratch, [], uniform(10**6)), angle=0, goal=2)
REFINED = [Case("1e6 points in a square", lambda scratch: save(scratch, [SQUARE], uniform(10**6))),
           Case("100 holes, area 2.5e-7", perforated, area=2.5e-7),
           Case("Coastline of 524,288 segments", lambda scratch: save(scratch, [coastline(16)]))]
OTHERS = [Case("Coastline of 8,192 segments, area 2e-6, 20 degrees",
               lambda scratch: save(scratch, [coastline(10)]), angle=20, area=2e-6, goal=None),
          Case("2e5 points in clusters, 33 degrees",
               lambda scratch: save(scratch, [SQUARE], 0.01 + 0.98 * uniform(200_000) ** 3), angle=33, goal=None),
          Case("Circle of 20,000 segments", lambda scratch: save(scratch, [circle(20_000)]), goal=None),
          Case("Grid of 1e6 points", lambda scratch: save(scratch, [], numpy.indices((1000, 1000)).T / 10),
               angle=0, goal=None),
          Case("Coastline of 2,048 segments", lambda scratch: save(scratch, [coastline(8)]), goal=None)]


@dataclass
class Run:
    compute: float
    whole: float
    triangles: int


def race(scratch: Path, command: harness.Command, compute: Callable[[str], float], result: str) -> Run:
    """Medians of three runs, none of which pays for freeing the last one's files."""
    times = []
    for _ in range(3):
        for old in scratch.glob(f"{result}.*"):
            old.unlink()
        start = time.perf_counter()
        printed = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True).stdout
        times.append((time.perf_counter() - start, compute(printed)))
    with open(scratch / f"{result}.ele") as elements:
        triangles = int(elements.readline().split()[0])
    return Run(statistics.median(t[1] for t in times), statistics.median(t[0] for t in times), triangles)


def run_ours(scratch: Path, path: Path, case: Case) -> tuple[Run, int]:
    stats = scratch / "stats.json"
    run = race(scratch, harness.tool("rw-refine", path, *case.options(), "-o", scratch / "out.ele", "--stats", stats),
               lambda _: float(json.loads(stats.read_text())["seconds"]["compute"]), "out")
    return run, json.loads(stats.read_text())["per_rank"][0]["peak_rss_bytes"]


def run_triangle(scratch: Path, path: Path, case: Case) -> Run:
    def compute(printed: str) -> float:
        return sum(map(float, re.findall(r"(?:Delaunay|Segment|Hole|Quality) milliseconds: +(\d+)", printed))) / 1000

    return race(scratch, [find_triangle(), case.switches(path), path], compute, "in.1")


def rows_for(scratch: Path, case: Case) -> list[list[str]]:
    path = case.write(scratch)
    ours, peak = run_ours(scratch, path, case)
    peers = {"Triangle": run_triangle(scratch, path, case)}
    if case.angle == 0:
        peers["CGAL"] = race(scratch, harness.tool("bench-cgal", path, scratch / "cgal"), float, "cgal")
        assert all(peer.triangles == ours.triangles for peer in peers.values())

    def row(name: str, peer: Run) -> list[str]:
        gains = [peer.compute / ours.compute, peer.whole / ours.whole]
        return [case.label, name, f"{harness.seconds(ours.compute)}, {harness.ratio(gains[0])}",
                f"{harness.seconds(ours.whole)}, {harness.ratio(gains[1])}",
                harness.at_least(min(gains) if case.angle else gains[1], case.goal) if case.goal else "none",
                f"{ours.triangles:,}, {ours.triangles / peer.triangles:.3f}x", f"{peak / ours.triangles:.0f}"]

    return [row(*peer) for peer in peers.items()]


def against_peers(title: str, cases: list[Case]) -> Callable[[Path], None]:
    return lambda scratch: harness.print_table(
        title, ["Case", "Peer", "Computation", "Whole process", "Goal", "Triangles", "Peak bytes each"],
        (row for case in cases for row in rows_for(scratch, case)))


def scaling(scratch: Path) -> None:
    def row(case: Case) -> list[str]:
        job = [case.write(scratch), *case.options(), "-o", scratch / "out.ele"]

        def total(ranks: Optional[int], threads: int) -> float:
            for old in scratch.glob("out.*"):
                old.unlink()
            command = harness.tool("rw-refine", *job, "--threads", threads, ranks=ranks)
            return float(harness.stats(command)["seconds"]["total"])

        times = numpy.median([[total(None, 1), total(2, 1), total(None, 2)] for _ in range(5)], axis=0)
        return [case.label, harness.seconds(times[0]),
                *(f"{harness.ratio(times[0] / t)}, {harness.at_least(times[0] / t, 1.7)}" for t in times[1:])]

    harness.print_table("Two ranks or two threads against one", ["Job", "One", "2 ranks", "2 threads"],
                        map(row, [*REFINED, OTHERS[0]]))


def balance(scratch: Path) -> None:
    (scratch / "idle").mkdir()
    idle, result = [save(scratch / "idle", [SQUARE])], scratch / "out.ele"
    harness.print_table("Balance on 16 oversubscribed ranks, against an even share", harness.BALANCE_HEADER, (
        harness.balance_row(case.label, "rw-refine", [case.write(scratch), *case.options(), "-o", result], idle)
        for case in [REFINED[0], Case("Coastline of 8,192 segments, area 2e-7", OTHERS[0].write, area=2e-7)]))


def schedules(scratch: Path) -> None:
    path = save(scratch, [SQUARE], uniform(250_000))

    def row(schedule: str, threads: int) -> list[object]:
        stats = harness.stats(harness.tool("rw-refine", path, "--schedule", schedule, "--threads", threads), runs=3)
        return [schedule, threads, harness.seconds(stats["seconds"]["compute"]),
                *(f"{stats['counters'][name]:,}" for name in ["triangles", "commits", "aborts"])]

    harness.print_table("Schedules, on 250,000 points in a square",
                        ["Schedule", "Threads", "Computation", "Triangles", "Commits", "Aborts"],
                        (row(name, n) for name in ["cells", "stack", "queue", "random"] for n in [1, 2]))


def large(scratch: Path) -> None:
    stats = harness.stats(harness.tool("rw-refine", perforated(scratch), "--max-area", 5.3e-9, "--format", "vtu"))
    triangles, peak = stats["counters"]["triangles"], stats["per_rank"][0]["peak_rss_bytes"]
    harness.print_table("A large mesh, as VTU to /dev/null", ["Triangles", "Time", "Peak", "Bytes each", "Goal"], [[
        f"{triangles:,}", harness.seconds(stats["seconds"]["total"]), harness.megabytes(peak),
        f"{peak / triangles:.0f}", harness.verdict("50", peak <= 50 * triangles)]])


SECTIONS = {"goals": against_peers("On one core", [*REFINED, POINTS]), "others": against_peers("Other shapes", OTHERS),
            "scaling": scaling, "balance": balance, "schedules": schedules, "large": large}
