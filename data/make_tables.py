"""Writes the example tables beside this file. All figures are made up."""

import random
from pathlib import Path

FOLDER = Path(__file__).parent


def write(name: str, lines: list[str]) -> None:
    (FOLDER / name).write_text("".join(line + "\n" for line in lines))


def main() -> None:
    draw = random.Random(1)
    stations = ["Harbour", '"Ridge, north"', "Valley"]
    write("rainfall.csv", ["station,month,rain_mm"] + [
        f"{station},{month},{draw.randrange(40, 400) / 4}"
        for station in stations for month in ["Jan", "Feb", "Mar", "Apr"]])
    write("savings.tsv", ["year\tgrowth\tdeposit"] + [
        f"{year}\t{1 + draw.randrange(1, 8) / 100:.2f}\t{100 * draw.randrange(5, 15)}" for year in range(1, 9)])
    write("fibonacci.txt", ["# The powers of this matrix hold the Fibonacci numbers."] + ["1 1 1 0"] * 20)


if __name__ == "__main__":
    main()
