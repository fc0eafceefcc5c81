"""rw-treesum against a serial pass in exact fractions, and Biopython."""

import gzip
import io
import random
from fractions import Fraction

import pytest
from Bio import Phylo
from tools import lines, run, same_on_all_ranks

OPERATIONS = {"sum": lambda a, b: a + b, "min": min, "max": max}
COUNTS = "id\ttotal\nr\t4\na\t2\nb\t1\nc\t1\n"
SUMS = "id\ttotal\nr\t10\na\t6\nb\t3\nc\t4\n"


def treesum(text, options="", ranks=None):
    return run("rw-treesum", *options.split(), stdin=text, ranks=ranks)


def totals_in(text):
    return dict(line.split("\t") for line in text.splitlines()[1:])


def serial(parents, values, direction, operation):
    """Each parent comes before its children, and a root has None."""
    totals = list(values)
    edges = [(node, parent) for node, parent in enumerate(parents) if parent is not None]
    for node, parent in edges if direction == "down" else reversed(edges):
        source, target = (parent, node) if direction == "down" else (node, parent)
        totals[target] = OPERATIONS[operation](totals[target], totals[source])
    return totals


def write_forest(path, parents, values, draw):
    order = draw.sample(range(len(parents)), len(parents))
    path.write_text(lines(f"n{i}\t{'-' if parents[i] is None else f'n{parents[i]}'}\t{values[i]}" for i in order))
    return order


@pytest.mark.parametrize("text, expected", [
    ("r\t-\na\tr\nb\tr\nc\ta\n", COUNTS), ("r r\na r\nb r\nc a", COUNTS), ("r\na r\nb r\nc a\n", COUNTS),
    ("r,\na,r\nb,r\nc,a\n", COUNTS), ("\ufeffID;Parent\r\nr;\r\na;r\r\nb;r\r\nc;a\r\n;\r\n", COUNTS),
    ("My tree\n\nid,parent,name\nr,,x y\na,r,z\nb,r,\nc,a,w\n", COUNTS),
    ("r\t|\tr\t|\tno rank\t|\t8\t|\n" + lines(f"{a}\t|\t{b}\t|\tx\t|\t0\t|" for a, b in ["ar", "br", "ca"]), COUNTS),
    ("r,-,1\na,r,2\nb,r,3\nc,a,4\n", SUMS), ("id\tparent\tmass\nr\t\t1\na\tr\t2\nb\tr\t3\nc\ta\t4\n", SUMS),
    (",id,parent,v\n0,r,,1\n1,a,r,2\n2,b,r,3\n3,c,a,4\n", SUMS), ("r;;1,0\na;r;2\nb;r;3,0\nc;a;4\n", SUMS),
    ('"id" "parent" "v"\n"1" "r" NA 1\n"2" "a" "r" 2\n"3" "b" "r" 3\n"4" "c" "a" 4\n', SUMS),
    ('007,,1\n7,007,2\n"x, ""y""",7,4\n', 'id\ttotal\n007\t7\n7\t6\n"x, ""y"""\t4\n'),
    ("a b\t-\nc d\ta b\n", "id\ttotal\na b\t2\nc d\t1\n"),
    ("v,parent,id\n1,,r\n2,r,a\n3,r,b\n4,a,c\n", SUMS), ("[x]\t-\na\t[x]\n", "id\ttotal\n[x]\t2\na\t1\n"),
    ("id,parent,v\n1,,5\n2,1.0,3\n", "id\ttotal\n1\t8\n2\t3\n"),
    ("('O\\'Neil x')r;", "id\ttotal\nr\t2\nO'Neil x\t1\n"),
    ("", "id\ttotal\n"), ("id,parent\n", "id\ttotal\n"),
    ("((c)a,b)r;", "id\ttotal\nr\t4\na\t2\nc\t1\nb\t1\n"),
    ("[&R] ('it''s (x)' : 1[a,(b]\n, ( ,B_b:2e0):0.5);\n",
     "id\ttotal\n#1\t3.5\nit's (x)\t1\n#3\t2.5\n#4\t0\nB_b\t2\n"),
    ("((a,b)95,(c,d)95)", "id\ttotal\n#1\t7\n#2\t3\na\t1\nb\t1\n#5\t3\nc\t1\nd\t1\n"),
    ("(a,b)1;(c)2;", "id\ttotal\n1\t3\na\t1\nb\t1\n2\t2\nc\t1\n"),
])
def test_files_as_people_save_them(text, expected):
    assert treesum(text).text == expected


@pytest.mark.parametrize("text, message", [
    ("r -\na r\nb x\n", ":3: the parent 'x' of node 'b' is missing"),
    ("child parent\na -\n", "--header yes"),
    ("r -\na r\nb r\na b\nb a\n", ":4: the id 'a' is repeated"),
    ("r -\ntail b\na c\nb a\nc b\n", ":3: node 'a' is its own ancestor"),
    ("a b\nb a\n", ":1: node 'a' is its own ancestor"),
    ("r,-,1\na,r,\n", ":2: the cell in column 3 is empty"),
    ("r,-,1\n,r,2\n", ":2: the cell in column 1 is empty"),
    ("r,-,1\na,r,inf\n", ":2: the value of 'a' is infinite"),
    (f"r,-,{2**62}\na,r,{2**62}\n", ":1: the total of 'r' overflows"),
    ("r,-,1e308\na,r,1e308\n", ":1: the total of 'r' overflows float64"),
    ("id,parent,v\nr,,-\na,r,6\n", ":2: '-' in column 'v' is not a number"), ("2\n(a,b);\n", "other text before"),
    ("r,-,1,2\n", "choose one with --columns"),
    ("(a,a);", "the id 'a' is repeated"), ("(a,\n(b,c);", ":2: the tree ends inside brackets"),
    ("(a,b));", "outside all brackets"), ("(a:x,b);", "length 'x'"), ("('a,b);", "never closed"),
    ("(a[,b);", "never closed"), ("(a,b)(c,d);", "follows a node"), ("#NEXUS\n", "NEXUS"),
])
@pytest.mark.parametrize("ranks", [None, 3])
def test_errors_name_the_node(text, message, ranks):
    result = treesum(text, ranks=ranks)
    assert message in result.error()
    assert result.stdout == b""


def test_a_skipped_value_leaves_its_node():
    found = treesum("id,parent,v\nr,,\na,r,3\nb,r,NA\n", "--missing skip --op max")
    assert totals_in(found.text) == {"r": "3", "a": "3", "b": "NA"}
    assert totals_in(treesum(f"r - {10**20}\n", "--float").text) == {"r": "1e+20"}


def test_values_from_another_table(tmp_path):
    (tmp_path / "v").write_text("id,n\nc,5\n#1,1\nc,-2\n")
    tree, values = "((c:9)a,b);", f"--values {tmp_path}/v"
    assert totals_in(treesum(tree, values).text) == {"#1": "4", "a": "3", "c": "3", "b": "0"}
    assert totals_in(treesum(tree, f"{values} --op min", 2).text) == {"#1": "-2", "a": "-2", "c": "-2", "b": "NA"}
    assert "v:3: standard input has no node '#1'" in treesum("c -\n", values).error()
    assert totals_in(treesum("c -\n", f"{values} --missing skip").text) == {"c": "3"}


@pytest.mark.parametrize("direction, operation, spread", [
    ("up", "sum", None), ("down", "sum", None), ("up", "sum", 2), ("down", "sum", 20), ("up", "sum", 300),
    ("up", "min", 5), ("down", "min", None), ("up", "max", None), ("down", "max", 5),
])
def test_random_forests_on_any_ranks(tmp_path, direction, operation, spread):
    draw = random.Random(f"{direction} {operation} {spread}")
    count = 60_000
    parents = [None if i == 0 or draw.random() < 1e-4 else i - 1 if i // 9000 % 2 else draw.randrange(i)
               for i in range(count)]
    values = [draw.uniform(-1, 1) * 10.0**draw.randint(-spread, spread) if spread else draw.randint(-10**14, 10**14)
              for _ in range(count)]
    order = write_forest(tmp_path / "t", parents, values, draw)
    found = totals_in(same_on_all_ranks("rw-treesum", tmp_path / "t", "--direction", direction, "--op", operation))
    exact = serial(parents, [Fraction(value) for value in values], direction, operation)
    kind = float if spread else int
    assert [(name, kind(total)) for name, total in found.items()] == [(f"n{i}", kind(exact[i])) for i in order]


def test_a_small_subtree_survives_beside_a_large_one():
    found = totals_in(treesum("r - 1e300\na r 1e-300\nb r -1e300\nc a 1e-300\n").text)
    assert (found["r"], found["a"]) == ("2e-300", "2e-300")


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_deep_path_and_a_wide_star(tmp_path, ranks):
    count = 10**6
    (tmp_path / "path").write_text(lines(f"{i} {max(i - 1, 0)}" for i in range(count)))
    found = run("rw-treesum", tmp_path / "path", ranks=ranks).text
    assert found == "id\ttotal\n" + lines(f"{i}\t{count - i}" for i in range(count))
    (tmp_path / "star").write_text(lines(f"{i} 0" for i in range(count)))
    found = run("rw-treesum", tmp_path / "star", ranks=ranks).text
    assert found == f"id\ttotal\n0\t{count}\n" + lines(f"{i}\t1" for i in range(1, count))
    (tmp_path / "nested.gz").write_bytes(gzip.compress(b"(" * count + b")" * count + b";"))
    found = run("rw-treesum", tmp_path / "nested.gz", "--direction", "down", ranks=ranks).text
    assert found == "id\ttotal\n" + lines(f"#{i}\t{i}" for i in range(1, count + 2))


def test_the_first_fault_is_named_on_any_ranks(tmp_path):
    rows = [f"node{i} node{i // 2}" for i in range(300_000)]
    for faulty, message in [(rows + ["node250000 node1", "node7 node1"], ":300001: the id 'node250000'"),
                            (rows + [f"c{i} c{(i + 1) % 9000}" for i in range(9000)], ":300001: node 'c0'")]:
        (tmp_path / "t").write_text(lines(faulty))
        for ranks in [None, 4]:
            assert message in run("rw-treesum", tmp_path / "t", ranks=ranks).error()


def test_newick_depths_are_those_of_biopython(tmp_path):
    draw = random.Random(3)
    clades = [f"'leaf {i}':{draw.random():.4f}" for i in range(30_000)]
    while len(clades) > 1:
        children = [clades.pop(draw.randrange(len(clades))) for _ in range(min(3, len(clades)))]
        clades.append(f"({','.join(children)})[note]:{draw.random():.4f}")
    (tmp_path / "t").write_text(clades[0] + ";\n")
    found = totals_in(same_on_all_ranks("rw-treesum", tmp_path / "t", "--direction", "down"))
    depths = Phylo.read(io.StringIO(clades[0] + ";"), "newick").depths()
    expected = {clade.name or f"#{number}": depth for number, (clade, depth) in enumerate(depths.items(), 1)}
    assert {name: float(total) for name, total in found.items()} == pytest.approx(expected)
