"""Text as people and programs save it, through rw-scan."""

import gzip
import io
import re

import numpy as np
import pandas as pd
import pytest
from tools import RANK_COUNTS, run

PLAIN = "1\t2.5\n4\t6.5\n9\t6\n"
NAMED = "a\tb\n" + PLAIN


def scan(text, *options):
    return run("rw-scan", *options, stdin=text)


@pytest.mark.parametrize("text, expected", [
    ("1,2.5\n3,4\n5,-.5\n", PLAIN),
    ("1\t2.5\n3\t4\n5\t-0.5", PLAIN),
    ("   1   2.5 \n\t3 \t4\n   5  -0.5\n", PLAIN),
    ("1, 2.5\n3 , 4\n5, -0.5\n", PLAIN),
    ("1;2,5\n3;4\n5;-0,5\n", PLAIN),
    ("1 2,5\n3 4\n5 -0,5\n", PLAIN),
    ("+1 0.25D+01\n3 4E0\n+5 \u22125d-1\n", PLAIN),
    ("1,2.5,\n3,4,\n5,-.5,\n", PLAIN),
    ("# a b\n1 2.5\n#3 3\n3 4\n\n5 -.5\n# end", PLAIN),
    ("Results of the run\n1 2.5\n3 4\n5 -.5\n", PLAIN),
    ("\ufeffa,b\r\n1,2.5\r\n3,4\r\n5,-.5\r\n,\r\n,\r\n\r\n", NAMED),
    ("a,b\r1,2.5\r3,4\r5,-.5\r", NAMED),
    ("a,b\r\r\n1,2.5\r\r\n3,4\r\r\n5,-.5\r\r\n", NAMED),
    ('"a","b"\n"1","2.5"\n"3","4"\n"5","-.5"\n', NAMED),
    ('a,b\n1,"2,5"\n3,4\n5,"-0,5"\n', NAMED),
    ("a;b\n1;2.5\n3;4\n5;-.5\n", NAMED),
    ("sep=|\na|b\n1|2.5\n3|4\n5|-.5\n", NAMED),
    ("a,b\n1,2.5,\n3,4,\n5,-.5,\n", NAMED),
    ("Rain,\n,\nSamples,3\na,b\n1,2.5\n3,4\n5,-.5\n", NAMED),
    ("Rain, by day, 2020\n\na;b\n1;2,5\n3;4\n5;-0,5\n", NAMED),
    ("Run 5 of 7\na b\n1 2.5\n3 4\n5 -.5\n", NAMED),
    (",a,b\n0,1,2.5\n1,3,4\n2,5,-.5\n", NAMED),
    ('"","a","b"\n"1",1,2.5\n"2",3,4\n"3",5,-.5\n', NAMED),
    ('"a" "b"\n"1" 1 2.5\n"2" 3 4\n"3" 5 -.5\n', NAMED),
    ("a\tb\n1\t1\t2.5\n2\t3\t4\n3\t5\t-.5\n", NAMED),
    ("a\tb\ngene x\t1\t2.5\ny\t3\t4\nz\t5\t-.5\n", NAMED),
    ('n,a,b\n#f00,1,2.5\n5" pipe,3,4\n"x,\n""y""",5,-.5\n', NAMED),
    ("a,b,note\n1,2.5,\n3,4,p;q 7\n5,-.5,\n", NAMED),
    (",0,1\n0,1,2.5\n1,3,4\n2,5,-.5\n", "0\t1\n" + PLAIN),
    ("Total sales\n1\n2\n\n\n", "Total sales\n1\n3\n"),
    ("\n\n1\n2\n", "1\n3\n"),
    ('"2020","2021"\n1,2.5\n3,4\n5,-.5\n', "2020\t2021\n" + PLAIN),
    ("2020,2021\n2000,2001\n", "2020\t2021\n4020\t4022\n"),
    ("a,b\n", "a\tb\n"),
    ("", ""),
    ("\ufeff\n \n# nothing\n", ""),
])
def test_a_file_gives_the_clean_result(text, expected):
    assert scan(text).text == expected


@pytest.mark.parametrize("text, line, cause", [
    ("1,2\n3\n4,5\n", 2, "1 field,"),
    ("1 2\n3\n4\n", 2, "1 field,"),
    ("1,2\n3,4,5\n6,7,8\n", 2, "3 fields"),
    ("a,b,c\n1,2\n3,4\n", 2, "2 fields"),
    ("a,b\n1\n2,3\n4,5\n", 2, "1 field,"),
    ("n,a,b\nA,1\nB,2,3\nC,4,5\n", 2, "2 fields"),
    ("1\n2\n3,4\n5\n", 3, "'3,4'"),
    ("a,b\n1,2\n3,\n", 3, "column 'b' is empty"),
    ("n,v\nA,\nB,2\n", 2, "is empty"),
    ("a,b\n1,2\n,\n3,4\n", 3, "is empty"),
    ("1\n\n2\n", 2, "is empty"),
    ("NA\n1\n2\n", 1, "--missing skip"),
    ("a,b\n1,NA\n2,3\n", 2, "--missing skip"),
    ("1\nnan\n", 2, "--missing skip"),
    ("1\n#DIV/0!\n2\n", 2, "not a number"),
    ("a,b\n1,2\na,b\n3,4\n", 3, "not a number"),
    ("x\noops\n1\n2\n", 2, "'oops' is not a number"),
    ("x\noops\nagain\n", 2, "not a number"),
    ("1.2.3\n4\n5\n", 1, "not a number"),
    ("1O\n4\n5\n", 1, "not a number"),
    ("wren,<5\nfinch,7\n", 1, "not a number"),
    ("1.5\n1e999\n", 2, "too large"),
    ("t,m\ns,kg\n1,2\n", 2, "units"),
    ("id,2020,2021\n1,5,6\n2,7,8\n", 1, "--header yes"),
    ("0,1,2\n.5,.6,.7\n.1,.2,.3\n", 1, "--header yes"),
    ("name,2020,2021\nA,1.5,2.5\nB,3.5,4.5\n", 1, "--header yes"),
    (",2020,2021\n0,5,6\n1,6,7\n", 1, "--header yes"),
    ("A,Jan,\nA,Feb,1\nA,Mar,2\n", 1, "is empty"),
    ("name,city,v\n\nA,X,\nC,Y,1\nD,Z,2\n", 3, "is empty"),
    ("rain (mm)\n<0.1\n1\n2\n", 2, "not a number"),
    ("a,b\n1,2\n#####,5\n3,4\n", 3, "not a number"),
    ("v\n1\n#SPILL!\n3\n", 3, "not a number"),
    ("a,b\n#DIV/0!,1\n2,3\n", 2, "not a number"),
    ("a,b\nn/a,1\n2,3\n", 2, "--missing skip"),
    ('v\n1\n2\n""\n', 4, "is empty"),
    ("1\n2\0\n", 2, "not a number"),
    ("a;b\nx;1.234\ny;12.500\nz;800\n", 2, "thousands"),
    ("value\n1,5\n2,25\n", 1, "--decimal comma"),
    ('a,b\n1,"1,234"\n', 2, "thousands"),
    ("a;b\n1;2,5\n3;1.234\n", 3, "thousands"),
    ('a,b\n1,x\n2,"y\n3,z\n', 3, "quote"),
])
def test_a_bad_or_ambiguous_file_names_the_line_and_the_cause(text, line, cause):
    result = scan(text)
    assert re.fullmatch(f"rw-scan: standard input:{line}: .*{cause}.*", result.error())
    assert result.stdout == b""


@pytest.mark.parametrize("text, options, expected", [
    ("id,2020\n1,5\n2,7\n", "--header yes", "id\t2020\n1\t5\n3\t12\n"),
    ("# x y\n1 5\n2 7\n", "--header yes --columns y", "y\n5\n12\n"),
    ("Title\n1,5\n2,7\n", "--header no", "1\t5\n3\t12\n"),
    ("value\n1,5\n2,25\n", "--decimal comma", "value\n1.5\n3.75\n"),
    ("name,city,v\nA,X,\nC,Y,1\nD,Z,2\n", "--missing skip", "v\n1\n3\n"),
    ("p\tv\n1,2\t2\n1,234\t3\n", "--columns v --append", "p\tv\tv_sum\n1,2\t2\t2\n1,234\t3\t5\n"),
    ("a;b\nx;1.234\n", "--decimal point", "b\n1.234\n"),
    ("a|b\n1|2\n", "--separator pipe", "a\tb\n1\t2\n"),
    ("a,b,c\n1,2,3\n4,5,6\n", "--columns c,1,c", "c\ta\tc\n3\t1\t3\n9\t5\t9\n"),
    ("a,b,c\nNA,1,x\n2,2,\n,,\n3,,y\n4,4,NA\n", "--missing skip", "a\tb\n2\t2\n6\t6\n"),
])
def test_options_settle_it(text, options, expected):
    assert scan(text, *options.split()).text == expected


def test_standard_error_says_what_was_left_out():
    result = scan("Survey\n,site,n\n0,x,1\n# of cats,3\n1,y,NA\n", "--missing", "skip")
    assert result.text == "n\n1\n"
    for note in ["1 line of text above", "left out columns 1, 'site'", "skipped 1 row ", "skipped 1 comment"]:
        assert note in result.stderr


@pytest.mark.parametrize("data, options, cause", [
    ("a\n1\n".encode("utf-16"), [], "UTF-16"),
    ("12\n34\n".encode("utf-16-le"), [], "UTF-16"),
    (b"PK\x03\x04\x14\x00\x06\x00", [], "not text"),
    (gzip.compress(b"12345\n" * 1000)[:-9], [], "truncated"),
    (b"a,b\n1,2\n", ["--columns", "c"], "no column 'c'; choose from 'a', 'b'"),
    (b"a,a\n1,2\n", ["--columns", "a"], "2 columns are named"),
    (b"", ["no-such-file"], "no-such-file: cannot read"),
    (b"", ["."], "cannot read"),
])
def test_a_file_is_refused(data, options, cause):
    assert cause in scan(data, *options).error()


def test_a_quote_left_open_in_a_large_file_is_refused(tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n" + "1,x\n" * 5 + '2,"y\n' + "3,z\n" * 20_000_000)
    assert "t.csv:7: this row is longer" in run("rw-scan", tmp_path / "t.csv", "--columns", "a").error()


def test_decimal_commas_may_start_far_down():
    assert scan("1;1\n" * 5000 + "1;0,5\n").text.endswith("5001\t5000.5\n")


def test_rows_wider_than_a_chunk():
    table = np.arange(3 * 60_000).reshape(3, -1)
    text = "".join(" ".join(map(str, row)) + "\n" for row in table)
    assert np.array_equal(np.loadtxt(io.StringIO(scan(text).text)), table.cumsum(axis=0))


@pytest.mark.parametrize("options", [
    {}, {"index": False}, {"sep": ";", "decimal": ","}, {"sep": "\t", "quoting": 1},
    {"sep": " ", "index_label": False}])
def test_what_pandas_writes(options):
    draw = np.random.default_rng(1)
    frame = pd.DataFrame({"a b": draw.integers(-99, 99, 50), "note": ['x, "y"\n;z'] * 50, "c": draw.normal(size=50)})
    result = pd.read_csv(io.StringIO(scan(frame.to_csv(**options)).text), sep="\t", float_precision="round_trip")
    pd.testing.assert_frame_equal(result, frame[["a b", "c"]].cumsum(), check_exact=True)


@pytest.mark.parametrize("ranks", RANK_COUNTS)
def test_the_first_bad_line_of_a_large_file(tmp_path, ranks):
    lines = ["123456,7"] * 500_000
    lines[300_000], lines[400_000] = "1,x", "1"
    (tmp_path / "t.csv").write_text("\n".join(lines))
    assert "t.csv:300001: 'x' in column 2" in run("rw-scan", tmp_path / "t.csv", "-o", "/dev/null", ranks=ranks).error()
