"""The goals of rw-scan. All times are of the whole process, from a file in the page cache to a file."""

import sys
from pathlib import Path

import numpy

import harness

LINES = 10_000_000
VALUES = 100_000_000
NUMPY_SCAN = "import numpy, sys; numpy.save(sys.argv[2], numpy.cumsum(numpy.load(sys.argv[1])))"


def write_lines(path: Path, kind: str, count: int = LINES) -> Path:
    random = numpy.random.default_rng(1)
    values = random.integers(0, 1_000_000, count) if kind == "integers" else random.random(count) * 1000
    values.tofile(path, sep="\n", format="%d" if kind == "integers" else "%.6f")
    return path


def race_awk(scratch: Path) -> None:
    def row(kind: str, exact_format: str, goal: float) -> list[str]:
        table = write_lines(scratch / "table.txt", kind)
        ours, theirs = scratch / "ours.txt", scratch / "theirs.txt"
        # mawk's plain print keeps only six digits of a large sum.
        program = f'{{ sum += $1; printf "{exact_format}\\n", sum }}'
        awk = harness.measure(["mawk", program, table], theirs, runs=3)
        scan = harness.measure(harness.tool("rw-scan", table), ours)
        numpy.testing.assert_allclose(numpy.fromfile(ours, sep="\n"), numpy.fromfile(theirs, sep="\n"),
                                      rtol=0 if kind == "integers" else 1e-11)
        speedup = awk.seconds / scan.seconds
        return [kind, harness.seconds(scan.seconds), harness.megabytes(scan.peak_bytes),
                harness.seconds(awk.seconds), harness.ratio(speedup), harness.at_least(speedup, goal)]

    harness.print_table(f"{LINES:,} lines", ["Values", "rw-scan", "Peak", "mawk", "Speed-up", "Goal"],
                        (row(*case) for case in [("integers", "%.0f", 15), ("decimals", "%.17g", 6)]))


def race_numpy(scratch: Path) -> None:
    array, ours, theirs = (scratch / f"{name}.npy" for name in ["array", "ours", "theirs"])

    def row(kind: str) -> list[str]:
        random = numpy.random.default_rng(1)
        numpy.save(array, random.integers(-1000, 1000, VALUES) if kind == "int64" else random.random(VALUES))
        copy = harness.measure(["cp", "--reflink=never", array, theirs], creates=theirs)
        peer = harness.measure([sys.executable, "-c", NUMPY_SCAN, array, theirs], creates=theirs)
        scan = harness.measure(harness.tool("rw-scan", array, "-o", ours), creates=ours)
        numpy.testing.assert_allclose(numpy.load(ours), numpy.load(theirs), rtol=1e-11)
        speedup, slowdown = peer.seconds / scan.seconds, scan.seconds / copy.seconds
        return [kind, harness.seconds(scan.seconds), harness.megabytes(scan.peak_bytes),
                harness.ratio(speedup), harness.at_least(speedup, 2),
                harness.ratio(slowdown), harness.verdict("1.3x", slowdown <= 1.3)]

    header = ["Type", "rw-scan", "Peak", "Speed-up on NumPy", "Goal", "Time against cp", "Goal"]
    harness.print_table(f"{VALUES:,} values, .npy to .npy", header, map(row, ["int64", "float64"]))


def whole_process(scratch: Path) -> None:
    integers = write_lines(scratch / "integers.txt", "integers")
    harness.run_once(["gzip", "--keep", "--fast", integers])
    sales = scratch / "sales.csv"
    prices = numpy.random.default_rng(1).random(LINES // 2)
    sales.write_text("shop,price,tax\n" + "".join(
        f"shop {row // 1000},{100 * price:.2f},{price:.3f}\n" for row, price in enumerate(prices)))
    jobs: dict[str, harness.Command] = {
        "One line": harness.tool("rw-scan", write_lines(scratch / "one.txt", "integers", 1)),
        "One line, under mpirun -np 2": harness.tool("rw-scan", scratch / "one.txt", ranks=2),
        "1e7 integers from a pipe": ["sh", "-c", 'cat "$1" | "$0"', *harness.tool("rw-scan", integers)],
        "1e7 integers from gzip": harness.tool("rw-scan", f"{integers}.gz"),
        "1e7 integers, --reverse": harness.tool("rw-scan", integers, "--reverse"),
        "1e7 integers, --op prod --mod": harness.tool("rw-scan", integers, "--op", "prod", "--mod", 2**61 - 1),
        "5e6 CSV rows, --restart-on --append": harness.tool("rw-scan", sales, "--restart-on", 1, "--append"),
    }
    harness.print_whole_process(jobs)


def ranks(scratch: Path) -> None:
    job = [write_lines(scratch / "table.txt", "decimals", 5 * LINES), "-o", scratch / "result.txt"]
    idle = [write_lines(scratch / "one.txt", "decimals", 1)]
    harness.print_ranks("rw-scan", "5e7 decimals", job, idle)


SECTIONS = {"text": race_awk, "npy": race_numpy, "process": whole_process, "ranks": ranks}
