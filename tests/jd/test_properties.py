"""Seeded random problems of many kinds. RANKWISE_FULL runs many more."""

import os

import numpy as np
import pytest
import scipy.sparse as sp
from matrices import finite_elements, graph, grid, hermitian, laplacian, line
from results import check, spectrum


def with_flux(random, side):
    """A lattice in a random magnetic field."""
    hops = sp.triu(grid(side, side), 1).tocoo().astype(complex)
    hops.data *= np.exp(1j * random.uniform(0, 1, hops.nnz))
    return hops + hops.conj().T


def graded(random, order):
    scales = sp.diags(10 ** random.uniform(0, 3, order))
    return scales @ (laplacian(graph(random, order, 2)) + sp.identity(order)) @ scales


def copies(random):
    return sp.kron(sp.identity(int(random.integers(9, 40))), hermitian(random, int(random.integers(5, 25))))


KINDS = {
    "scattered": lambda r: (hermitian(r, int(r.integers(100, 700))), None),
    "complex": lambda r: (hermitian(r, int(r.integers(100, 400)), is_complex=True), None),
    "cube": lambda r: (grid(*[int(r.integers(6, 10))] * 3), None),
    "square": lambda r: (grid(*[int(r.integers(11, 26))] * 2), None),
    "adjacency": lambda r: (graph(r, int(r.integers(150, 600)), 1), None),
    "components": lambda r: (laplacian(graph(r, int(r.integers(150, 600)), 1.3)), None),
    "copies": lambda r: (copies(r), None),
    "flux": lambda r: (with_flux(r, int(r.integers(11, 20))), None),
    "diagonal": lambda r: (sp.diags(r.integers(-20, 20, 500).astype(float)), None),
    "graded": lambda r: (graded(r, 300), None),
    "beam": lambda r: (line(200) @ line(200), None),
    "outliers": lambda r: (grid(20, 15) + sp.diags((r.uniform(size=300) < 0.01) * r.normal(size=300) * 1e4), None),
    "elements": lambda r: finite_elements(int(r.integers(11, 22))),
    "lumped": lambda r: (grid(7, 8, 9), sp.diags(r.uniform(0.1, 10, 504))),
    "complex mass": lambda r: (hermitian(r, 200), hermitian(r, 200, 1, True) + 8 * sp.identity(200)),
}

# What the manual says is beyond a method's reach, inside the spectrum.
ONLY_AT_ENDS = {"chebyshev": ["graded", "beam", "outliers", "elements", "complex mass"], "batched-qr": ["adjacency"]}


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANKWISE_FULL", 0)) * 27 + 3))
@pytest.mark.parametrize("method", ["auto", "chebyshev", "batched-qr"])
@pytest.mark.parametrize("kind", KINDS)
def test_finds_the_nearest_eigenvalues(tmp_path, kind, method, seed):
    random = np.random.default_rng([seed, *kind.encode(), len(method)])
    a, mass = KINDS[kind](random)
    everything = spectrum(a, mass)
    targets = ["smallest", "largest", random.choice(everything), random.uniform(everything[0], everything[-1]), 0.0]
    is_limited = kind in ONLY_AT_ENDS.get(method, [])
    ranks = int(random.integers(2, 5)) if seed % 3 == 2 and method != "batched-qr" else None
    check(tmp_path, a, "--method", method, k=int(random.choice([1, 2, 5, 10, 17, 30])), mass=mass, ranks=ranks,
          target=targets[random.integers(2 if is_limited else 5)])
