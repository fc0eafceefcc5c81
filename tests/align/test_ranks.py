"""The real binary under mpirun."""

import json

import pytest
from alignments import align, random_records, table, write_fasta


@pytest.mark.parametrize("queries, targets, options", [
    (40_000, 40_000, ["--pairs", "zip"]),
    (1, 40_000, ["--mode", "local", "--format", "sam", "--min-score", 60]),
    (2, 300, ["--best", 7, "--both-strands", "--format", "paf"]),
    (9000, 3, ["--mode", "infix", "--format", "sam"]),
])
def test_the_same_bytes_at_any_rank_count(tmp_path, queries, targets, options):
    files = [write_fasta(tmp_path / "q.fa", random_records(1, queries)),
             write_fasta(tmp_path / "t.fa", random_records(2, targets))]
    expected = align(*files, *options).text
    assert expected.count("\n") > 10
    assert align(*files, *options, ranks=2).text == expected
    assert align(*files, *options, "-o", tmp_path / "out", ranks=7).text == ""
    assert (tmp_path / "out").read_text() == expected


def test_a_long_pair_among_short_ones_is_split(tmp_path):
    files = [write_fasta(tmp_path / f"{seed}.fa", random_records(seed, 50) | random_records(seed + 2, 1, 20_000))
             for seed in (1, 2)]
    rows = table(*files, "--pairs", "zip", "--stats", tmp_path / "stats.json", ranks=3)
    assert rows == table(*files, "--pairs", "zip")
    counters = json.loads((tmp_path / "stats.json").read_text())["counters"]
    assert (counters["pairs"], counters["split_pairs"]) == (51, 1)


@pytest.mark.parametrize("ranks", [None, 3])
def test_the_scan_algorithm_agrees(tmp_path, ranks):
    fasta = write_fasta(tmp_path / "a.fa", random_records(1, 3))
    arguments = [fasta, fasta, "--mode", "overlap", "--best", 2]
    assert align(*arguments, "--algorithm", "scan", ranks=ranks).text == align(*arguments).text
