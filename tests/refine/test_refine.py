import numpy as np
import pytest
from meshes import SQUARE, Outline, check, circle, cross, lines_on_segments, refine, ring, table_of
from scipy.spatial import ConvexHull, Delaunay
from tools import run

RANDOM = np.random.default_rng(6)
BOX = Outline(SQUARE, ring(0, 4))


def field_with_a_lake(count):
    """Enough points for several cells, with duplicates, points on segments and in a hole, and two regions."""
    points = np.r_[SQUARE, circle(50, 0.2, (0.3, 0.3)), [[0.7, 0], [0.7, 1]], RANDOM.uniform(size=(count, 2))]
    points[100:200, 0], points[200:300], points[300:302] = 0.7, points[-100:], points[:2]
    segments = [(*ends, 2) for ends in ring(0, 4)] + [(*ends, 0) for ends in ring(4, 50)] + [(54, 55, 7)]
    outline = Outline(np.c_[points, 3 * points[:, 0] - points[:, 1]], segments, [[0.3, 0.3]],
                      [[0.9, 0.5, 4, 5e-6], [0.1, 0.9, 9, -1]], base=0)
    return outline, 1 - ConvexHull(points[4:54]).volume


def test_a_large_mesh_is_right_and_the_same_for_any_ranks_and_threads(tmp_path):
    outline, area = field_with_a_lake(80_000)
    options = ["--order", 2, "--neighbors", "--edges"]
    mesh = check(tmp_path, outline, *options, area=area, angle=20)
    assert (mesh.regions[:, 0] == np.where(mesh.centroids[:, 0] > 0.7, 4, 9)).all()
    assert mesh.areas[mesh.regions[:, 0] == 4].max() <= 5e-6 and mesh.counters["merged_points"] == 102
    np.testing.assert_allclose(mesh.attributes[:, 0], mesh.points @ [3, -1], atol=1e-9)

    starts, ends, twins = mesh.twins()
    assert (table_of(tmp_path / "out.neigh")[1][:, 1:].ravel() == twins // 3).all()
    midpoints = mesh.nodes[:, 3:].ravel()
    assert (mesh.points[midpoints] == (mesh.points[starts] + mesh.points[ends]) / 2).all()
    assert (midpoints == midpoints[twins])[twins >= 0].all()
    edges = table_of(tmp_path / "out.edge")[1].astype(int)
    assert len(edges) == len(np.unique(midpoints)) == len(mesh.points) - midpoints.min()
    assert set(mesh.keys(*np.sort(edges[:, 1:3]).T)) == set(mesh.keys(*np.sort([starts, ends], axis=0)))
    assert sorted(edges[edges[:, 3] != 0, 3]) == sorted(mesh.line_markers)

    for ranks, threads in [(2, 1), (3, 2), (None, 3), (7, 1)]:
        run("rw-refine", tmp_path / "in.poly", "--min-angle", 20, *options, "--threads", threads,
            "-o", tmp_path / "other.ele", ranks=ranks).text
        for kind in ["node", "ele", "poly", "neigh", "edge"]:
            assert (tmp_path / f"other.{kind}").read_bytes() == (tmp_path / f"out.{kind}").read_bytes()


@pytest.mark.parametrize("ranks", [None, 3])
def test_many_points_get_the_triangulation_of_qhull(tmp_path, ranks):
    points = RANDOM.normal(size=(140_000, 2))
    mesh = refine(tmp_path, Outline(points).save(tmp_path), "--min-angle", 0, ranks=ranks)
    theirs = Delaunay(points).simplices
    assert np.array_equal(np.unique(np.sort(mesh.triangles), axis=0), np.unique(np.sort(theirs), axis=0))


def test_cells_agree_on_the_diagonals_of_a_grid(tmp_path):
    points = RANDOM.permutation(np.indices((270, 270)).reshape(2, -1).T.astype(float))
    done = run("rw-refine", Outline(points).save(tmp_path), "-o", tmp_path / "out.ele", ranks=2)
    a, b, c = points[table_of(tmp_path / "out.ele")[1][:, 1:].astype(int).T - 1]
    assert done.stderr == "" and len(a) == 2 * 269**2 and (cross(b - a, c - a) == 1).all()


@pytest.mark.parametrize("schedule", ["stack", "queue", "random"])
@pytest.mark.parametrize("ranks, threads", [(None, 1), (None, 4), (2, 2)])
def test_speculation(tmp_path, schedule, ranks, threads):
    outline = Outline(np.r_[SQUARE, RANDOM.uniform(size=(8000, 2))], ring(0, 4) + [(0, 2)])
    mesh = check(tmp_path, outline, "--schedule", schedule, "--threads", threads, area=1, ranks=ranks)
    assert 0.9 < mesh.counters["commits"] / (len(mesh.points) - 8004) <= 1 and mesh.counters["aborts"] > 0


@pytest.mark.parametrize("width", [1e-3, 1e-5])
def test_a_thin_channel_is_meshed(tmp_path, width):
    check(tmp_path, Outline(SQUARE * [1, width], ring(0, 4)), area=width, ranks=2)


def test_many_points_on_a_circle(tmp_path):
    points = circle(20_000)
    check(tmp_path, Outline(points, ring(0, len(points))), area=ConvexHull(points).volume)


@pytest.mark.parametrize("gap", [1e-7, 1e-10, 1e-13])
def test_a_sliver_is_left_and_can_be_snapped(tmp_path, gap):
    outline = Outline(np.r_[SQUARE, [[0.1, 0.5], [0.8, 0.5], [0.2, 0.5 + gap], [0.9, 0.5 + gap]]],
                      ring(0, 4) + [(4, 5), (6, 7)])
    mesh = check(tmp_path, outline, area=1, code=3)
    assert "--snap" in mesh.stderr and len(mesh.nodes) < 5000
    assert len(check(tmp_path, outline, "--snap", 2 * gap, area=1, slack=2 * gap).nodes) < 200


def test_an_outline_that_closes_but_for_rounding(tmp_path):
    angles = np.linspace(0, 2 * np.pi, 25)
    outline = Outline(np.c_[np.cos(angles), np.sin(angles)], [(k, k + 1) for k in range(24)])
    assert len(check(tmp_path, outline, area=12 * np.sin(np.pi / 12)).nodes) < 200


@pytest.mark.parametrize("angle, code", [(34, 0), (40, 3), (60, 3)])
def test_an_angle_that_cannot_be_reached(tmp_path, angle, code):
    outline = Outline(np.r_[SQUARE, np.random.default_rng(1).uniform(size=(100, 2))], ring(0, 4))
    mesh = check(tmp_path, outline, area=1, angle=angle, code=code)
    assert mesh.least_angles.min() >= 33 and ("cannot be reached" in mesh.stderr) == (code == 3)


def test_an_exact_fit_is_good(tmp_path):
    assert len(check(tmp_path, BOX, area=1, angle=45, cap=0.5).nodes) == 2


@pytest.mark.parametrize("most, ranks", [(0, None), (5, None), (1000, 2), (60_001, 3)])
def test_max_points(tmp_path, most, ranks):
    mesh = check(tmp_path, BOX, "--max-points", most, area=1, cap=1e-13, code=3, ranks=ranks)
    assert len(mesh.points) == max(most, 4) and "--max-points" in mesh.stderr


def test_a_cap_that_cannot_fit_is_refused(tmp_path):
    assert "out of memory" in run("rw-refine", BOX.save(tmp_path), "--max-area", 2e-12, ranks=2).error(1)
    assert "the limit is" in run("rw-refine", BOX.save(tmp_path), "--max-area", 1e-300).error()


def test_markers(tmp_path):
    outline = Outline(np.r_[SQUARE, [[0.2, 0.5], [0.8, 0.5], [0.5, 0.2], [0.5, 0.8], [0.1, 0.1], [0.3, 0.2]]],
                      [(0, 1, 5), (1, 2, 3), (2, 3, 0), (3, 0, 0), (4, 5, 8), (6, 7, 6), (8, 9, 0)])
    mesh = check(tmp_path, outline, area=1, cap=0.002)
    for lines, marker in zip(lines_on_segments(mesh, outline, 1e-12), [5, 3, 1, 1, 8, 6, 0]):
        assert (mesh.line_markers[lines] == marker).all()
        assert (mesh.markers[np.setdiff1d(mesh.lines[lines], range(11))] == marker).all()
    assert list(mesh.markers[:11]) == [5, 3, 3, 1, 8, 8, 6, 6, 0, 0, 6]
    assert not np.delete(mesh.markers, mesh.lines.ravel()).any()


def test_unused_points_stay_unless_they_are_dropped(tmp_path):
    path = Outline(np.r_[[[5.0, 5]], SQUARE, [[1, 1], [0.5, 0.5]]], ring(1, 4)).save(tmp_path)
    kept = refine(tmp_path, path, "--max-area", 0.1)
    dropped = refine(tmp_path, path, "--max-area", 0.1, "--drop-unused", ranks=3)
    assert np.array_equal(np.delete(kept.points, [0, 5], axis=0), dropped.points)
    assert np.array_equal(kept.points[kept.triangles], dropped.points[dropped.triangles])


@pytest.mark.parametrize("order, ranks", [(1, None), (2, 3)])
def test_refining_an_earlier_mesh(tmp_path, order, ranks):
    outline = Outline(np.r_[SQUARE, circle(12, 0.1, (0.7, 0.3))], ring(0, 4) + ring(4, 12) + [(0, 2, 7)], [[0.7, 0.3]],
                      [[0.9, 0.1, 1.5, -1], [0.1, 0.9, 2, -1]])
    first = refine(tmp_path, outline.save(tmp_path), "--max-area", 0.01, "--order", order, name="first")
    path, area = tmp_path / "first.ele", first.areas.sum()
    assert len(refine(tmp_path, path, ranks=ranks).nodes) == len(first.nodes)

    caps = np.where(np.arange(len(first.nodes)) % 20 == 3, first.areas / 300, -1)
    (tmp_path / "first.area").write_text(f"{len(caps)}\n" + "".join(f"{k + 1} {cap}\n" for k, cap in enumerate(caps)))
    mesh = check(tmp_path, outline, path=path, area=area, ranks=ranks)
    assert (mesh.regions[:, 0] == np.where(mesh.centroids @ [1, -1] > 0, 1.5, 2)).all() and 7 in mesh.line_markers
    for corners, cap in zip(first.points[first.triangles[caps > 0]], caps[caps > 0]):
        is_inside = (cross(np.roll(corners, -1, axis=0) - corners, mesh.centroids[:, None] - corners) > 0).all(axis=1)
        assert is_inside.sum() > 250 and mesh.areas[is_inside].max() <= cap

    (tmp_path / "first.poly").unlink()
    assert 7 not in check(tmp_path, outline, path=path, area=area).line_markers


def test_a_new_segment_may_cut_across_elements(tmp_path):
    Outline(np.r_[SQUARE, [[0.2, 0], [0.2, 1]]]).save(tmp_path)
    (tmp_path / "in.ele").write_text("2 3 0\n1 1 2 3\n2 1 3 4\n")
    (tmp_path / "in.poly").write_text("0 2 0 0\n1 0\n1 5 6\n0\n")
    assert refine(tmp_path, tmp_path / "in.ele").areas.sum() == pytest.approx(1)


def test_snapping_keeps_holes_or_refuses(tmp_path):
    outline = Outline(np.r_[SQUARE, circle(200, 0.2, (0.5, 0.5))], ring(0, 4) + ring(4, 200), [[0.5, 0.5]])
    area = refine(tmp_path, outline.save(tmp_path), name="first").areas.sum()
    for name in ["in.poly", "first.ele"]:
        assert refine(tmp_path, tmp_path / name, "--snap", 0.02).areas.sum() == pytest.approx(area, abs=0.03)
    assert "may close the hole at (0.5, 0.5)" in run("rw-refine", tmp_path / "in.poly", "--snap", 0.4).error()


@pytest.mark.parametrize("has_segment", [False, True])
def test_an_edge_beside_a_long_row_of_points(tmp_path, has_segment):
    points = np.r_[[[-1, 0], [20_000, 0.5], [10_000, 9000]], np.c_[np.arange(20_000), np.zeros(20_000)]]
    path = Outline(points, [(0, 1)] if has_segment else None).save(tmp_path)
    mesh = refine(tmp_path, path, "--min-angle", 0, "--convex-hull")
    assert mesh.areas.sum() == pytest.approx(ConvexHull(points).volume)
