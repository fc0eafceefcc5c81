"""Sparse matrices for the tests of rw-jd and rw-batchqr."""

import numpy as np
import scipy.io
import scipy.sparse as sp


def save(path, matrix, **options):
    scipy.io.mmwrite(path, sp.coo_matrix(matrix), precision=17, **options)
    return path


def line(size, stencil=(-1.0, 2.0, -1.0)):
    return sp.diags(stencil, [-1, 0, 1], (size, size))


def grid(*sides):
    return sp.kronsum(grid(*sides[1:]), line(sides[0])).tocsr() if sides[1:] else line(sides[0]).tocsr()


def scattered(random, rows, columns, per_row, is_complex=False):
    count = int(rows * per_row)
    values = random.normal(size=count) + (1j * random.normal(size=count) if is_complex else 0)
    places = random.integers(rows, size=count), random.integers(columns, size=count)
    return sp.coo_matrix((values, places), (rows, columns)).tocsr()


def hermitian(random, order, per_row=2, is_complex=False):
    half = scattered(random, order, order, per_row, is_complex)
    return half + half.conj().T


def graph(random, order, per_row):
    return (hermitian(random, order, per_row) != 0).astype(float)


def laplacian(adjacency):
    return sp.diags(np.asarray(adjacency.sum(axis=1)).ravel()) - adjacency


def finite_elements(side):
    """Stiffness and consistent mass of bilinear elements."""
    mass = line(side, (1 / 6, 4 / 6, 1 / 6))
    return sp.kron(line(side), mass) + sp.kron(mass, line(side)), sp.kron(mass, mass)
