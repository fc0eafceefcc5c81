"""Modes, defaults, matrices and strands, against Biopython."""

import itertools

import pytest
from alignments import (AFFINE, BLOSUM62, MODES, UNIT, Scoring, align, best_score, check_alignment, random_records,
                        table, write_fasta)
from Bio.Align import substitution_matrices
from Bio.Seq import reverse_complement

PROTEIN = "ACDEFGHIKLMNPQRSTVWY"


def check_all_pairs(folder, alphabet, scoring, mode, *options):
    queries, targets = random_records(1, 4, alphabet=alphabet), random_records(2, 5, alphabet=alphabet)
    rows = table(write_fasta(folder / "q.fa", queries), write_fasta(folder / "t.fa", targets), "--mode", mode,
                 *options)
    assert [(row["query"], row["target"]) for row in rows] == list(itertools.product(queries, targets))
    for row in rows:
        query, target = queries[row["query"]], targets[row["target"]]
        assert int(row["score"]) == best_score(query, target, scoring, mode)
        check_alignment(row, query, target, scoring)


@pytest.mark.parametrize("mode", MODES)
def test_defaults(tmp_path, mode):
    check_all_pairs(tmp_path, "ACGTN", UNIT if mode == "global" else AFFINE, mode)
    check_all_pairs(tmp_path, PROTEIN, BLOSUM62, mode)


def test_each_option_replaces_its_own_default(tmp_path):
    check_all_pairs(tmp_path, "ACGT", Scoring(3, -4, 4, 1), "local", "--match", 3, "--gap-extend", 1)
    check_all_pairs(tmp_path, PROTEIN, Scoring(5, -2, 11, 1), "global", "--match", 5, "--mismatch", -2)
    nuc44 = Scoring(gap_open=11, matrix=substitution_matrices.load("NUC.4.4"))
    check_all_pairs(tmp_path, "ACGTRN", nuc44, "global", "--matrix", "NUC.4.4")


@pytest.mark.parametrize("name", "BLOSUM45 BLOSUM50 BLOSUM62 BLOSUM80 BLOSUM90 PAM30 PAM70 PAM250 NUC.4.4".split())
def test_built_in_matrices(tmp_path, name):
    matrix = substitution_matrices.load(name)
    letters = write_fasta(tmp_path / "letters.fa", {letter: letter for letter in matrix.alphabet})
    rows = table(letters, letters, "--matrix", name.lower(), "--gap-open", 100, "--score-only")
    assert {(row["query"], row["target"]): int(row["score"]) for row in rows} == dict(matrix.items())


def test_asymmetric_matrix_file(tmp_path):
    matrix = substitution_matrices.Array("ACGT", dims=2)
    for index, (a, b) in enumerate(itertools.product("ACGT", repeat=2)):
        matrix[a, b] = 9 if a == b else index % 7 - 5
    path = tmp_path / "matrix.txt"
    path.write_text(f"# a comment\n{matrix}")
    check_all_pairs(tmp_path, "ACGT", Scoring(gap_open=11, matrix=matrix), "global", "--matrix", path)
    assert "would replace an input" in align(tmp_path / "q.fa", tmp_path / "t.fa", "--matrix", path, "-o", path).error()


@pytest.mark.parametrize("text, message", [
    ("", ":1: there is no line of letters"),
    ("A C\nA 1 0\n", ":2: the row for C is missing"),
    ("A C\nA 1\nC 0 1\n", ":2: the row for A has 1 scores; give 2"),
    ("A C\nA 1 0\nC 0.5 1\n", ":3: '0.5' is not a whole number"),
    ("A a\n", ":1: A is listed twice"),
])
def test_faulty_matrix_files(tmp_path, text, message):
    fasta = write_fasta(tmp_path / "a.fa", {"a": "AC"})
    (tmp_path / "matrix").write_text(text)
    assert message in align(fasta, fasta, "--matrix", tmp_path / "matrix").error()


@pytest.mark.parametrize("letters, options, message", [
    ("ACGT", ["--matrix", "BLOSUM63"], "give a file or one of BLOSUM45"),
    ("ACGT", ["--matrix", "PAM30", "--match", 1], "--matrix replaces --match"),
    ("ACGT", ["--gap-open", -4], "from 0 to 1000000"),
    ("ACGT", ["--best", 0], "--best cannot be '0'"),
    ("ACGT", ["--score-only", "--format", "sam"], "--score-only finds no alignment"),
    ("MKLE", ["--match", 2], "give both --match and --mismatch"),
    ("MKLE", ["--both-strands"], "protein, which has no reverse complement"),
    ("ACGT\n>b\nACXT", ["--both-strands"], "record 2 (b): the letter X has no complement"),
])
def test_refused_options(tmp_path, letters, options, message):
    fasta = write_fasta(tmp_path / "a.fa", {"a": letters})
    assert message in align(fasta, fasta, *options).error()


def test_both_strands_with_every_code(tmp_path):
    target = "GGACGTRYSWKMBDHVNAAC"
    queries = {"forward": target[2:], "reverse": reverse_complement(target[3:], inplace=False) + "GGGG", "tie": "ACGT"}
    rows = table(write_fasta(tmp_path / "q.fa", queries), write_fasta(tmp_path / "t.fa", {"t": target}),
                 "--mode", "local", "--both-strands")
    fields = ["strand", "query_start", "query_end", "target_start", "cigar"]
    assert [[row[field] for field in fields] for row in rows] == [
        ["+", "0", "18", "2", "18="], ["-", "0", "17", "3", "17="], ["+", "0", "4", "2", "4="]]


def test_the_complement_of_rna_is_rna(tmp_path):
    rows = table(write_fasta(tmp_path / "q.fa", {"with_u": "GAAAUC", "without": "GGAAA"}),
                 write_fasta(tmp_path / "t.fa", {"t": "CGAUUUCC"}), "--mode", "infix", "--both-strands")
    assert [(row["strand"], row["cigar"]) for row in rows] == [("-", "6="), ("-", "5=")]


def test_a_query_without_t_or_u_pairs_with_each_target_in_its_own_alphabet(tmp_path):
    targets = write_fasta(tmp_path / "t.fa", {"neither": "CC", "rna": "UUUUGGGCC", "dna": "TTTTGGGCC"})
    rows = table(write_fasta(tmp_path / "q.fa", {"a": "GGCCCAAAA"}), targets, "--both-strands")
    assert [row["score"] for row in rows[1:]] == ["9", "9"]


def test_nuc44_scores_u_as_t(tmp_path):
    rna, dna = write_fasta(tmp_path / "r.fa", {"r": "ACGU"}), write_fasta(tmp_path / "d.fa", {"d": "ACGT"})
    assert [table(rna, other, "--matrix", "NUC.4.4")[0]["score"] for other in (rna, dna)] == ["20", "20"]
