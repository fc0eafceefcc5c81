"""The matrices of the sparse benchmarks, and the way to the compiled peers in bench/sparse/."""

import os
import subprocess
from pathlib import Path
from typing import Any, Optional

import numpy
import scipy.io
import scipy.sparse

import harness


def grid(side: int, dimensions: int) -> Any:
    line = scipy.sparse.diags([-1, 2, -1], [-1, 0, 1], (side, side))
    return line if dimensions == 1 else scipy.sparse.kronsum(grid(side, dimensions - 1), line)


def hydrogen(side: int) -> Any:
    spacing = 20 / (side + 1)
    squares = (spacing * numpy.arange(1, side + 1) - 10) ** 2
    radii = numpy.sqrt(squares[:, None, None] + squares[:, None] + squares).ravel()
    return grid(side, 3) / (2 * spacing**2) - scipy.sparse.diags(1 / radii)


def corpus_file(name: str) -> Optional[Path]:
    corpus = os.environ.get("RANKWISE_CORPUS")
    return Path(corpus) / "linalg" / "sym" / f"{name}.mtx.gz" if corpus else None


def load(name: str) -> Any:
    """A model of rw-jd, or a matrix of the corpus. None if that is not at hand."""
    if ":" not in name:
        path = corpus_file(name)
        return scipy.io.mmread(path).tocsr() if path else None
    model, side = name.split(":")
    return (hydrogen(int(side)) if model == "hydrogen" else grid(int(side), int(model[-2]))).tocsr()


def save_for_peers(matrix: Any, folder: Path) -> None:
    matrix.sort_indices()
    for name, array in [("starts", matrix.indptr), ("indices", matrix.indices), ("values", matrix.data.astype(float))]:
        array.tofile(folder / name)


def run_peer(folder: Path, order: int, *arguments: object, limit: Optional[float] = None) -> tuple[Any, float]:
    """The peer's vectors as columns, and its seconds."""
    words = list(map(str, harness.tool("bench-sparse", folder, *arguments)))
    printed = subprocess.check_output(words, text=True, stderr=subprocess.DEVNULL, timeout=limit)
    return numpy.fromfile(folder / "result").reshape(-1, order).T, float(printed.split()[-1])
