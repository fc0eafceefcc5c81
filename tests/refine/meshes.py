"""Runs rw-refine, and checks its meshes with no code of its own."""

import json
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np
from scipy.spatial import cKDTree
from tools import run


def rows_of(path):
    return [row for row in (line.split("#")[0].split() for line in path.read_text().splitlines()) if row]


def table_of(path):
    """The header and the rows of a .node, .ele, .neigh or .edge file."""
    header, body = path.read_text().split("\n", 1)
    header = [int(word) for word in header.split()]
    return header, np.array(body.split(), float).reshape(header[0], -1)


@dataclass
class Outline:
    points: np.ndarray
    segments: list = None  # without them it is a set of points
    holes: list = ()
    regions: list = ()
    base: int = 1

    def save(self, folder):
        path = folder / ("in.node" if self.segments is None else "in.poly")

        def section(header, rows):
            return [header, *(" ".join(map(repr, [k + self.base, *row])) for k, row in enumerate(rows))]

        points = np.asarray(self.points, float)
        lines = section(f"{len(points)} 2 {points.shape[1] - 2} 0", points.tolist())
        if self.segments is not None:
            segments = [[int(a) + self.base, int(b) + self.base, *marker] for a, b, *marker in self.segments]
            lines += section(f"{len(segments)} 1", segments) + section(str(len(self.holes)), self.holes)
            lines += section(str(len(self.regions)), self.regions)
        path.write_text("\n".join(lines) + "\n")
        return path

    @staticmethod
    def load(path):
        rows = rows_of(path)
        count, base = int(rows[0][0]), int(rows[1][0])
        points = np.array([row[1:3] for row in rows[1:count + 1]], float)
        if path.suffix == ".node":
            return Outline(points, base=base)
        ends = rows[count + 2:count + 2 + int(rows[count + 1][0])]
        rest = rows[count + 2 + len(ends):]
        regions = [[float(word) for word in row[1:]] for row in rest[2 + int(rest[0][0]):]]
        return Outline(points, [[int(row[1]) - base, int(row[2]) - base] for row in ends], (), regions, base)


def ring(first, count):
    return [(first + k, first + (k + 1) % count) for k in range(count)]


def circle(count, radius=1.0, centre=(0, 0)):
    angles = 2 * np.pi * np.arange(count) / count
    return np.c_[np.cos(angles), np.sin(angles)] * radius + centre


SQUARE = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])


def cross(a, b):
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def exact_signs(points, determinant, size):
    """Of `determinant` on the spokes from each row's last point, in rational numbers where floats may not tell."""
    spokes = points[:, :-1] - points[:, -1:]
    values = determinant(spokes)
    for k in np.flatnonzero(abs(values) <= 1e-13 * size(spokes) + 1e-250):
        exact = np.array([[Fraction(x) for x in point] for point in points[k]])
        value = determinant(exact[:-1] - exact[-1:])
        values[k] = (value > 0) - (value < 0)
    return np.sign(values)


def orientations(points):
    return exact_signs(points, lambda s: cross(s[..., 0, :], s[..., 1, :]), lambda s: (s * s).sum(axis=(1, 2)))


def in_circles(points):
    def power(s):
        return sum((s[..., k, :] ** 2).sum(axis=-1) * cross(s[..., k - 2, :], s[..., k - 1, :]) for k in range(3))

    return exact_signs(points, power, lambda s: (s * s).sum(axis=(1, 2)) ** 2)


@dataclass
class Mesh:
    """Numbered from 0."""

    points: np.ndarray
    attributes: np.ndarray
    markers: np.ndarray
    nodes: np.ndarray
    regions: np.ndarray
    lines: np.ndarray
    line_markers: np.ndarray
    counters: dict = field(default_factory=dict)
    stderr: str = ""

    @staticmethod
    def load(path):
        (_, nodes), (header, elements) = table_of(path.with_suffix(".node")), table_of(path)
        base = int(nodes[0, 0])
        rows = rows_of(path.with_suffix(".poly"))
        lines = np.array(rows[2:2 + int(rows[1][0])], int)
        assert all((table[:, 0] == base + np.arange(len(table))).all() for table in [nodes, elements, lines])
        return Mesh(nodes[:, 1:3], nodes[:, 3:-1], nodes[:, -1], elements[:, 1:1 + header[1]].astype(int) - base,
                    elements[:, 1 + header[1]:], lines[:, 1:3] - base, lines[:, 3])

    @property
    def triangles(self):
        return self.nodes[:, :3]

    @property
    def areas(self):
        a, b, c = self.points[self.triangles.T]
        return cross(b - a, c - a) / 2

    @property
    def centroids(self):
        return self.points[self.triangles].mean(axis=1)

    @property
    def least_angles(self):
        corners = self.points[self.triangles]
        ahead, behind = np.roll(corners, -1, axis=1) - corners, np.roll(corners, 1, axis=1) - corners
        return np.degrees(np.arctan2(cross(ahead, behind), (ahead * behind).sum(axis=2))).min(axis=1)

    def keys(self, starts, ends):
        return starts * len(self.points) + ends

    def twins(self):
        """The edge opposite each corner of each triangle, and its twin or -1."""
        starts, ends = np.roll(self.triangles, -1, axis=1).ravel(), np.roll(self.triangles, 1, axis=1).ravel()
        order = np.argsort(self.keys(starts, ends))
        keys = self.keys(starts, ends)[order]
        assert (np.diff(keys) > 0).all(), "two triangles are on one side of an edge"
        places = np.searchsorted(keys, self.keys(ends, starts)).clip(max=len(keys) - 1)
        return starts, ends, np.where(keys[places] == self.keys(ends, starts), order[places], -1)


def check_triangulation(mesh):
    assert (orientations(mesh.points[mesh.triangles]) > 0).all()
    starts, ends, twins = mesh.twins()
    is_line = np.isin(mesh.keys(starts, ends), mesh.keys(*mesh.lines.T))
    assert is_line.sum() == len(mesh.lines), "a line is no edge"
    assert is_line[twins < 0].all(), "the mesh ends at an edge that is no line"
    assert not (is_line & is_line[twins])[twins >= 0].any(), "a line is listed twice"
    free = np.flatnonzero((twins > np.arange(len(twins))) & ~is_line & ~is_line[twins])
    quads = np.c_[mesh.triangles[free // 3], mesh.triangles.ravel()[twins[free]]]
    assert (in_circles(mesh.points[quads]) <= 0).all(), "an edge is not Delaunay"
    used = mesh.points[np.unique(mesh.triangles)]
    assert len(np.unique(used + 0.0, axis=0)) == len(used), "two vertices are at one place"


def lines_on_segments(mesh, outline, slack):
    """For each segment, the lines that lie on it. They must cover it, and there must be no others."""
    ends = mesh.points[mesh.lines]
    tree, found = cKDTree(ends.mean(axis=1)), []
    for a, b in outline.points[[segment[:2] for segment in outline.segments], :2]:
        length = np.linalg.norm(b - a)
        near = np.array(tree.query_ball_point((a + b) / 2, length / 2 + slack), int)
        if length > slack:
            along, off = (ends[near] - a) @ (b - a) / length, cross(ends[near] - a, b - a) / length
            is_on = ((abs(off) <= slack) & (along >= -slack) & (along <= length + slack)).all(axis=1)
            near, (lows, highs) = near[is_on], np.sort(along[is_on], axis=1).T
            reached = np.maximum.accumulate(np.r_[0, highs[np.argsort(lows)]])
            assert (np.r_[np.sort(lows), length] <= reached + 2 * slack).all(), f"the segment {a} {b} is not kept"
        found.append(near)
    assert len(np.unique(np.concatenate(found))) == len(mesh.lines), "a line is on no segment"
    return found


def refine(folder, path, *options, ranks=None, code=0, name="out"):
    done = run("rw-refine", path, "-o", folder / f"{name}.ele", "--stats", folder / "stats.json", *options, ranks=ranks)
    assert done.code in np.atleast_1d(code), done.stderr
    mesh = Mesh.load(folder / f"{name}.ele")
    mesh.counters, mesh.stderr = json.loads((folder / "stats.json").read_text())["counters"], done.stderr
    assert (mesh.counters["points"], mesh.counters["triangles"]) == (len(mesh.points), len(mesh.nodes))
    assert (done.code == 3) == (mesh.counters.get("unmended", 0) > 0)
    check_triangulation(mesh)
    return mesh


def check(folder, outline, *options, area, angle=30, cap=None, path=None, slack=0, **how):
    """Meshes an outline, all of whose segments touch the domain, and checks all that holds for any such."""
    mesh = refine(folder, path or outline.save(folder), "--min-angle", angle, *(["--max-area", cap] if cap else []),
                  *options, **how)
    given = outline.points[:, :2]
    assert (mesh.points[:len(given)] == given).all()
    slack += 2e-13 * abs(given).max()
    if outline.segments is not None:
        lines_on_segments(mesh, outline, slack)
    perimeter = np.linalg.norm(np.diff(mesh.points[mesh.lines], axis=1), axis=2).sum()
    assert abs(mesh.areas.sum() - area) <= 1e-9 * area + slack * perimeter

    excused = mesh.counters.get("at_sharp_corners", 0)
    is_skinny, is_large = mesh.least_angles < angle - 1e-9, mesh.areas > (cap or np.inf) * (1 + 1e-12)
    assert (is_skinny | is_large).sum() == excused + mesh.counters.get("unmended", 0)
    assert (f"{excused} triangle" in mesh.stderr) or not excused
    if "unmended" in mesh.counters and not mesh.counters["unmended"]:
        assert not is_large.any()
        assert (np.isin(mesh.triangles[is_skinny], mesh.lines).sum(axis=1) >= 2).all()
    return mesh
