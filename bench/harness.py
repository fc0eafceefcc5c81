"""What every tool's benchmark shares: timing commands, reading their stats, and printing Markdown."""

import json
import os
import platform
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional, TypeVar

ROOT = Path(__file__).resolve().parents[1]
BIN = Path(os.environ.get("RANKWISE_BIN", ROOT / "build" / "bin"))

# This comes before NumPy is loaded. An older OpenBLAS does not know that a newer processor has AVX-512.
if "avx512f" in Path("/proc/cpuinfo").read_text():
    os.environ["OPENBLAS_CORETYPE"] = "SkylakeX"
os.environ["OPENBLAS_NUM_THREADS"] = "1"

Command = Sequence[object]
Stats = dict[str, Any]
T = TypeVar("T")


@dataclass
class Measurement:
    """The whole process, start-up included."""

    seconds: float
    peak_bytes: int


def tool(name: str, *arguments: object, ranks: Optional[int] = None) -> list[object]:
    """The command line of one of our programs, with no launcher unless `ranks` is given."""
    return [*(["mpirun", "-np", ranks] if ranks else []), BIN / name, *arguments]


def run_once(command: Command, stdout: Path = Path(os.devnull)) -> Measurement:
    """Runs a command, which must succeed. GNU time reads the peak, as a direct child would inherit ours."""
    with tempfile.NamedTemporaryFile("r") as report, stdout.open("wb") as output:
        words = ["time", "--format=%M", f"--output={report.name}", *map(str, command)]
        start = time.perf_counter()
        subprocess.run(words, stdin=subprocess.DEVNULL, stdout=output, check=True)
        return Measurement(time.perf_counter() - start, 1024 * int(report.read()))


def measure(command: Command, stdout: Path = Path(os.devnull), runs: int = 5,
            creates: Optional[Path] = None) -> Measurement:
    """The median time and the highest peak memory of several runs. The file that a run `creates` is removed
    before it, so that no run pays for freeing the last one's."""
    results = []
    for _ in range(runs):
        if creates:
            creates.unlink(missing_ok=True)
        results.append(run_once(command, stdout))
    return Measurement(statistics.median(r.seconds for r in results), max(r.peak_bytes for r in results))


def stats(command: Command, runs: int = 1) -> Stats:
    """The --stats of one of our tools, from the run with the median `seconds.total`."""
    results: list[Stats] = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "stats.json"
        for _ in range(runs):
            run_once([*command, "--stats", path])
            results.append(json.loads(path.read_text()))
    return sorted(results, key=lambda result: float(result["seconds"]["total"]))[(runs - 1) // 2]


def time_call(work: Callable[[], T], runs: int = 3) -> tuple[T, float]:
    """A peer in Python: its result, and the median of its seconds."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return result, statistics.median(times)


def compiled_peer(*arguments: object, runs: int = 3) -> tuple[str, float]:
    """The same for a peer in bench/loops."""
    words = list(map(str, tool("bench-loops", *arguments)))
    outputs = [subprocess.check_output(words, text=True).split() for _ in range(runs)]
    return outputs[0][0], statistics.median(float(output[1]) for output in outputs)


def gpu_race(*arguments: object) -> list[tuple[str, list[float]]]:
    """The cases that cuda-check times, if there is a GPU. Each has our seconds and cuSOLVER's with the data resident,
    and then with transfers."""
    if not (BIN / "cuda-check").exists():
        return []
    done = subprocess.run(list(map(str, tool("cuda-check", *arguments))), stdout=subprocess.PIPE, text=True)
    if done.returncode != 77:
        done.check_returncode()
    cases = (line.split(": ") for line in done.stdout.splitlines()[1:])
    return [(label, list(map(float, re.findall(r"[\d.]+", times)))) for label, times in cases]


def gpu_cells(times: Sequence[float]) -> list[str]:
    ours, peer, our_whole, peer_whole = times
    return [seconds(ours), seconds(peer), ratio(peer / ours), at_least(peer / ours, 2), seconds(our_whole),
            ratio(peer_whole / our_whole)]


def write_column(path: Path, values: Any) -> Path:
    path.write_text("\n".join(map(str, values.tolist())))
    return path


def race_row(label: str, peer_name: str, peer_seconds: float, goal: float, command: Command, result: Path) -> list[str]:
    """A row under RACE_HEADER. The goal is for the computation; the whole process also reads and writes `result`."""
    computing = statistics.median(stats([*command, "-o", result])["seconds"]["compute"] for _ in range(3))
    whole = measure([*command, "-o", result], runs=3, creates=result)
    speedup = peer_seconds / computing
    return [label, seconds(computing), f"{peer_name}, {seconds(peer_seconds)}", ratio(speedup),
            at_least(speedup, goal), seconds(whole.seconds), megabytes(whole.peak_bytes)]


def scaling_row(label: str, name: str, arguments: Command, goal: Optional[float], runs: int = 5) -> list[str]:
    """A row under SCALING_HEADER: two ranks against one, by `seconds.total`."""
    one, two = (stats(tool(name, *arguments, ranks=ranks), runs)["seconds"]["total"] for ranks in (1, 2))
    return [label, seconds(one), seconds(two), ratio(one / two), at_least(one / two, goal) if goal else "none"]


def balance_row(label: str, name: str, arguments: Command, idle_arguments: Command) -> list[str]:
    """A row under BALANCE_HEADER: the busiest of 16 ranks against an even share, and the bytes sent.

    `idle_arguments` give the tool next to nothing to do, which measures what a rank uses at start-up.
    """
    runs = {ranks: stats(tool(name, *arguments, ranks=ranks))["per_rank"] for ranks in (4, 16, 64)}
    idle = stats(tool(name, *idle_arguments, ranks=16))["per_rank"]

    def busiest(field: str) -> float:
        working = [max(busy[field] - resting[field], 0) for busy, resting in zip(runs[16], idle)]
        return float(max(working) / statistics.mean(working))

    shares = [busiest("cpu_seconds"), busiest("peak_rss_bytes")]
    sent = " / ".join(megabytes(sum(rank["bytes_sent"] for rank in run)) for run in runs.values())
    return [label, *map(ratio, shares), verdict("2x", max(shares) <= 2), sent]


def print_ranks(name: str, label: str, arguments: Command, idle_arguments: Command,
                goal: Optional[float] = None) -> None:
    print_table("Two ranks against one", SCALING_HEADER, [scaling_row(label, name, arguments, goal, runs=3)])
    print_table("Balance on 16 oversubscribed ranks, against an even share", BALANCE_HEADER,
                [balance_row(label, name, arguments, idle_arguments)])


RACE_HEADER = ["Case", "Computation", "Peer", "Speed-up", "Goal", "Whole process", "Peak"]
GPU_HEADER = ["Case", "Resident", "cuSOLVER", "Speed-up", "Goal", "With transfers", "Speed-up"]
SCALING_HEADER = ["Job", "1 rank", "2 ranks", "Speed-up", "Goal"]
BALANCE_HEADER = ["Job", "Busiest CPU", "Busiest memory", "Goal", "Sent at 4 / 16 / 64 ranks"]


def verdict(goal: str, met: bool) -> str:
    return f"{goal}: met" if met else f"{goal}: **missed**"


def at_least(value: float, goal: float) -> str:
    return verdict(f"{goal:.2g}x", value >= goal)


def ratio(value: float) -> str:
    return f"{value:.2f}x" if value < 10 else f"{value:.0f}x"


def seconds(value: float) -> str:
    return f"{value * 1000:.1f} ms" if value < 0.03 else f"{value:.3f} s" if value < 1 else f"{value:.2f} s"


def megabytes(size: float) -> str:
    return f"{size / 1e6:.0f} MB" if size >= 1e7 else f"{size / 1e6:.1f} MB"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints each row as soon as it is measured."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def print_whole_process(jobs: dict[str, Command]) -> None:
    def row(label: str) -> list[str]:
        used = measure(jobs[label], runs=3)
        return [label, seconds(used.seconds), megabytes(used.peak_bytes)]

    print_table("Whole process", ["Job", "Time", "Peak"], map(row, jobs))


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores"
