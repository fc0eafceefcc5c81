import csv
import os

import numpy as np
import pytest
from meshes import Outline, check, refine
from tools import corpus, run


def rows():
    if not os.environ.get("RANKWISE_CORPUS"):
        return []
    with open(corpus("mesh") / "expected.tsv") as table:
        return [pytest.param(row, id=row["file"]) for row in csv.DictReader(table, delimiter="\t")]


@pytest.mark.parametrize("angle", [0, 20, 30, 33])
@pytest.mark.parametrize("row", rows())
def test_corpus(tmp_path, row, angle):
    path = corpus("mesh") / row["file"]
    if float(row["area"]) == 0:
        cause = "collinear" if "collinear" in row["file"] else "enclose nothing"
        assert cause in run("rw-refine", path, "--min-angle", angle).error()
        return
    outline = Outline.load(path)
    mesh = check(tmp_path, outline, path=path, angle=angle, area=float(row["area"]))
    for *_, attribute, cap in outline.regions:
        areas = mesh.areas[mesh.regions[:, 0] == attribute]
        assert len(areas) > 0 and (cap < 0 or areas.max() <= cap * (1 + 1e-12))
    theirs = row[f"tris_q{angle}" if angle else "tris_unrefined"]
    if theirs.isdigit() and not outline.regions:
        assert len(mesh.nodes) <= 1.25 * int(theirs) + 20
        assert mesh.counters.get("at_sharp_corners", 0) <= 2 * int(row.get(f"below_q{angle}", 0))


def test_an_open_outline_can_have_its_hull(tmp_path):
    mesh = refine(tmp_path, corpus("mesh") / "box.poly", "--convex-hull", "--min-angle", 0)
    assert len(mesh.nodes) == 8 and mesh.areas.sum() == 8
    assert np.array_equal(mesh.markers, [5, 5, 1, 33, 1, 10, 1, 10])
