import gzip
import shutil
import subprocess
from xml.etree import ElementTree

import meshio
import numpy as np
import pytest
from meshes import SQUARE, Outline, refine, ring
from tools import ROOT, run

POLY = "4 2 0 0\n1 0 0\n2 1 0\n3 1 1\n4 0 1\n4 0\n1 1 2\n2 2 3\n3 3 4\n4 4 1\n0\n"


def two_regions(folder, attribute):
    return Outline(np.c_[SQUARE, SQUARE @ [2, 5]], [(*ends, 3) for ends in ring(0, 4)] + [(0, 2, 4)], [],
                   [[0.9, 0.1, attribute, 0.001], [0.1, 0.9, 20, -1]]).save(folder)


@pytest.mark.parametrize("attribute", [10, 0.25])
@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("kind", ["msh", "vtu"])
def test_meshio_reads_the_same_mesh(tmp_path, kind, order, attribute):
    options = [two_regions(tmp_path, attribute), "--order", order, "--max-area", 2e-5 if order == 1 else 1]
    mesh = refine(tmp_path, *options)
    run("rw-refine", *options, "-o", tmp_path / f"out.{kind}", "--threads", 2, ranks=3).text
    read = meshio.read(tmp_path / f"out.{kind}")
    line, triangle = ("line", "triangle") if order == 1 else ("line3", "triangle6")
    assert np.array_equal(read.points, np.c_[mesh.points, np.zeros(len(mesh.points))])
    assert np.array_equal(read.cells_dict[triangle], mesh.nodes[:, [0, 1, 2, 5, 3, 4][:3 * order]])
    assert np.array_equal(read.cells_dict[line][:, :2], mesh.lines)
    assert abs(read.points[read.cells_dict[line]].mean(axis=1) - read.points[mesh.lines].mean(axis=1)).max() < 1e-15
    assert np.array_equal(read.point_data["attribute"], mesh.attributes[:, 0])
    data = read.cell_data_dict
    assert np.array_equal(data["gmsh:physical" if kind == "msh" else "marker"][line], mesh.line_markers)
    names = {tag: float(name) for name, (tag, _) in read.field_data.items()}
    regions = data["gmsh:physical" if kind == "msh" else "region"][triangle]
    assert [names.get(region, region) for region in regions] == mesh.regions[:, 0].tolist()


@pytest.mark.skipif(not shutil.which("gmsh"), reason="Gmsh is not installed")
@pytest.mark.parametrize("order", [1, 2])
def test_gmsh_reads_the_mesh(tmp_path, order):
    for path in [two_regions(tmp_path, 0.25), ROOT / "data" / "lake.poly"]:
        (tmp_path / "ours.msh").write_text(run("rw-refine", path, "--order", order).text)
        log = subprocess.check_output(["gmsh", tmp_path / "ours.msh", "-save", "-save_all", "-format", "msh2",
                                       "-o", tmp_path / "theirs.msh"], text=True, stderr=subprocess.STDOUT)
        assert "Error" not in log and "Warning" not in log
        ours, theirs = (meshio.read(tmp_path / f"{name}.msh").cells_dict for name in ["ours", "theirs"])
        assert ours.keys() == theirs.keys() and all(ours[kind].shape == theirs[kind].shape for kind in ours)


def test_the_picture_has_every_triangle(tmp_path):
    path = two_regions(tmp_path, 1)
    mesh = refine(tmp_path, path)
    faces, lines = ElementTree.fromstring(run("rw-refine", path, "--format", "svg", ranks=2).text)
    corners = np.array("".join(face.get("d") for face in faces).replace("z", " ").replace("M", "").split(), float)
    np.testing.assert_allclose((corners.reshape(-1, 3, 2) - [1000, 99_000]) / [98_000, -98_000],
                               mesh.points[mesh.triangles], atol=1e-5)
    assert len({face.get("fill") for face in faces}) == 2
    assert sum(line.get("d").count("M") for line in lines) == len(mesh.lines)


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("text", [
    POLY.replace("\n", "\r\n"), POLY.replace("\n", "\r"), "\ufeff" + POLY.strip(), POLY.replace(" ", "\t "),
    "# é\n\n" + POLY.replace("\n", " # 1 2\n\n"), POLY.replace("3 1 1", "3 +1.0D+00 .1e1"), POLY + "0\n",
    "#\n" * 700_000 + POLY, POLY.replace("4 2 0 0", "4"), POLY.replace("4 2 0 0", "4 2 0 1")], ids=range(10))
def test_files_as_people_save_them(text, ranks, tmp_path):
    (tmp_path / "a.POLY").write_bytes(text.encode())
    assert run("rw-refine", tmp_path / "a.POLY", ranks=ranks).text == run("rw-refine", stdin=POLY).text


def test_points_come_in_any_form(tmp_path):
    points = np.random.default_rng(2).uniform(size=(30_000, 2))
    node = Outline(points).save(tmp_path)
    np.save(tmp_path / "a.npy", points)
    np.savetxt(tmp_path / "a.csv", np.c_[np.arange(len(points)), points], delimiter=",", header="id,x,y", comments="")
    (tmp_path / "in.poly").write_text("0 2 0 0\n0 0\n0\n")
    options = ["--min-angle", 0, "--threads", 2]
    expected = run("rw-refine", node, *options).text
    for source in [[tmp_path / "a.npy"], [tmp_path / "a.csv", "--columns", "x,y"],
                   [tmp_path / "in.poly", "--convex-hull"]]:
        assert run("rw-refine", *source, *options, ranks=2).text == expected
    assert run("rw-refine", *options, stdin=gzip.compress(node.read_bytes()), ranks=3).text == expected
    assert run("rw-refine", stdin="Y,z,X\n0,7,0\n0,7,2\n1,7,0\n").text == run("rw-refine", stdin="0 0\n2 0\n0 1\n").text
    assert "--columns" in run("rw-refine", stdin="1 0 0\n2 1 0\n3 0 1\n").error()
    assert ":2: '0 m'" in run("rw-refine", stdin="x,y,z\n0 m,0,1\n1,0,2\n0,1,3\n").error()


def test_zipped_files_go_round(tmp_path):
    run("rw-refine", "-o", tmp_path / "a.ele.gz", stdin=POLY, ranks=2).text
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.ele.gz", "a.node.gz", "a.poly.gz"]
    assert "$Nodes\n4\n" in run("rw-refine", tmp_path / "a.ele.gz").text


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("old, new, message", [
    ("4 4 1", "4 4 5", ":10: the segment's second vertex is 5; give a whole number from 1 to 4"),
    ("1 1 2", "1 0 2", ":7: the segment's first vertex is 0"), ("3 1 1", "3 1 nan", ":4: 'nan' is not"),
    ("3 1 1", "3 0,5 1", ":4: '0,5' is not"), ("3 1 1", "3 1", ":4: there are 2 numbers"),
    ("3 1 1", "3 1e31 1", "limit"),
    ("3 1 1", "7 1 1", ":4: this vertex has the number 7"), ("4 2 0 0", "4 3 0 0", ":1: the dimension is 3"),
    ("4 2 0 0", "3 2 0 0", ":5: there are 3 numbers"), ("4 2 0 0", "1e15 2 0 0", "the number of vertices"),
    ("4 0\n", "3 0\n", ":10: there are 3 numbers"), ("1\n0\n", "1\n", "ends where the number of holes"),
    ("1\n0\n", "1\n0\n0\n5\n", ":13: this line comes after"), ("4 4 1", "4 4 3", "enclose nothing"),
    ("1\n0\n", "1\n1\n1 0.5 0.4\n", "nothing but holes"), ("3 1 1\n4 0 1", "3 2 0\n4 3 0", "collinear"),
    (POLY, "", "empty"), (POLY, "0 2 0 0\n0 0\n0\n", "no .node file"), (POLY, POLY[:20], "ends after 2 of its 4"),
    (POLY, "1 " * 400_000, ":1: the line is over")], ids=range(20))
def test_bad_files(tmp_path, old, new, message, ranks):
    (tmp_path / "a.poly").write_text(POLY.replace(old, new))
    assert message in run("rw-refine", tmp_path / "a.poly", "-o", tmp_path / "out.ele", ranks=ranks).error()
    assert [path.name for path in tmp_path.iterdir()] == ["a.poly"]


@pytest.mark.parametrize("ranks, threads", [(None, 1), (3, 2)])
def test_the_first_bad_line_of_a_long_file_is_named(ranks, threads):
    rows = [f"{k} 0.123456789 {k}.123456789\r\n" for k in range(200_000)]
    rows[77_777], rows[99_999] = "77777 1\r\n", "x\r\n"
    text = "200000 2 0 0\r\n" + "".join(rows)
    assert ":77779: there are 2" in run("rw-refine", "--threads", threads, stdin=text, ranks=ranks).error()


@pytest.mark.parametrize("text, message", [
    ("0 0\n1 1\n2 2\n", "collinear"), ("0 0\n1 0\n", "fewer than three"), ("1 1\n" * 70_000, "collinear"),
    ("0.1 0.3\n0.2 0.6\n0.3 0.9\n", "collinear"), ("1\n2\n3\n", "only one column"),
    ("0 0\n1e-40 0\n0 1e-40\n", "limit"), ("".join(f"{k} {k}\n" for k in range(70_000)), "collinear")],
    ids=range(7))
def test_bad_points(text, message):
    assert message in run("rw-refine", stdin=text, ranks=2).error()


@pytest.mark.parametrize("rows, message", [("1 1 2 9\n2 1 3 4", ":2: a vertex of the triangle is 9"),
                                           ("1 1 2 2\n2 1 3 4", "triangle 1 has no area"),
                                           ("1 1 2 3\n2 1 2 4", "triangles 1 and 2 overlap")])
def test_bad_meshes(tmp_path, rows, message):
    Outline(SQUARE).save(tmp_path)
    (tmp_path / "in.ele").write_text(f"2 3 0\n{rows}\n")
    assert message in run("rw-refine", tmp_path / "in.ele", ranks=2).error()


def test_elements_that_overlap_and_caps_out_of_order(tmp_path):
    Outline(np.r_[SQUARE[:3], SQUARE[:3] + [0.2, 0.1]]).save(tmp_path)
    (tmp_path / "in.ele").write_text("2 3 0\n1 1 2 3\n2 4 5 6\n")
    assert "overlap" in run("rw-refine", tmp_path / "in.ele").error()
    (tmp_path / "in.area").write_text("2\n2 0.1\n1 -1\n")
    assert "in.area:2: this cap is for triangle 2" in run("rw-refine", tmp_path / "in.ele").error()


def test_no_side_file_replaces_an_input(tmp_path):
    (tmp_path / "a.poly").write_text(POLY)
    assert "would replace an input" in run("rw-refine", tmp_path / "a.poly", "-o", tmp_path / "a.ele").error()
    run("rw-refine", tmp_path / "a.poly", "-o", tmp_path / "b.ele").text
    assert "would replace an input" in run("rw-refine", tmp_path / "b.ele", "--stats", tmp_path / "b.node").error()
    assert (tmp_path / "a.poly").read_text() == POLY and (tmp_path / "b.node").read_text().startswith("4 2")


@pytest.mark.parametrize("options, message", [
    (["--min-angle", 61], "0 to 60"), (["--max-area", 0], "above 0"), (["--edges"], "-o NAME.ele"),
    (["--format", "ele"], "-o NAME.ele"), (["-o", "a.png"], "no format"), (["--order", 3], "1|2")])
def test_bad_usage(tmp_path, options, message):
    assert message in run("rw-refine", *options, stdin=POLY, cwd=tmp_path).error()
