"""The installed library, as a user's CMake project finds it."""

import subprocess

from tools import BIN, ROOT, run


def cached(variable):
    lines = (BIN.parent / "CMakeCache.txt").read_text().splitlines()
    return next(line.split("=", 1)[1] for line in lines if line.startswith(variable + ":"))


def test_a_users_program_builds_and_runs(tmp_path):
    prefix, build = tmp_path / "prefix", tmp_path / "build"
    toolchain = [f"-D{name}={cached(name)}" for name in ["CMAKE_CXX_COMPILER", "CMAKE_CXX_FLAGS"]]
    for arguments in [
        ["--install", BIN.parent / "lib" / "rankwise", "--prefix", prefix],
        ["-S", ROOT / "tests/rankwise/user_project", "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}", *toolchain],
        ["--build", build],
    ]:
        subprocess.run([cached("CMAKE_COMMAND"), *arguments], check=True)
    assert run(build / "bracket_depth", "(()((()))())", ranks=3).text == "4\n"
