"""Seeded random inputs of many kinds. RANKWISE_FULL runs many more."""

import os

import numpy as np
import pytest
from meshes import SQUARE, Outline, check, circle, cross, ring
from scipy.spatial import ConvexHull


def in_box(points, segments):
    return Outline(np.r_[SQUARE, points], ring(0, 4) + [(a + 4, b + 4) for a, b in segments]), 1


def pairs(points):
    return in_box(points, [(k, k + 1) for k in range(0, len(points) - 1, 2)])


def scattered(points):
    return Outline(points), ConvexHull(points).volume


def star(random):
    count = int(random.integers(5, 300))
    points = circle(count) * random.uniform(random.uniform(0.05, 0.95), 1, (count, 1))
    return Outline(points, ring(0, count)), cross(points, np.roll(points, -1, axis=0)).sum() / 2


def concurrent(random):
    angles = random.uniform(0, np.pi, int(random.integers(3, 12)))
    ways = np.c_[np.cos(angles), np.sin(angles)][:, None] * random.uniform(0.1, 0.4, (len(angles), 2, 1)) * [[1], [-1]]
    return pairs((random.uniform(0.45, 0.55, 2) + ways).reshape(-1, 2))


def overlapping(random):
    """On a few slanting lines, but for rounding."""
    lines = random.uniform(0.1, 0.9, (3, 2, 2))
    return pairs(np.concatenate([a + random.uniform(size=(12, 1)) * (b - a) for a, b in lines]))


def t_junctions(random):
    points = list(random.uniform(0.1, 0.9, (2, 2)))
    for _ in range(15):
        k = 2 * random.integers(len(points) // 2)
        points += [points[k] + random.uniform() * (points[k + 1] - points[k]), random.uniform(0.1, 0.9, 2)]
    return pairs(np.array(points))


def nearly_touching(random):
    """Ends that stop short of a segment, or pass it, by every order of magnitude."""
    xs = np.linspace(0.2, 0.8, 14) + random.uniform(0, 0.01, 14)
    ys = 0.4 + 0.2 * xs + random.choice([-1, 1], 14) * 10.0 ** -random.permutation(np.arange(4, 18))
    return pairs(np.r_[[[0.1, 0.42], [0.9, 0.58]], np.c_[xs, ys, xs, np.full(14, 0.9)].reshape(-1, 2)])


def turned_grid(random):
    angle, side = random.uniform(0, 7), int(random.integers(3, 30))
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return Outline(np.indices((side, side)).reshape(2, -1).T @ turn), (side - 1) ** 2


def holes(random):
    centres = [(np.array(place) + 0.5) / 4 for place in np.ndindex(4, 4) if random.uniform() < 0.6]
    rings = [circle(int(random.integers(3, 40)), random.uniform(0.001, 0.124), centre) for centre in centres]
    firsts = np.cumsum([0, *map(len, rings)])
    outline, _ = in_box(np.concatenate(rings), sum((ring(first, len(r)) for first, r in zip(firsts, rings)), []))
    outline.holes = [centre.tolist() for centre in centres]
    return outline, 1 - sum(ConvexHull(points).volume for points in rings)


KINDS = {
    "uniform": lambda r: scattered(r.uniform(size=(int(r.integers(3, 2000)), 2))),
    "clusters": lambda r: scattered(np.concatenate([r.normal(r.normal(size=2), 10.0**-k, (50, 2)) for k in range(9)])),
    "lattice": lambda r: scattered(r.integers(0, 20, (300, 2)).astype(float)),
    "circle": lambda r: scattered(circle(int(r.integers(3, 1500)))),
    "turned grid": turned_grid,
    "star": star,
    "holes": holes,
    "crossing": lambda r: pairs(r.uniform(0.01, 0.99, (2 * int(r.integers(2, 40)), 2))),
    "crossing on a lattice": lambda r: pairs(r.integers(0, 11, (60, 2)) / 10),
    "concurrent": concurrent,
    "overlapping": overlapping,
    "t junctions": t_junctions,
    "nearly touching": nearly_touching,
    "scribble": lambda r: in_box(0.5 + np.cumsum(r.normal(0, 0.005, (400, 2)), axis=0), ring(0, 400)),
}


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANKWISE_FULL", 0)) * 54 + 6))
@pytest.mark.parametrize("kind", KINDS)
def test_meshes_are_valid(tmp_path, kind, seed):
    random = np.random.default_rng([seed, *kind.encode()])
    outline, area = KINDS[kind](random)
    scale, offset = [(1, 0), (1e4, np.array([5e5, 5.4e6])), (1e-9, 0)][seed % 3]
    outline.points = scale * outline.points + offset
    outline.holes = [(scale * np.array(hole) + offset).tolist() for hole in outline.holes]
    area *= scale**2
    schedule = random.choice(["cells"] * 5 + ["stack", "queue", "random"])
    check(tmp_path, outline, "--schedule", schedule, "--threads", random.integers(1, 4), area=area,
          angle=random.choice([0, 10, 20, 30, 30, 30, 33]), cap=area / random.choice([1, 1, 1, 100, 25_000]))
