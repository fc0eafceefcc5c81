"""Writes the example sequences for rw-align into this folder. They are random, and come from no organism."""

import random
import textwrap
from pathlib import Path

DNA = "ACGT"
AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
draw = random.Random(1)


def sequence(length: int, alphabet: str = DNA) -> str:
    return "".join(draw.choices(alphabet, k=length))


def mutated(letters: str, rate: float, alphabet: str = DNA) -> str:
    """Each letter is replaced, at the given rate, by none, one or a few random ones."""
    return "".join(sequence(draw.choice([0, 1, 1, 1, 1, 3]), alphabet) if draw.random() < rate else letter
                   for letter in letters)


def read_from(gene: str, reverse: bool) -> str:
    start = draw.randrange(len(gene) - 40)
    letters = mutated(gene[start:start + 40], 0.06)
    return letters[::-1].translate(str.maketrans(DNA, "TGCA")) if reverse else letters


def write_fasta(name: str, records: dict[str, str]) -> None:
    text = "".join(f">{title}\n{textwrap.fill(letters, 70)}\n" for title, letters in records.items())
    Path(__file__).with_name(name).write_text(text)


def write_fastq(name: str, records: dict[str, str]) -> None:
    text = "".join(f"@{title}\n{letters}\n+\n{sequence(len(letters), '5:?FFII')}\n"
                   for title, letters in records.items())
    Path(__file__).with_name(name).write_text(text)


def main() -> None:
    gene = sequence(140)
    write_fasta("gene-a.fa", {"gene_a": gene})
    write_fasta("gene-b.fa", {"gene_b": mutated(gene, 0.12)})

    genes = [sequence(600) for _ in range(3)]
    write_fasta("genes.fa", {f"gene{i + 1}": letters for i, letters in enumerate(genes)})
    write_fastq("reads.fq", {f"read{i + 1}": read_from(genes[i % 3], reverse=i % 2 == 1) for i in range(6)})

    protein = sequence(60, AMINO_ACIDS)
    library = {f"protein{i + 1}": sequence(draw.randrange(80, 200), AMINO_ACIDS) for i in range(20)}
    for title, rate in [("protein7", 0.15), ("protein16", 0.35), ("protein3", 0.55)]:
        library[title] = library[title][:40] + mutated(protein, rate, AMINO_ACIDS) + library[title][40:]
    write_fasta("protein.faa", {"domain": protein})
    write_fasta("proteins.faa", library)


if __name__ == "__main__":
    main()
