"""Runs rw-jd, and holds what it prints against LAPACK."""

import json
from dataclasses import dataclass

import numpy as np
import scipy.linalg
import scipy.sparse as sp
from matrices import save
from tools import run


def parse(text):
    header, *rows = [line.split("\t") for line in text.splitlines()]
    assert header == ["index", "eigenvalue", "residual", "converged"]
    assert [int(row[0]) for row in rows] == list(range(1, len(rows) + 1))
    return np.array([float(row[1]) for row in rows]), np.array([float(row[2]) for row in rows]), [r[3] for r in rows]


@dataclass
class Solved:
    values: np.ndarray
    vectors: np.ndarray
    counters: dict
    stderr: str


def solve(folder, a, *options, k=10, target="smallest", mass=None, ranks=None):
    """Also checks the vectors, and that the residuals are what they are said to be."""
    done = run("rw-jd", save(folder / "a.mtx", a), "-k", k,
               "--which" if isinstance(target, str) else "--target", target,
               *(["--mass", save(folder / "b.mtx", mass)] if mass is not None else []),
               "--vectors", folder / "x.npy", "--stats", folder / "stats.json", *options, ranks=ranks)
    values, residuals, flags = parse(done.text)
    assert flags == ["yes"] * k and all(np.diff(values) >= 0)
    x = np.load(folder / "x.npy")
    bx = x if mass is None else mass @ x
    assert abs(x.conj().T @ bx - np.eye(k)).max() < 1e-10
    rounding = 1e-13 * abs(sp.csr_matrix(a)).sum(axis=1).max() * np.linalg.norm(x, axis=0)
    found = np.array([scipy.linalg.norm(column) for column in (a @ x - bx * values).T])
    assert all(abs(found - residuals) <= 0.01 * residuals + rounding)
    assert all(found <= 1.01e-8 * abs(values) * np.linalg.norm(bx, axis=0) + 2 * rounding)
    return Solved(values, x, json.loads((folder / "stats.json").read_text())["counters"], done.stderr)


def spectrum(a, mass=None):
    return scipy.linalg.eigvalsh(sp.csr_matrix(a).toarray(), None if mass is None else mass.toarray())


def check(folder, a, *options, k=10, target="smallest", mass=None, ranks=None):
    solved = solve(folder, a, *options, k=k, target=target, mass=mass, ranks=ranks)
    everything = spectrum(a, mass)
    centre = {"smallest": everything[0], "largest": everything[-1]}.get(target, target)
    slack = 1e-7 * abs(solved.values).max() + 1e-12 * abs(everything).max()
    assert abs(np.sort(abs(solved.values - centre)) - np.sort(abs(everything - centre))[:k]).max() <= slack
    return solved
