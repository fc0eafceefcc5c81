"""Each format says what the TSV does, and the tools that should read it can."""

import io
import subprocess

import pytest
from alignments import MODES, align, gapped_rows, random_records, table, write_fasta
from Bio import Align, SeqIO
from Bio.Seq import reverse_complement

QUERIES = {name: reverse_complement(letters, inplace=False) if index % 2 else letters
           for index, (name, letters) in enumerate(random_records(1, 6, longest=150).items())}
TARGETS = random_records(2, 3, longest=150)


@pytest.fixture(params=MODES)
def arguments(request, tmp_path):
    reads = tmp_path / "reads.fq"
    reads.write_text("".join(f"@{name}\n{letters}\n+\n{quality_of(letters)}\n" for name, letters in QUERIES.items()))
    none_empty = ["--min-score", 1] if request.param == "overlap" else []
    targets = write_fasta(tmp_path / "t.fa", TARGETS)
    return [reads, targets, "--both-strands", "--mode", request.param, *none_empty]


def quality_of(letters):
    return "".join(chr(33 + index % 60) for index in range(len(letters)))


def rows_of(row):
    return gapped_rows(row, QUERIES[row["query"]], TARGETS[row["target"]])


def samtools(sam, *command):
    """The fields of each alignment line after a round trip through BAM, which must draw no complaint."""
    for step in [["sort", "-n", "-"], command or ["view", "-"]]:
        done = subprocess.run(["samtools", *step], input=sam, capture_output=True, check=True)
        assert done.stderr == b""
        sam = done.stdout
    return [line.split("\t") for line in sam.decode().splitlines() if not line.startswith("@")]


def test_fasta(arguments):
    records = SeqIO.parse(io.StringIO(align(*arguments, "--format", "fasta").text), "fasta")
    expected = [pair for row in table(*arguments) for pair in zip([row["query"], row["target"]], rows_of(row))]
    assert [(record.id, record.seq) for record in records] == expected


# Biopython misreads a reversed row that ends in a block of gaps, which the other modes give here.
@pytest.mark.parametrize("arguments", ["local", "infix"], indirect=True)
def test_pair_is_read_as_emboss(arguments):
    alignments = Align.parse(io.StringIO(align(*arguments, "--format", "pair").text), "emboss")
    for alignment, row in zip(alignments, table(*arguments), strict=True):
        assert [alignment[0], alignment[1]] == rows_of(row)
        assert alignment.annotations["Score"] == int(row["score"])
        ends = [sorted([positions[0], positions[-1]]) for positions in alignment.coordinates]
        assert ends == [[int(row[f"{side}_start"]), int(row[f"{side}_end"])] for side in ["query", "target"]]


def test_paf(arguments):
    for line, row in zip(align(*arguments, "--format", "paf").text.splitlines(), table(*arguments), strict=True):
        same = [a == b for a, b in zip(*rows_of(row))]
        expected = [row["query"], len(QUERIES[row["query"]]), row["query_start"], row["query_end"], row["strand"],
                    row["target"], len(TARGETS[row["target"]]), row["target_start"], row["target_end"], sum(same),
                    len(same), 255, f"AS:i:{row['score']}", f"NM:i:{same.count(False)}", f"cg:Z:{row['cigar']}"]
        assert line.split("\t") == list(map(str, expected))


def test_sam(arguments):
    # calmd complains if a line's letters, position and CIGAR do not give its NM on the target.
    lines = samtools(align(*arguments, "--format", "sam").stdout, "calmd", "-", arguments[1])
    lines = {(line[0], line[2]): line for line in lines}
    rows = table(*arguments)
    assert len(lines) == len(rows)
    for row in rows:
        _, flags, _, position, _, cigar, _, _, _, _, quality, score, *_ = lines[row["query"], row["target"]]
        best = max((other for other in rows if other["query"] == row["query"]), key=lambda r: int(r["score"]))
        step = -1 if row["strand"] == "-" else 1
        clips = [int(row["query_start"]), len(QUERIES[row["query"]]) - int(row["query_end"])][::step]
        assert int(flags) == 16 * (step < 0) + 256 * (row is not best)
        assert cigar == row["cigar"].join(f"{clip}S" if clip else "" for clip in clips)
        assert (int(position), score) == (int(row["target_start"]) + 1, f"AS:i:{row['score']}")
        assert quality == quality_of(QUERIES[row["query"]])[::step]


@pytest.mark.parametrize("mode", MODES)
def test_sam_of_awkward_records(tmp_path, mode):
    names = ["@at", "same", "same", "same#3", "*", "=", "a,b(+)", "é", "x" * 300, "empty"]
    records = list(zip(names, ["MKL*", "*", "WWW", "MKLE", "K", "PPPP", "MKL", "MK", "LE", ""]))
    fasta = write_fasta(tmp_path / "a.fa", records)
    for pairs in ["all", "zip"]:
        lines = samtools(align(fasta, fasta, "--mode", mode, "--pairs", pairs, "--format", "sam").stdout)
        assert sum(int(line[1]) & 256 == 0 for line in lines) == len(records)
        assert [line[1] for line in lines if line[0] == "empty"] == ["4"]


def test_sam_lists_a_query_without_hits_as_unmapped(tmp_path):
    fasta = write_fasta(tmp_path / "a.fa", {"long": "ACGTACGT", "short": "AC"})
    lines = samtools(align(fasta, fasta, "--min-score", 5, "--format", "sam").stdout)
    assert [line[:4] for line in lines] == [["long", "0", "long", "1"], ["short", "4", "*", "0"]]


def test_sam_with_a_score_beyond_32_bits(tmp_path):
    fasta = write_fasta(tmp_path / "a.fa", {"a": "A" * 3000})
    assert "AS:f:3e+09" in samtools(align(fasta, fasta, "--match", 10**6, "--format", "sam").stdout)[0]


def test_the_extension_picks_the_format(tmp_path):
    fasta = write_fasta(tmp_path / "a.fa", TARGETS)
    for extension, name in [("sam", "sam"), ("PAF", "paf"), ("fa", "fasta"), ("pair", "pair"), ("txt", "tsv")]:
        assert align(fasta, fasta, "-o", tmp_path / f"out.{extension}").text == ""
        assert (tmp_path / f"out.{extension}").read_text() == align(fasta, fasta, "--format", name).text
    assert ".bam cannot be written" in align(fasta, fasta, "-o", tmp_path / "out.bam").error()


def test_names_are_cut_between_letters(tmp_path):
    fasta = write_fasta(tmp_path / "a.fa", {"x" + "é" * 200: "ACGT"})
    assert "\nxéééééé            1 ACGT 4\n" in align(fasta, fasta, "--format", "pair").text
    assert "\nx" + "é" * 126 + "\t0\t" in align(fasta, fasta, "--format", "sam").text


def test_a_long_query_with_many_targets_is_written_in_order(tmp_path):
    query = write_fasta(tmp_path / "q.fa", {"q": "ACGT" * 25_000})
    targets = write_fasta(tmp_path / "t.fa", {f"t{i}": "ACGT"[:1 + i % 4] for i in range(1500)})
    rows = table(query, targets, "--mode", "local", ranks=2)
    assert [(row["target"], row["cigar"]) for row in rows] == [(f"t{i}", f"{1 + i % 4}=") for i in range(1500)]
