"""What every tool does, through a tool that only prints each rank's number."""

import gzip
import json
import os
import resource
import signal
import subprocess
import time

import pytest
from tools import BIN, RANK_COUNTS, command, run

EXAMPLE = BIN.parent / "tests" / "cli" / "rw-example"


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("ranks", [None, *RANK_COUNTS])
def test_output_is_in_rank_order(ranks):
    result = run(EXAMPLE, ranks=ranks)
    assert result.text.split() == [str(rank) for rank in range(ranks or 1)]
    assert result.stderr == ""


@pytest.mark.parametrize("name, unpack", [("out.txt", bytes), ("out.txt.gz", gzip.decompress)])
def test_a_file_gets_the_result_and_nothing_else_is_left(tmp_path, name, unpack):
    assert run(EXAMPLE, "-o", tmp_path / name, ranks=3).text == ""
    assert unpack((tmp_path / name).read_bytes()) == b"0\n1\n2\n"
    assert names_in(tmp_path) == [name]


@pytest.mark.parametrize("extension", ["bz2", "xz", "zst", "zip"])
def test_other_compression_is_refused(tmp_path, extension):
    assert "only gzip" in run(EXAMPLE, "-o", tmp_path / f"out.{extension}").error()
    assert names_in(tmp_path) == []


def test_replacing_a_file_keeps_its_link_and_permissions(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("old")
    real.chmod(0o600)
    link.symlink_to("real")
    assert run(EXAMPLE, "-o", link).text == ""
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "0\n", 0o600)


def test_help_and_version_are_printed_once():
    text = run(EXAMPLE, "--help", ranks=3).text
    assert text.count("--stats") == 1
    assert text.endswith("Examples:\n  rw-example\n")
    assert run(EXAMPLE, "--version", ranks=3).text.count("rw-example ") == 1


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("fault, code, message", [
    ("agreed", 2, "rw-example: in.txt:7: two\\x0alines"),
    ("memory", 1, "rw-example: out of memory"),
    ("wrong", 2, "rw-example: --fault cannot be 'wrong'; choose one of"),
])
def test_a_failure_is_one_line_and_keeps_the_old_output(tmp_path, ranks, fault, code, message):
    out = tmp_path / "out"
    out.write_text("old")
    result = run(EXAMPLE, "--fault", fault, "-o", out, "--stats", tmp_path / "stats", ranks=ranks)
    assert result.error(code).startswith(message)
    assert (out.read_text(), names_in(tmp_path)) == ("old", ["out"])


def test_an_unknown_option_is_bad_usage():
    assert "--help" in run(EXAMPLE, "--nonsense", ranks=2).error()


def test_an_error_on_one_rank_alone_does_not_hang(tmp_path):
    assert "in.txt:7: alone" in run(EXAMPLE, "--fault", "lone", "-o", tmp_path / "out", ranks=3).error()
    assert names_in(tmp_path) == []


@pytest.mark.parametrize("ranks", [None, 2])
def test_sigterm_leaves_no_temporary_file(tmp_path, ranks):
    arguments = command(EXAMPLE, "--fault", "stall", "-o", tmp_path / "out", ranks=ranks)
    grace = {**os.environ, "OMPI_MCA_odls_base_sigkill_timeout": "1"}
    with subprocess.Popen(arguments, stdin=subprocess.DEVNULL, env=grace) as process:
        while not any(path.stat().st_size for path in tmp_path.iterdir()):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGTERM)
    assert process.returncode != 0
    assert names_in(tmp_path) == []


@pytest.mark.parametrize("option", ["-o", "--stats"])
@pytest.mark.parametrize("alias", ["in", "./in", "symbolic", "hard"])
def test_an_output_may_not_replace_an_input(tmp_path, option, alias):
    (tmp_path / "in").write_text("data")
    (tmp_path / "symbolic").symlink_to("in")
    os.link(tmp_path / "in", tmp_path / "hard")
    assert "would replace an input" in run(EXAMPLE, "in", option, alias, cwd=tmp_path).error()
    assert (tmp_path / "in").read_text() == "data"


def test_an_output_may_not_replace_redirected_input(tmp_path):
    path = tmp_path / "in"
    path.write_text("data")
    with path.open() as source:
        done = subprocess.run(command(EXAMPLE, "-o", path), stdin=source, capture_output=True)
    assert (done.returncode, path.read_text()) == (2, "data")


def test_two_outputs_may_not_share_a_name(tmp_path):
    assert "another output" in run(EXAMPLE, "-o", "same", "--stats", "./same", cwd=tmp_path).error()


@pytest.mark.parametrize("ranks", [None, 3])
@pytest.mark.parametrize("path", ["/dev/full", "missing/out", "."])
def test_a_failed_write_exits_1(tmp_path, ranks, path):
    assert f"{path}: cannot write" in run(EXAMPLE, "-o", path, ranks=ranks, cwd=tmp_path).error(1)


def test_a_file_size_limit_exits_1(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1, 1))

    assert "cannot write" in run(EXAMPLE, "-o", tmp_path / "out", preexec_fn=limit).error(1)
    assert names_in(tmp_path) == []


def test_stats(tmp_path):
    assert run(EXAMPLE, "--stats", tmp_path / "stats.json", ranks=3).text == "0\n1\n2\n"
    stats = json.loads((tmp_path / "stats.json").read_text())
    assert (stats["ranks"], stats["threads"], stats["counters"]) == (3, 1, {"lines": 3})
    seconds = stats["seconds"]
    assert seconds["total"] == pytest.approx(seconds["read"] + seconds["compute"] + seconds["write"])
    assert [sorted(rank) for rank in stats["per_rank"]] == [["bytes_sent", "cpu_seconds", "peak_rss_bytes"]] * 3
    assert all(value > 0 for rank in stats["per_rank"] for value in rank.values())


def test_progress_goes_to_standard_error_once():
    result = run(EXAMPLE, "--progress", ranks=2)
    assert result.text == "0\n1\n"
    assert result.stderr.count("25% of 4 steps") == 1


def test_many_lone_processes_start_at_once():
    processes = [subprocess.Popen(command(EXAMPLE), stdout=subprocess.PIPE, stderr=subprocess.PIPE)
                 for _ in range(40)]
    assert [(*process.communicate(), process.returncode) for process in processes] == [(b"0\n", b"", 0)] * 40
