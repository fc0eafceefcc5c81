"""What the tests of rw-align share: running it, and independent checks of what it prints."""

import random
import re
from dataclasses import dataclass

from Bio import Align
from Bio.Align import substitution_matrices
from Bio.Seq import reverse_complement
from tools import run

MODES = ["global", "local", "overlap", "infix"]


@dataclass
class Scoring:
    match: int = 1
    mismatch: int = 0
    gap_open: int = 0
    gap_extend: int = 1
    matrix: object = None

    def substitution(self, query, target):
        if self.matrix is not None:
            return self.matrix[query][target]
        return self.match if query == target else self.mismatch

    def options(self):
        gaps = ["--gap-open", self.gap_open, "--gap-extend", self.gap_extend]
        return gaps if self.matrix is not None else ["--match", self.match, "--mismatch", self.mismatch, *gaps]


UNIT = Scoring()
AFFINE = Scoring(2, -4, 4, 2)
BLOSUM62 = Scoring(gap_open=11, matrix=substitution_matrices.load("BLOSUM62"))


def align(*args, **options):
    return run("rw-align", *args, **options)


def table(*args, **options):
    header, *lines = align(*args, **options).text.splitlines()
    return [dict(zip(header.split("\t"), line.split("\t"), strict=True)) for line in lines]


def write_fasta(path, records):
    """`records` is a dictionary, or a list of (name, letters)."""
    pairs = records.items() if isinstance(records, dict) else records
    path.write_text("".join(f">{name}\n{letters}\n" for name, letters in pairs))
    return path


def random_records(seed, count, longest=80, alphabet="ACGT"):
    """Related sequences, so that the alignments have both matches and gaps."""
    ancestor = random.Random(0).choices(alphabet, k=longest)
    draw = random.Random(seed)

    def descendant():
        part = ancestor[draw.randrange(longest // 3):longest - draw.randrange(longest // 3)]
        return "".join(letter if draw.random() < 0.8 else "".join(draw.choices(alphabet, k=draw.randrange(3)))
                       for letter in part)

    return {f"s{seed}_{number}": descendant() for number in range(count)}


def best_score(query, target, scoring, mode):
    """By Biopython, whose first sequence indexes a matrix's rows and is the one it calls the target."""
    aligner = Align.PairwiseAligner(mode="local" if mode == "local" else "global")
    if scoring.matrix is not None:
        aligner.substitution_matrix = scoring.matrix
    else:
        aligner.match_score, aligner.mismatch_score = scoring.match, scoring.mismatch
    aligner.open_gap_score = -scoring.gap_open - scoring.gap_extend
    aligner.extend_gap_score = -scoring.gap_extend
    if mode == "overlap":
        aligner.end_gap_score = 0
    if mode == "infix":
        aligner.target_end_gap_score = 0
    return aligner.score(query, target)


def runs_of(cigar):
    assert re.fullmatch(r"\*|([1-9]\d*[=XID])+", cigar)
    return [(operation, int(length)) for length, operation in re.findall(r"(\d+)(\D)", cigar)]


def aligned_parts(row, query, target):
    query = query[int(row["query_start"]):int(row["query_end"])]
    target = target[int(row["target_start"]):int(row["target_end"])]
    return reverse_complement(query, inplace=False) if row["strand"] == "-" else query, target


def gapped_rows(row, query, target):
    """The two rows that a TSV line spells, whose CIGAR must cover its ranges exactly."""
    columns = "".join(operation * length for operation, length in runs_of(row["cigar"]))
    rows = []
    for letters, gap in zip(aligned_parts(row, query, target), "DI"):
        assert len(letters) == len(columns) - columns.count(gap)
        rest = iter(letters)
        rows.append("".join("-" if operation == gap else next(rest) for operation in columns))
    assert [a == b for a, b in zip(*rows)] == [operation == "=" for operation in columns]
    return rows


def check_alignment(row, query, target, scoring):
    columns = list(zip(*gapped_rows(row, query, target)))
    gaps = [length for operation, length in runs_of(row["cigar"]) if operation in "ID"]
    score = sum(scoring.substitution(a, b) for a, b in columns if "-" not in (a, b))
    assert score - sum(scoring.gap_open + scoring.gap_extend * length for length in gaps) == int(row["score"])
    assert float(row["identity"]) == sum(a == b for a, b in columns) / max(len(columns), 1)
