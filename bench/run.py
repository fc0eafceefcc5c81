"""Runs the benchmarks and prints their Markdown. Use it through scripts/bench.

Each tool has a module bench/rw_NAME.py with a dictionary SECTIONS of functions, which take a scratch folder and
print their tables.
"""

import argparse
import importlib
import tempfile
from pathlib import Path

import harness


def main() -> None:
    tools = sorted(path.stem.removeprefix("rw_") for path in Path(__file__).parent.glob("rw_*.py"))
    parser = argparse.ArgumentParser(prog="scripts/bench", description="Measures the speed goals.")
    parser.add_argument("tool", nargs="?", choices=tools, type=lambda name: name.removeprefix("rw-"))
    parser.add_argument("sections", nargs="*", help="run only these parts of the tool's benchmark")
    arguments = parser.parse_args()

    print(f"Measured on {harness.describe_machine()}.")
    for tool in [arguments.tool] if arguments.tool else tools:
        sections = importlib.import_module(f"rw_{tool}").SECTIONS
        if not set(arguments.sections) <= set(sections):
            parser.error(f"the sections of {tool} are: {', '.join(sections)}")
        print(f"\n## rw-{tool}")
        for name in arguments.sections or sections:
            with tempfile.TemporaryDirectory(prefix="rankwise-bench-") as scratch:
                sections[name](Path(scratch))


if __name__ == "__main__":
    main()
