"""Every tool's help and manual against the tool itself."""

import os
import re
import subprocess

import pytest
from tools import BIN, ROOT, run

TOOLS = [f"rw-{folder.name}" for folder in sorted((ROOT / "tools").iterdir()) if (BIN / f"rw-{folder.name}").exists()]


def shell(command):
    environment = {**os.environ, "PATH": f"{BIN}:{os.environ['PATH']}"}
    return subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=ROOT, env=environment, check=True, text=True,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE).stdout


@pytest.mark.parametrize("tool", TOOLS)
def test_the_examples_in_the_help_run(tool):
    examples = run(tool, "--help").text.split("Examples:\n")[1].splitlines()
    assert len(examples) > 2
    assert all(shell(example) for example in examples)


@pytest.mark.parametrize("tool", TOOLS)
def test_the_examples_in_the_manual_print_what_it_shows(tool):
    manual = (ROOT / "docs" / f"{tool}.md").read_text()
    examples = re.findall(r"^\$ (.*)\n((?:(?!\$ |```).*\n)*)", manual, re.MULTILINE)
    assert examples
    for command, shown in examples:
        assert shell(command).split() == shown.split()
