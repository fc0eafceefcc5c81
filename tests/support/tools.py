"""Runs the real binaries for the tests. CTest sets the environment variables."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("RANKWISE_BIN", ROOT / "build" / "bin"))
MPIEXEC = os.environ.get("RANKWISE_MPIEXEC", "mpirun")
RANK_COUNTS = [1, 2, 3, 4, 7]

# With RANKWISE_DEVICE=cuda, the same tests run on a GPU wherever a tool can use one.
ON_GPU = os.environ.get("RANKWISE_DEVICE") == "cuda"
if ON_GPU and not (shutil.which("nvidia-smi") and subprocess.run(["nvidia-smi", "-L"]).returncode == 0):
    pytest.skip("there is no GPU", allow_module_level=True)


@dataclass
class Result:
    tool: str
    code: int
    stdout: bytes
    stderr: str

    @property
    def text(self):
        """Standard output of a run that must have succeeded."""
        assert self.code == 0, self.stderr
        return self.stdout.decode()

    def error(self, code=2):
        """The one line that a run which must have failed printed, without mpirun's own banner."""
        lines = [line for line in self.stderr.splitlines() if line.startswith(self.tool + ": ")]
        assert self.code == code, self.stderr
        assert len(lines) == 1, self.stderr
        return lines[0]


def command(tool, *args, ranks=None):
    """The command line for a tool, with no launcher unless `ranks` is given."""
    launcher = [MPIEXEC, "-n", str(ranks)] if ranks else []
    words = list(map(str, args))
    can_use_gpu = tool in ["rw-tsqr", "rw-batchqr"] or {"batched-qr", "--block-size"} & set(words)
    return [*launcher, str(BIN / tool), *words, *(["--device", "cuda"] if ON_GPU and can_use_gpu else [])]


def run(tool, *args, ranks=None, stdin=b"", **popen_options):
    data = stdin.encode() if isinstance(stdin, str) else stdin
    done = subprocess.run(command(tool, *args, ranks=ranks), input=data, capture_output=True,
                          timeout=int(os.environ.get("RANKWISE_TIMEOUT", 300)), **popen_options)
    return Result(Path(tool).name, done.returncode, done.stdout, done.stderr.decode(errors="replace"))


def corpus(folder):
    """A folder of the reference corpus. Without RANKWISE_CORPUS the test is skipped."""
    if not os.environ.get("RANKWISE_CORPUS"):
        pytest.skip("RANKWISE_CORPUS is not set")
    return Path(os.environ["RANKWISE_CORPUS"]) / folder


def lines(values):
    return "".join(f"{value}\n" for value in values)


def same_on_all_ranks(tool, *args):
    """The output of a run, which must be the same at every rank count."""
    outputs = {run(tool, *args, ranks=ranks).text for ranks in RANK_COUNTS}
    assert len(outputs) == 1
    return outputs.pop()
