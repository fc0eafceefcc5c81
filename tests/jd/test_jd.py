import gzip
import itertools

import numpy as np
import pytest
import scipy.sparse as sp
from matrices import finite_elements, grid, hermitian, line, save
from results import check, parse, solve
from tools import RANK_COUNTS, run

METHODS = ["auto", "chebyshev", "shift-invert", "batched-qr"]
RANDOM = np.random.default_rng(5)


def grid_spectrum(side, dimensions):
    line_values = 2 - 2 * np.cos(np.pi * np.arange(1, side + 1) / (side + 1))
    return np.sort([sum(values) for values in itertools.product(line_values, repeat=dimensions)])


@pytest.mark.parametrize("ranks", RANK_COUNTS)
@pytest.mark.parametrize("model, side, dimensions", [("laplace2d", 60, 2), ("laplace3d", 24, 3)])
def test_models_have_their_closed_form(model, side, dimensions, ranks):
    done = run("rw-jd", "--model", f"{model}:{side}", "-k", 17, ranks=ranks)
    np.testing.assert_allclose(parse(done.text)[0], grid_spectrum(side, dimensions)[:17], rtol=1e-10)
    assert "cluster" not in done.stderr


def test_hydrogen_is_the_grid_that_the_manual_gives(tmp_path):
    squares = (20 / 9 * np.arange(1, 9) - 10) ** 2
    radii = np.sqrt(squares[:, None, None] + squares[:, None] + squares).ravel()
    expected = check(tmp_path, grid(8, 8, 8) / (2 * (20 / 9) ** 2) - sp.diags(1 / radii)).values
    np.testing.assert_allclose(parse(run("rw-jd", "--model", "hydrogen:8").text)[0], expected, rtol=1e-9)


@pytest.mark.parametrize("method", METHODS)
def test_finds_more_copies_than_a_block_is_wide(tmp_path, method):
    solved = check(tmp_path, sp.kron(sp.identity(37), line(20)), "--method", method, k=40)
    assert np.ptp(solved.values[:37]) < 1e-9 and "cuts through a cluster" in solved.stderr
    assert method in ("auto", solved.counters["method"])


@pytest.mark.parametrize("sides", [(5, 5), (30, 30), (26, 26, 26)])
@pytest.mark.parametrize("method", METHODS[:3])
def test_says_when_k_cuts_a_cluster(tmp_path, sides, method):
    for k, is_cut in [(1, False), (2, True), (len(sides) + 1, False)]:
        assert ("cuts through a cluster" in solve(tmp_path, grid(*sides), "--method", method, k=k).stderr) == is_cut


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("a, target", [
    (sp.csr_matrix((300, 300)), "smallest"), (sp.csr_matrix((300, 300)), 0.0), (3 * sp.identity(300), "largest"),
    (sp.diags(np.arange(300.0)), 100.0), (sp.diags(np.arange(300.0)), "smallest"), (grid(15, 15), 4.0),
    (sp.diags(np.r_[np.ones(5000), 0.5]), "smallest"), (grid(14, 15) * 1e-250, "smallest"),
    (grid(14, 15) * 1e250, 1e250), (grid(14, 15), -1e6)])
def test_degenerate_problems(tmp_path, method, a, target):
    if a.shape[0] > 1000:
        assert solve(tmp_path, a, "--method", method, k=2).values == pytest.approx([0.5, 1])
    else:
        check(tmp_path, a, "--method", method, target=target, k=5)


@pytest.mark.parametrize("ranks", [None, 4])
@pytest.mark.parametrize("order", [1, 2, 3, 150])
def test_k_may_be_the_order(tmp_path, order, ranks):
    check(tmp_path, hermitian(RANDOM, order, is_complex=True), k=order, ranks=ranks)


def test_of_two_equally_near_values_the_lower_is_taken(tmp_path):
    for order, target in itertools.product([20, 400], [3.5, 15.5]):
        solved = solve(tmp_path, sp.diags(np.arange(float(order))), k=1, target=target)
        assert solved.values == pytest.approx([target - 0.5]) and "cluster" in solved.stderr


@pytest.mark.parametrize("side", [7, 30])
def test_penalties_on_the_boundary_cost_no_digits(tmp_path, side):
    is_inner = np.pad(np.ones((side - 2, side - 2)), 1).ravel()
    solved = solve(tmp_path, grid(side, side) + sp.diags(1e30 * (1 - is_inner)), k=4)
    np.testing.assert_allclose(solved.values, grid_spectrum(side - 2, 2)[:4], rtol=1e-9)


@pytest.mark.parametrize("wall", [1e12, 1e30])
@pytest.mark.parametrize("sides, inner, k", [((20,), 4, 3), ((100,), 20, 10), ((2000,), 300, 10), ((60, 60), 14, 7),
                                             ((30, 30), 28, 150), ((30, 30, 30), 14, 4), ((10, 10), 2, 9)])
def test_penalties_may_be_on_most_rows(tmp_path, sides, inner, k, wall):
    is_inner = np.pad(np.ones([inner] * len(sides)), (sides[0] - inner) // 2).ravel()
    solved = solve(tmp_path, grid(*sides) + sp.diags(wall * (1 - is_inner)), k=k)
    expected = np.r_[grid_spectrum(inner, len(sides)), [wall] * k][:k]
    np.testing.assert_allclose(solved.values, expected, rtol=1e-8)


@pytest.mark.parametrize("tiny", [1e-12, 1e-20])
@pytest.mark.parametrize("heavy, k", [(10, 5), (100, 70), (1000, 10), (1000, 70)])
def test_nearly_massless_rows_condense_away(tmp_path, heavy, k, tiny):
    masses = np.where(np.arange(1, 3 * heavy + 3) % 3 == 0, 1, tiny)
    solved = solve(tmp_path, line(len(masses)), mass=sp.diags(masses), k=k)
    np.testing.assert_allclose(solved.values, grid_spectrum(heavy, 1)[:k] / 3, rtol=1e-8)


@pytest.mark.parametrize("is_complex", [False, True])
@pytest.mark.parametrize("order, k", [(30, 30), (60, 10), (300, 10), (300, 50), (3000, 10)])
def test_graded_matrices(tmp_path, order, k, is_complex):
    """The least eigenvalues are the reciprocals of the inverse's greatest, and the inverse has a closed form."""
    scales, places = 10 ** RANDOM.permutation(np.linspace(0, 10, order)), np.arange(1, order + 1)
    inverse = np.minimum.outer(places, places) * (1 - np.maximum.outer(places, places) / (order + 1))
    expected = 1 / np.linalg.eigvalsh(inverse / np.outer(scales, scales))[::-1][:min(k, order // 3)]
    turned = sp.diags(scales * (np.exp(1j * places) if is_complex else 1))
    a = turned @ line(order) @ turned.conj()
    np.testing.assert_allclose(solve(tmp_path, (a + a.conj().T) / 2, k=k).values[:len(expected)], expected, rtol=1e-7)


def test_an_ill_conditioned_matrix_keeps_its_small_eigenvalues(tmp_path):
    np.testing.assert_allclose(solve(tmp_path, line(600) @ line(600), k=3).values, grid_spectrum(600, 1)[:3] ** 2, 1e-6)


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_zero_diagonal_gets_pivots(tmp_path, ranks):
    path = line(400, (1.0, 0.0, 1.0)) + sp.csr_matrix(([1e-9], ([0], [0])), (400, 400))
    assert check(tmp_path, path, target=1e-12, ranks=ranks).counters["factoriser"] == "mumps"


def test_auto_changes_course_when_filters_stall(tmp_path):
    scales = sp.diags(10 ** RANDOM.uniform(0, 4, 26**3))
    counters = solve(tmp_path, scales @ grid(26, 26, 26) @ scales, k=3).counters
    assert counters["course"] == "chebyshev, shift-invert"
    assert (counters["method"], counters["check"]) == ("shift-invert", "inertia")
    assert counters["solve_seconds"] > 0 and counters["check_seconds"] > 0


@pytest.mark.parametrize("is_complex", [False, True])
def test_vectors_agree_between_rank_counts(tmp_path, is_complex):
    a = hermitian(RANDOM, 300, is_complex=True) if is_complex else grid(13, 19)
    first, *others = [solve(tmp_path, a, k=6, ranks=ranks).vectors for ranks in RANK_COUNTS]
    assert all(abs(first - other).max() < 1e-6 for other in others)
    run("rw-jd", tmp_path / "a.mtx", "-k", 6, "--vectors", tmp_path / "x.csv").text
    assert abs(np.loadtxt(tmp_path / "x.csv", first.dtype, delimiter=",") - first).max() < 1e-6


@pytest.mark.parametrize("size", [1, 16, 10**6])
def test_block_sizes(tmp_path, size):
    assert check(tmp_path, grid(16, 15), "--block-size", size, k=3, ranks=2).counters["block_size"] == min(size, 240)


def test_fill_is_that_of_the_blocks():
    text = run("rw-jd", "--model", "laplace2d:8", "--fill", ranks=2).text
    header, *rows = [row.split("\t") for row in text.splitlines()]
    assert header == ["block_size", "entries", "r_entries", "flops"]
    assert [int(row[0]) for row in rows] == [1, 2, 4, 8, 16, 32, 64]
    assert [row[1:3] for row in rows[:2]] == [["64", "64"], ["128", "96"]] and rows[-1][1] == "288"


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("method", METHODS)
def test_an_unfinished_run_is_written_and_marked(tmp_path, method, ranks):
    done = run("rw-jd", "--model", "laplace2d:40", "--method", method, "--max-iterations", 1,
               "-o", tmp_path / "out.tsv", "--vectors", tmp_path / "x.npy", ranks=ranks)
    assert "raise --max-iterations" in done.error(3)
    assert parse((tmp_path / "out.tsv").read_text())[2] == ["no"] * 10
    assert np.load(tmp_path / "x.npy").shape == (1600, 10)


def test_tolerances():
    worst = [max(parse(run("rw-jd", "--model", "hydrogen:20", "--tol", tol).text)[1]) for tol in [1e-3, 1e-8, 0]]
    assert worst[0] > worst[1] > worst[2] and worst[2] < 1e-12


def test_reads_gzip_from_a_pipe_and_forgives_rounding(tmp_path):
    a = grid(6, 7).tolil()
    a[0, 1] *= 1 + 1e-15
    text = save(tmp_path / "a.mtx", a, symmetry="general").read_bytes()
    values = parse(run("rw-jd", stdin=gzip.compress(text), ranks=2).text)[0]
    np.testing.assert_allclose(values, check(tmp_path, grid(6, 7)).values)


def market(kind, *rows):
    return "\n".join([f"%%MatrixMarket matrix coordinate {kind}", *rows, ""])


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("text, message", [
    (market("real general", "3 3 2", "2 3 1", "3 2 1.5"), "entry (2, 3) is 1 but entry (3, 2) is 1.5"),
    (market("real general", "3 3 1", "3 1 2"), "entry (1, 3) is 0 but entry (3, 1) is 2"),
    (market("real skew-symmetric", "2 2 1", "2 1 1"), "entry (1, 2) is -1 but"),
    (market("complex symmetric", "2 2 1", "2 1 1 1"), "not Hermitian"),
    (market("complex hermitian", "2 2 1", "2 2 1 1"), "entry (2, 2) is 1+1j, but a Hermitian matrix has a real"),
    (market("complex hermitian", "2 2 1", "2 2 1"), ":3: '' in row 2"),
    (market("real symmetric", "2 2 2", "1 1 1"), "ends after 1 of its 2 entries"),
    (market("real symmetric", "2 2 1", "1 1 1", "2 2 1"), ":4: there are more than"),
    (market("real symmetric", "2 2 1", "1 1 nan"), ":3: 'nan'"),
    (market("real symmetric", "2 2 2", "1 1 1e308", "1 1 1e308"), "more than float64"),
    (market("real general", "2 3 0"), "2 by 3"), (market("real general", "0 0 0"), "0 by 0"),
    (market("real general", "1 1 0"), "-k is 2, but"), (market("real general", "1e15 1e15 1"), "number of rows"),
    ("1 2\n2 1\n", "%%MatrixMarket"), ("", "%%MatrixMarket")])
def test_bad_matrices(text, message, ranks):
    assert message in run("rw-jd", "-k", 2, stdin=text, ranks=ranks).error()


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("sides", [(12, 12), (26, 26, 26)])
def test_bad_mass_matrices(tmp_path, sides, ranks):
    a = save(tmp_path / "a.mtx", grid(*sides))
    order = int(np.prod(sides))
    for entries, message in [({(70, 70): 0}, "entry (71, 71)"), ({(70, 90): 1.5, (90, 70): 1.5}, "around row 71"),
                             ({(70, 90): 1, (90, 70): 1}, "around row 71"), ({(70, 90): 0.1}, "not symmetric")]:
        mass = (sp.identity(order) + (1.5 in entries.values()) * 1e-5 * grid(*sides)).tolil()
        for place, value in entries.items():
            mass[place] = value
        error = run("rw-jd", a, "--mass", save(tmp_path / "b.mtx", mass), ranks=ranks).error()
        assert "b.mtx" in error and message in error
    assert "has order 9" in run("rw-jd", a, "--mass", save(tmp_path / "b.mtx", finite_elements(3)[1])).error()


@pytest.mark.parametrize("options, message", [
    (["--model", "hydrogen:5"], "even"), (["--model", "laplace2d"], "laplace2d:N"),
    (["--model", "laplace3d:2000"], "limit"),
    (["a.mtx", "--model", "laplace2d:4"], "one or the other"), (["--target", 1, "--which", "largest"], "not both"),
    (["--target", "nan"], "finite"), (["--tol", -1], "from 0"), (["-k", 0], "whole number"),
    (["--method", "chebyshev", "--block-size", 4], "goes with"),
    (["--method", "shift-invert", "--device", "cuda"], "goes with")])
def test_bad_usage(options, message):
    assert message in run("rw-jd", *options).error()


def test_refuses_what_cannot_fit():
    assert "out of memory" in run("rw-jd", "--model", "laplace2d:1000", "-k", 200_000).error(1)
