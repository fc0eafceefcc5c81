"""The goals of rw-align. The driver in bench/align/ generates the pairs and races the peers."""

import csv
import subprocess
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import harness

Race = dict[str, str]
DIVERGENCES = ["1", "10", "30", "unrelated"]
LENGTHS = "150,1000,16000,100000"
AFFINE = ["--match", 2, "--mismatch", -4, "--gap-open", 4, "--gap-extend", 2]


def drive(*arguments: object) -> str:
    command = harness.tool("bench-align", *arguments)
    return subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, text=True, check=True).stdout


def write_case(folder: Path, length: int, count: int, divergence: str = "10", *options: str) -> list[Path]:
    prefix = folder / f"{length}-{count}-{divergence}"
    drive("--write", prefix, "--lengths", length, "--count", count, "--divergences", divergence, *options)
    return [Path(f"{prefix}-query.fa"), Path(f"{prefix}-target.fa")]


def goal_of(race: Race) -> float:
    length = int(race["length"])
    if race["divergence"] == "1":
        return 1
    if race["scoring"] == "protein":
        return 1.5 if race["mode"] == "local" and length >= 1000 else 2
    if race["scoring"] == "affine" and length == 150:
        return 1.7
    bit_parallel = (race["scoring"], race["mode"], race["detail"]) == ("unit", "global", "score")
    return 10 if bit_parallel and length >= 16000 and race["divergence"] != "10" else 2


def is_missed(race: Race) -> bool:
    return race["ratio"] != "-" and float(race["ratio"].lstrip(">")) < goal_of(race)


def cell_of(race: Race) -> str:
    if race["ratio"] == "-":
        return "no peer"
    value = float(race["ratio"].lstrip(">"))
    text = (">" if race["ratio"].startswith(">") else "") + f"{value:.{1 if value < 10 else 0}f}"
    return f"**{text}**" if is_missed(race) else text


def print_races(title: str, divergences: list[str], *arguments: object) -> None:
    """A row for each mode and length, with "score only / traceback" ratios for each divergence."""
    table = drive("--divergences", ",".join(divergences), *arguments)
    races = list(csv.DictReader(table.splitlines(), delimiter="\t"))

    def rows() -> Iterator[list[str]]:
        for (mode, length), group in groupby(races, lambda race: (race["mode"], race["length"])):
            row = list(group)
            cells = [f"{cell_of(score)} / {cell_of(trace)}" for score, trace in zip(row[::2], row[1::2])]
            peers = Counter(race["peer"].split()[0] for race in row if race["peer"] != "-")
            rates = " / ".join(f"{float(race['gcups']):.0f}" for race in row[-2:])
            yield [mode, f"{int(length):,}", *cells, rates, ", ".join(peers)]

    columns = [name + "%" if name.isdigit() else name for name in divergences]
    harness.print_table(title, ["Mode", "Letters", *columns, "GCUPS, unrelated", "Best peers"], rows())
    raced = [race for race in races if race["peer"] != "-"]
    print(f"\nGoals met: {len(raced) - sum(map(is_missed, raced))} of {len(raced)}.")
    wrong = sorted({name for race in races for name in race["wrong_peers"].split(",") if name})
    if wrong:
        print(f"Left out where their scores were wrong: {', '.join(wrong)}.")


def race_dna(scoring: str, title: str, modes: str = "global,local,overlap,infix") -> None:
    print_races(title, DIVERGENCES, "--scorings", scoring, "--modes", modes, "--lengths", LENGTHS)


def race_without_avx512(_: Path) -> None:
    """The closest races again, as they go on a processor with only AVX2. The peers here use no more."""
    common = ["--avx2", "--peers", "parasail,wfa,ksw2", "--modes", "global,local", "--lengths", "1000,16000"]
    for scoring, title in [("affine", "DNA, affine scoring"), ("protein", "Proteins")]:
        print_races(f"{title}, on AVX2", ["30", "unrelated"], "--scorings", scoring, *common)


def race_proteins(_: Path) -> None:
    common = ["--scorings", "protein", "--modes", "global,local"]
    print_races("Proteins, distinct pairs", ["30", "unrelated"], *common, "--lengths", "150,1000,16000")
    print_races("Proteins, one pair alone", ["30", "unrelated"], *common, "--lengths", "150,1000", "--count", 1)
    print_races("Proteins, one against many", ["unrelated"], *common, "--lengths", "150,1000", "--one-query")


def traceback_memory(scratch: Path) -> None:
    def row(length: int, divergence: str, scoring: str, mode: str, goal: float) -> list[str]:
        options = ["--mode", mode, *(AFFINE if scoring == "affine" else [])]
        files = write_case(scratch, length, 1, divergence)
        used = harness.run_once(harness.tool("rw-align", *files, *options))
        return [f"{length:,}", f"{mode}, {scoring}, {divergence}%", harness.seconds(used.seconds),
                harness.megabytes(used.peak_bytes),
                harness.verdict(harness.megabytes(goal), used.peak_bytes <= goal)]

    cases = [(100_000, "30", "1/0", "global", 64e6), (100_000, "10", "affine", "global", 64e6),
             (100_000, "30", "affine", "local", 64e6), (1_000_000, "30", "1/0", "global", 1e9),
             (1_000_000, "10", "affine", "global", 1e9)]
    harness.print_table("Traceback memory, whole process", ["Letters", "Case", "Time", "Peak", "Goal"],
                        (row(*case) for case in cases))


def whole_process(scratch: Path) -> None:
    short = [*write_case(scratch, 150, 500_000), "--pairs", "zip"]
    search = write_case(scratch, 300, 100_000, "unrelated", "--scorings", "protein", "--one-query")
    jobs: dict[str, harness.Command] = {
        "One pair of 150": write_case(scratch, 150, 1),
        "One pair of 16,000": write_case(scratch, 16_000, 1),
        "500,000 pairs of 150, score only": [*short, "--score-only"],
        **{f"500,000 pairs of 150, {name}": [*short, "--format", name]
           for name in ["tsv", "sam", "paf", "pair", "fasta"]},
        "1,000 reads of 150 in 1,000,000 letters, infix": [
            write_case(scratch, 150, 1000)[0], write_case(scratch, 1_000_000, 1)[1], "--mode", "infix"],
        "One protein of 300 against 100,000, local, best 10": [*search, "--mode", "local", "--best", 10],
    }
    harness.print_whole_process({label: harness.tool("rw-align", *job) for label, job in jobs.items()})


def ranks(scratch: Path) -> None:
    output = ["-o", scratch / "result.tsv"]
    long = [*write_case(scratch, 400_000, 1, "unrelated"), *AFFINE, *output]
    short = [*write_case(scratch, 150, 1_000_000), "--pairs", "zip", *AFFINE, *output]
    jobs: dict[str, harness.Command] = {
        "One unrelated pair of 400,000, affine, score only": [*long, "--score-only"],
        "The same with traceback": long,
        "1,000,000 pairs of 150, affine, traceback": short,
    }
    harness.print_table("Two ranks against one", harness.SCALING_HEADER,
                        (harness.scaling_row(label, "rw-align", jobs[label], 1.8, runs=3) for label in jobs))
    idle = write_case(scratch, 10, 1)
    harness.print_table("Balance on 16 oversubscribed ranks, against an even share", harness.BALANCE_HEADER,
                        (harness.balance_row(label, "rw-align", job, idle) for label, job in
                         [("One pair of 400,000", long), ("1,000,000 pairs of 150", short)]))


SECTIONS = {
    "unit": lambda _: race_dna("unit", "DNA, 1/0 scoring"),
    "affine": lambda _: race_dna("affine", "DNA, affine scoring"),
    "edit": lambda _: race_dna("edit", "Edit distance, against edlib", "global,infix"),
    "protein": race_proteins,
    "avx2": race_without_avx512,
    "memory": traceback_memory,
    "process": whole_process,
    "ranks": ranks,
}
