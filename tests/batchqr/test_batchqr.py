import io
import json

import numpy as np
import pytest
import scipy.io
import scipy.sparse as sp
from matrices import finite_elements, grid, hermitian, laplacian, save, scattered
from tools import ON_GPU, RANK_COUNTS, corpus, lines, run

RANDOM = np.random.default_rng(3)


def draw(*shape, is_complex=False):
    return RANDOM.normal(size=shape) + (1j * RANDOM.normal(size=shape) if is_complex else 0)


def solve(folder, matrix, ranks=None, **arrays):
    """Returns the run, the solutions and the counters."""
    options = []
    for name, array in arrays.items():
        if name != "mass":
            np.save(folder / f"{name}.npy", array)
        options += [f"--{name}", save(folder / "b.mtx", array) if name == "mass" else folder / f"{name}.npy"]
    done = run("rw-batchqr", save(folder / "a.mtx", matrix) if sp.issparse(matrix) else matrix, *options,
               "-o", folder / "x.npy", "--stats", folder / "stats.json", ranks=ranks)
    assert done.code in (0, 3), done.stderr
    return done, np.load(folder / "x.npy"), json.loads((folder / "stats.json").read_text())["counters"]


def assert_solves(matrices, sides, solutions):
    """The backward error, in the normal equations where there are more rows than columns."""
    assert solutions.shape == (matrices[0].shape[1], len(matrices))
    for j, a in enumerate(matrices):
        b = sides if sides.ndim == 1 else sides[:, j]
        residual, norm = a @ solutions[:, j] - b, abs(a).max()
        left = residual if a.shape[0] == a.shape[1] else a.conj().T @ residual / norm
        assert abs(left).max() <= 1e-12 * (norm * abs(solutions[:, j]).max() + abs(b).max())


@pytest.mark.parametrize("seed", range(24))
def test_shifts(tmp_path, seed):
    columns, count = int(RANDOM.integers(1, 120)), int(RANDOM.integers(1, 30))
    rows = columns + seed % 3 // 2 * int(RANDOM.integers(50))
    complex_part = seed % 5
    a = scattered(RANDOM, rows, columns, 3, complex_part == 0)
    shifts = draw(count, is_complex=complex_part == 1) + 3
    sides = draw(*[rows, count][:1 + seed % 2], is_complex=complex_part == 2)
    mass = {"mass": scattered(RANDOM, rows, columns, 1) + 5 * sp.eye(rows, columns)} if seed % 4 == 0 else {}
    done, x, _ = solve(tmp_path, a, RANK_COUNTS[seed % 5] if seed % 2 else None, shifts=shifts, rhs=sides, **mass)
    assert done.code == 0 and np.iscomplexobj(x) == (complex_part < 3)
    assert_solves([a - shift * mass.get("mass", sp.eye(rows, columns)) for shift in shifts], sides, x)


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("symmetry, mirror", [("general", None), ("symmetric", lambda v: v), ("hermitian", np.conj),
                                              ("skew-symmetric", np.negative)])
def test_values_follow_the_files_order_and_symmetry(tmp_path, symmetry, mirror, ranks):
    places = [(i + 1, i) for i in range(39)] + [tuple(sorted(RANDOM.choice(40, 2, False))[::-1]) for _ in range(30)]
    places += [(i, i) for i in range(40) if symmetry != "skew-symmetric"] + [(3, 2)]
    RANDOM.shuffle(places)
    (tmp_path / "a.mtx").write_text(f"%%MatrixMarket matrix coordinate real {symmetry}\n40 40 {len(places)}\n" +
                                    lines(f"{i + 1} {j + 1} 0" for i, j in places))
    values, sides = draw(21, len(places), is_complex=True), draw(40, 21)
    stored = [sp.coo_matrix((row, tuple(zip(*places))), (40, 40)).toarray() for row in values]
    _, x, _ = solve(tmp_path, tmp_path / "a.mtx", ranks, values=values, rhs=sides)
    assert_solves([a + (mirror(np.tril(a, -1).T) if mirror else 0) for a in stored], sides, x)


@pytest.mark.parametrize("is_complex", [False, True])
def test_heavy_fill_goes_to_spqr(tmp_path, is_complex):
    a, side = laplacian(grid(14, 14, 14) * -1.0), draw(14**3, is_complex=is_complex)
    done, x, counters = solve(tmp_path, a, shifts=[0.3, 0.0], rhs=side)
    assert counters["systems_on_gpu" if ON_GPU else "systems_by_spqr"] == 2 and "system 2 is singular" in done.error(3)
    assert_solves([a - 0.3 * sp.identity(14**3)], side, x[:, :1])
    assert np.isnan(x[:, 1]).all()


def test_many_rounds_agree_between_rank_counts(tmp_path):
    (a, mass), shifts, sides = finite_elements(30), -RANDOM.uniform(size=700), draw(900, 700)
    first, other = [solve(tmp_path, a, ranks, mass=mass, shifts=shifts, rhs=sides)[1] for ranks in (1, 3)]
    np.testing.assert_allclose(first, other, atol=1e-9)
    assert_solves([a - shift * mass for shift in shifts], sides, first)


@pytest.mark.parametrize("ranks", [None, 2, 7])
def test_singular_systems_are_named_and_the_others_solved(tmp_path, ranks):
    eigenvalues = 4 - 2 * np.cos(np.pi / 21) - 2 * np.cos(np.pi * np.array([1, 7]) / 21)
    shifts = np.array([0.5, 4, eigenvalues[0], -1, eigenvalues[1], eigenvalues[0] + 1e-10])
    done, x, counters = solve(tmp_path, grid(20, 20), ranks, shifts=shifts, rhs=np.ones(400))
    assert "systems 2, 3, 5 are singular" in done.error(3) and counters["singular_systems"] == 3
    assert np.isnan(x[:, [1, 2, 4]]).all()
    assert_solves([grid(20, 20) - s * sp.identity(400) for s in shifts[[0, 3, 5]]], np.ones(400), x[:, [0, 3, 5]])


def test_a_pattern_may_be_singular(tmp_path):
    done, x, _ = solve(tmp_path, sp.csr_matrix([[1.0, 2, 3], [4, 0, 0], [5, 0, 0]]), values=draw(2, 5), rhs=draw(3))
    assert "systems 1, 2" in done.error(3) and np.isnan(x).all()


def test_scales_do_not_matter(tmp_path):
    a, x = hermitian(RANDOM, 50) + 9 * sp.identity(50), draw(50)
    for scales in [10 ** RANDOM.uniform(-200, 200, 50), np.full(50, 1e-300)]:
        scaled = sp.diags(scales) @ a
        np.testing.assert_allclose(solve(tmp_path, scaled, shifts=[0.0], rhs=scaled @ x)[1][:, 0], x, atol=1e-12)


@pytest.mark.parametrize("count", [1, 8])
@pytest.mark.parametrize("a", [grid(300) + sp.identity(300), grid(20, 20), grid(12, 12, 12)])
def test_units_of_the_unknowns_do_not_matter(tmp_path, a, count):
    x, (rows, units) = draw(a.shape[0]), 10 ** RANDOM.uniform(-10, 10, (2, a.shape[0]))
    done, found, _ = solve(tmp_path, sp.diags(rows) @ a @ sp.diags(units), shifts=[0.0] * count, rhs=rows * (a @ x))
    assert done.code == 0
    np.testing.assert_allclose(found[:, -1] * units, x, atol=1e-9)


def test_complex_text(tmp_path):
    shifts = ["1.5-2j", "(1+2e-1j)", "3j", "-2.5e+0-1i", "7", "1+-2j"]
    (tmp_path / "b.txt").write_text("1\n2+1j\n")
    a = save(tmp_path / "a.mtx", sp.diags([2.0, 4.0]))
    text = run("rw-batchqr", a, "--rhs", tmp_path / "b.txt", "--shifts", "-", stdin="z\n" + lines(shifts)).text
    meant = np.array([1.5 - 2j, 1 + 0.2j, 3j, -2.5 - 1j, 7, 1 - 2j])
    expected = np.array([[1], [2 + 1j]]) / (np.array([[2], [4]]) - meant)
    np.testing.assert_allclose(np.loadtxt(io.StringIO(text), complex), expected)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("kind", ["<c8", ">c16"])
def test_complex_arrays(tmp_path, kind, order):
    sides = np.asarray(draw(9, 2, is_complex=True), kind, order)
    np.testing.assert_allclose(solve(tmp_path, sp.identity(9), 2, shifts=[0, 0], rhs=sides)[1], sides)


@pytest.mark.parametrize("name", ["illc1033", "well1850"])
def test_least_squares_of_the_corpus(tmp_path, name):
    path, side = (corpus("linalg") / "lsq" / f"{name}{end}.mtx.gz" for end in ["", "_rhs1"])
    text = run("rw-batchqr", path, "--rhs", side, "--shifts", "-", stdin="0\n" * 8).text
    expected = np.linalg.lstsq(scipy.io.mmread(path).toarray(), scipy.io.mmread(side), rcond=None)[0]
    np.testing.assert_allclose(np.loadtxt(io.StringIO(text)), np.tile(expected, 8), rtol=1e-7)


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("sides, option, table, message", [
    ("1\n2\n", "--shifts", "1\n", "2 rows, but"), ("1 2\n3 4\n5 6\n", "--shifts", "1\n", "2 columns, but"),
    ("1 2\n3 4\n5 6\n", "--shifts", "1\n2\n3\n", "has 3 systems"),
    ("1\n2\n3\n", "--shifts", "1 2\n", "one shift to a row"),
    ("1\n2\n3\n", "--values", "1 2\n", "stores 5 entries"), ("1\n2\n3\n", "--shifts", "", "no rows"),
    ("1\n2\n3\n", "--shifts", "1\n2\n3+xj\n", ":3: '3+xj'"), ("1\n2\n3\n", "--shifts", "1\n2+infj\n", ":2: the value"),
    ("1\n2\n3\n", "--shifts", "1.0 + 2.0im\n3.0 - 1.0im\n", "without blanks"),
    ("1\ninf\n3\n", "--shifts", "1\n", ":2: the value"), ("1\n2\n3\n", "--mass", "", "either --shifts or --values")])
def test_bad_tables(tmp_path, sides, option, table, message, ranks):
    (tmp_path / "b.txt").write_text(sides)
    done = run("rw-batchqr", save(tmp_path / "a.mtx", grid(3)), "--rhs", tmp_path / "b.txt", option, "-", stdin=table,
               ranks=ranks)
    assert message in done.error() and not done.stdout


def test_bad_matrices(tmp_path):
    (tmp_path / "b.txt").write_text("1\n2\n")
    common = ["--rhs", tmp_path / "b.txt", "--shifts", tmp_path / "b.txt"]
    wide, square = save(tmp_path / "wide.mtx", sp.eye(2, 3)), save(tmp_path / "square.mtx", sp.eye(2))
    assert "no solution is unique" in run("rw-batchqr", wide, *common).error()
    assert "mass matrix is 2 by 3" in run("rw-batchqr", square, "--mass", wide, *common).error()
