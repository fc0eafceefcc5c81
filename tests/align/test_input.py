"""Files as people save them, and faulty ones."""

import gzip
import re
import zlib

import pytest
from alignments import align, random_records, table, write_fasta

CLEAN = ">one\nACGTACGTAC\n>two\nGGTTACA\n"
FASTQ = "@one\nACGTACGTAC\n+\nIIIIIIIIII\n@two\nGGTTACA\n+\n@IIIII+\n"


@pytest.fixture
def clean(tmp_path):
    path = tmp_path / "clean.fa"
    path.write_text(CLEAN)
    return path


@pytest.mark.parametrize("text", [
    CLEAN.replace("\n", "\r\n"), CLEAN.replace("\n", "\r"), CLEAN.rstrip(), CLEAN.lower(), "\ufeff" + CLEAN,
    "\n \n" + CLEAN.replace("\n", " \t\n\n"), "; a comment\n" + CLEAN.replace("AC\n", "AC\n;another\n"),
    "> one first\nACGTA\nCGTAC\n>two\tsecond\nGGT TACA\n", ">one\n  1 acgta cgtac\n>two\nGGTTACA  7\n",
    CLEAN.replace(">", "\ufeff>"), FASTQ.replace("@t", "\ufeff@t"), CLEAN.replace("AC\n", "AC\n  ; indented\n"),
    FASTQ, FASTQ.replace("\n", "\r\n").rstrip(), FASTQ.replace("+\nIIIII", "+one\nIIIII\n"),
])
def test_layouts_give_the_clean_result(tmp_path, clean, text):
    (tmp_path / "saved").write_bytes(text.encode())
    assert align(tmp_path / "saved", clean).text == align(clean, clean).text


@pytest.mark.parametrize("ranks", [None, 3])
def test_standard_input_and_gzip(clean, ranks):
    members = gzip.compress(CLEAN[:9].encode()) + gzip.compress(CLEAN[9:].encode())
    expected = align(clean, clean).text
    assert align("-", clean, stdin=CLEAN, ranks=ranks).text == expected
    assert align(clean, "-", stdin=members, ranks=ranks).text == expected


@pytest.mark.parametrize("data, message", [
    (b"ACGT\n", ":1: record 1: found 'A' in place of a header"),
    (CLEAN.encode("utf-16"), ":1: record 1: the file seems to be UTF-16"),
    (b">a\nAC\n>b\nAC\nA-C\n", ":5: record 2 (b): '-' marks a gap"),
    (b">a\nAC>b\nAC\n", ":2: record 1 (a): '>' is not a letter"),
    (b">a\nAC1GT\n", ":2: record 1 (a): '1' is not a letter"),
    (b">a\n30 30 20\n", ":2: record 1 (a): this line has numbers but no letters"),
    (b">a\nAC\0\n", ":2: record 1 (a): the byte 0x00 is not a letter"),
    (b">a\nMKL\nMuKL\n", ":3: record 1 (a): the letter U is not in the matrix"),
    (b">a\nMKL\n>b\nMK\nLJ\n", ":5: record 2 (b): the letter J is not in the matrix"),
    (b"@a\nACGT\n+\nIII\n@b\nAC\n+\nII\n", ":4: record 1 (a): the quality's length differs"),
    (b"@a\nACGT\n+\nII\n@b\nAC\n+\nII\n", ":4: record 1 (a): the quality's length differs"),
    (b"@a\nACGTACGTAC\n+\nIII\n@b\nAC\n+\nII\n@c\nA\n+\nI\n", ":4: record 1 (a): the quality's length differs"),
    (b"@a\nAC\n+\nII\n@b\nAC\n+\nIII\n", ":8: record 2 (b): the quality's length differs"),
    (b"@a\nAC\n+\nII\n@b\nAC\n", ":7: record 2 (b): the '+' line and the qualities are missing"),
    (b"@a\nAC\n+\nII\nb\nAC\n+\nII\n", ":5: record 2: found 'b' in place of '@NAME'"),
])
def test_faults_name_file_line_and_record(tmp_path, clean, data, message):
    path = tmp_path / "bad"
    path.write_bytes(data)
    for result in [align(path, clean), align(clean, path), align(path, clean, "--pairs", "zip")]:
        assert result.error().startswith(f"rw-align: {path}{message}")
        assert result.stdout == b""


@pytest.mark.parametrize("ranks", [None, 3])
def test_truncated_gzip_names_the_record_where_it_ends(tmp_path, clean, ranks):
    whole = gzip.compress(write_fasta(tmp_path / "all.fa", random_records(1, 3000)).read_bytes())
    path = tmp_path / "cut.fa.gz"
    path.write_bytes(whole[:len(whole) * 3 // 4])
    readable = zlib.decompressobj(wbits=31).decompress(path.read_bytes())
    error = align(path, clean, "-o", tmp_path / "out.tsv", ranks=ranks).error()
    line, record = re.search(r"cut.fa.gz:(\d+): record (\d+).*: the gzip data is truncated", error).groups()
    assert (int(line), int(record)) == (readable.count(b"\n") + 1, readable.count(b">"))
    assert not (tmp_path / "out.tsv").exists()


@pytest.mark.parametrize("ranks", [None, 3])
def test_zip_names_the_first_record_without_a_partner(tmp_path, clean, ranks):
    longer = write_fasta(tmp_path / "longer.fa", random_records(1, 5))
    for files in [(longer, clean), (clean, longer)]:
        result = align(*files, "--pairs", "zip", ranks=ranks)
        assert f"longer.fa:5: record 3 (s1_2): has no partner, as {clean} has only 2" in result.error()
        assert result.stdout == b""


def test_empty_files_and_records(tmp_path, clean):
    assert table(write_fasta(tmp_path / "none.fa", {}), clean) == []
    assert "none.fa has no records" in align(clean, tmp_path / "none.fa").stderr
    rows = table(write_fasta(tmp_path / "empty.fa", {"": ""}), clean)
    assert [(row["query"], row["score"], row["cigar"]) for row in rows] == [("*", "-10", "10D"), ("*", "-7", "7D")]
