"""Real sequences whose optimal scores are known."""

import csv
import gzip
import json

import pytest
from alignments import BLOSUM62, Scoring, align, check_alignment, table, write_fasta
from Bio import SeqIO
from tools import corpus


def records_of(path):
    opener = gzip.open if path.suffix in (".gz", ".bgz") else open
    with opener(path, "rt") as text:
        records = SeqIO.parse(text, "fastq" if ".fastq" in path.name else "fasta")
        return [(record.id, str(record.seq).upper()) for record in records]


def scoring_of(case):
    if case["scoring"] == "blosum62":
        return BLOSUM62
    return Scoring(*(int(case[field]) for field in ["match", "mismatch", "gap_open", "gap_extend"]))


def test_every_expected_score():
    folder = corpus("align")
    cases = list(csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t"))
    assert len(cases) == 53
    for case in cases:
        files = [folder / case["file_a"], folder / case["file_b"]]
        queries, targets = map(records_of, files)
        a, b = int(case["record_a"]) - 1, int(case["record_b"]) - 1
        row = table(*files, "--mode", case["mode"], *scoring_of(case).options())[a * len(targets) + b]
        assert (row["query"], row["target"], row["score"]) == (queries[a][0], targets[b][0], case["score"]), case
        check_alignment(row, queries[a][1], targets[b][1], scoring_of(case))


def test_mitochondria_are_split_across_two_ranks(tmp_path):
    files = [corpus("align") / name for name in ["MT-human.fa", "MT-orang.fa"]]
    [row] = table(*files, "--stats", tmp_path / "stats.json", ranks=2)
    assert row["score"] == "12650"
    assert [row] == table(*files)
    assert json.loads((tmp_path / "stats.json").read_text())["counters"]["split_pairs"] == 1


@pytest.mark.parametrize("name", ["zero_length.fastq", "tricky.fastq", "wrapping_original_sanger.fastq"])
def test_odd_fastq_reads_as_in_biopython(tmp_path, name):
    path = corpus("align") / name
    clean = write_fasta(tmp_path / "clean.fa", records_of(path))
    assert align(path, path, ranks=3).text == align(clean, clean).text
