"""The goals of rw-treesum. Its peer is a dictionary pass in Python; the same pass in mawk takes minutes."""

import filecmp
import sys
from pathlib import Path
from typing import Any

import numpy

import harness

NODES = 10**7

PYTHON_PASS = """
import sys
def main():
    ids, parents, totals = [], [], []
    for line in open(sys.argv[1]):
        node, parent, value = line.split()
        ids.append(node); parents.append(parent); totals.append(int(value))
    index = {node: i for i, node in enumerate(ids)}
    parents = [index[parent] for parent in parents]
    waiting = [0] * len(ids)
    for parent in parents:
        waiting[parent] += 1
    for node in range(len(ids)):
        while waiting[node] == 0:
            waiting[node] = -1
            totals[parents[node]] += totals[node]
            node = parents[node]
            waiting[node] -= 1
    sys.stdout.write("id\\ttotal\\n")
    sys.stdout.writelines(f"{node}\\t{total}\\n" for node, total in zip(ids, totals))
main()"""


def write_tree(path: Path, shape: str, count: int = NODES) -> Path:
    """A random tree comes in shuffled rows. The others come with parents first."""
    random = numpy.random.default_rng(1)
    nodes = numpy.arange(count)
    parents: Any = {"random": (random.random(count) * nodes).astype(int), "path": numpy.maximum(nodes - 1, 0),
                    "star": 0 * nodes}[shape]
    rows = numpy.column_stack([nodes, parents, random.integers(100, size=count)])
    with path.open("w") as file:
        for part in numpy.array_split(random.permutation(rows) if shape == "random" else rows, 100):
            file.writelines(f"{node}\t{parent}\t{value}\n" for node, parent, value in part.tolist())
    return path


def race(scratch: Path) -> None:
    def row(shape: str) -> list[str]:
        tree = write_tree(scratch / "tree.tsv", shape)
        ours = harness.measure(harness.tool("rw-treesum", tree), scratch / "ours.tsv", runs=3)
        peer = harness.run_once([sys.executable, "-c", PYTHON_PASS, tree], scratch / "theirs.tsv")
        assert filecmp.cmp(scratch / "ours.tsv", scratch / "theirs.tsv", shallow=False)
        speedup = peer.seconds / ours.seconds
        return [shape, harness.seconds(ours.seconds), harness.megabytes(ours.peak_bytes),
                harness.seconds(peer.seconds), harness.ratio(speedup), harness.at_least(speedup, 5)]

    harness.print_table("1e7 nodes, whole process", ["Tree", "rw-treesum", "Peak", "Python", "Speed-up", "Goal"],
                        map(row, ["random", "path", "star"]))


def ranks(scratch: Path) -> None:
    job: harness.Command = [write_tree(scratch / "tree.tsv", "random"), "-o", scratch / "result.tsv"]
    idle: harness.Command = [write_tree(scratch / "root.tsv", "star", 1)]

    def memory(count: int) -> list[object]:
        busy, resting = (max(rank["peak_rss_bytes"] for rank in
                             harness.stats(harness.tool("rw-treesum", *arguments, ranks=count))["per_rank"])
                         for arguments in (job, idle))
        return [count, harness.megabytes(busy - resting), harness.megabytes((busy - resting) * count)]

    harness.print_table("Memory above start-up, 1e7 nodes", ["Ranks", "Busiest rank", "Times the ranks"],
                        map(memory, [1, 2, 4, 8, 16]))
    harness.print_ranks("rw-treesum", "1e7 nodes", job, idle)


SECTIONS = {"race": race, "ranks": ranks}
