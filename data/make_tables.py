"""Writes the example tables beside this file. All figures are made up."""

import math
import random
from pathlib import Path

FOLDER = Path(__file__).parent


def write(name: str, lines: list[str]) -> None:
    (FOLDER / name).write_text("".join(line + "\n" for line in lines))


def write_lake() -> None:
    """A shore and two islands, each a circle with random waves on it."""
    draw = random.Random(4)
    points: list[str] = []
    segments: list[str] = []
    for marker, (x, y, radius, count) in enumerate([(0, 0, 1, 220), (-0.5, 0.1, 0.16, 40), (0.7, -0.1, 0.1, 30)], 1):
        waves = [(k, draw.uniform(0, 0.3) / k, draw.uniform(0, 7)) for k in range(2, count // 5)]
        first = len(points) + 1
        for step in range(count):
            angle = 2 * math.pi * step / count
            reach = radius * (1 + sum(size * math.sin(k * angle + phase) for k, size, phase in waves))
            points.append(f"{first + step} {x + 2 * reach * math.cos(angle):.4f} {y + reach * math.sin(angle):.4f}")
            segments.append(f"{first + step} {first + step} {first + (step + 1) % count} {marker}")
    write("lake.poly", ["# A lake with two islands", f"{len(points)} 2 0 0", *points, f"{len(segments)} 1", *segments,
                        "2", "1 -0.5 0.1", "2 0.7 -0.1"])


def main() -> None:
    draw = random.Random(1)
    stations = ["Harbour", '"Ridge, north"', "Valley"]
    write("rainfall.csv", ["station,month,rain_mm"] + [
        f"{station},{month},{draw.randrange(40, 400) / 4}"
        for station in stations for month in ["Jan", "Feb", "Mar", "Apr"]])
    write("savings.tsv", ["year\tgrowth\tdeposit"] + [
        f"{year}\t{1 + draw.randrange(1, 8) / 100:.2f}\t{100 * draw.randrange(5, 15)}" for year in range(1, 9)])
    write("fibonacci.txt", ["# The powers of this matrix hold the Fibonacci numbers."] + ["1 1 1 0"] * 20)
    write("exp-series.txt", ["# The Taylor series of exp"] + [f"1/{math.factorial(n)}" for n in range(20)])
    write("folders.tsv", ["id\tparent\tmegabytes"] + [
        f"{folder}\t{folder.rpartition('/')[0] or '-'}\t{draw.randrange(1, 500)}"
        for folder in ["home", "home/runs", "home/runs/a", "home/runs/b", "home/papers"]])
    write("clade.nwk", ["((wren:0.5,finch:0.25)songbirds:1,('snowy owl':0.75,hawk:1):0.5)birds;"])
    write("sightings.csv", ["id,seen"] + [f"{bird},{draw.randrange(1, 20)}" for bird in ["wren", "finch", "wren"]])
    houses = [(draw.randrange(40, 200), draw.randrange(80)) for _ in range(20)]
    write("houses.csv", ["area,age,price"] + [
        f"{area},{age},{50 + 3 * area - age + draw.randrange(-20, 21)}" for area, age in houses])
    banner = "%%MatrixMarket matrix coordinate real symmetric"
    write("string.mtx", [banner, "% The stiffness of a string with eight beads", "8 8 15"] + [
        f"{row} {column} {2 if row == column else -1}" for column in range(1, 9) for row in range(column, 9)[:2]])
    write("beads.mtx", [banner, "% Their masses", "8 8 8"] + [f"{i} {i} {1 + i % 2}" for i in range(1, 9)])
    write("pluck.txt", ["# A force on the third bead"] + [str(int(i == 3)) for i in range(1, 9)])
    write("shifts.txt", ["# Squares of frequencies", "0", "0.1", "0.25"])
    write_lake()


if __name__ == "__main__":
    main()
