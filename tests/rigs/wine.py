"""Runs programs in the Windows Python that .ci/wine-rig sets up."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from tests.conftest import ROOT

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
RIG = Path(os.environ.get("XLMETRICS_WINE_RIG") or CACHE / "xlmetrics" / "wine-rig")
PYTHON = RIG / "python" / "python.exe"
WINE = Path("/usr/lib/wine/wine64")
#: Spaces, letters outside the ANSI code page, and what xlwings' DLL would take for a macro.
AWKWARD_USER = "Иван 李 $(x)"


def available():
    return WINE.exists() and (RIG / "ready").exists()


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def environment(prefix=RIG / "prefix", **more):
    settings = {
        "WINEPREFIX": str(prefix),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe,winemenubuilder.exe=;ucrtbase=n,b",
        "LC_ALL": "C.UTF-8",
        "PYTHONIOENCODING": "utf-8",
        "DISPLAY": "",
    }
    inherited = {
        name: os.environ[name] for name in ("HOME", "PATH", "USER", "CI") if name in os.environ
    }
    return inherited | settings | more


@cache
def command():
    """Wine, with no random addresses where the system allows that.

    Debian's Wine has no preloader. So a heap at a random address may cover a page that Windows
    needs, and about one program in a thousand then fails to start, with "Internal error".
    """
    fixed = ["setarch", "--addr-no-randomize"]
    is_allowed = subprocess.run([*fixed, "true"], capture_output=True, check=False).returncode == 0
    return [*fixed, WINE] if is_allowed else [WINE]


def start(program, *arguments, cwd=ROOT, env=None):
    """Output goes through a pipe: Python cannot start under Wine if it goes to a file."""
    return subprocess.Popen(
        [*command(), program, *arguments],
        cwd=cwd,
        env=env or environment(),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )


def finish(process, timeout=900):
    """End its input, wait, and return the rest of its output."""
    try:
        return process.communicate(timeout=timeout)[0]
    finally:
        process.kill()


def run(program, *arguments, timeout=900, **how):
    """The output of a program that must succeed."""
    process = start(program, *arguments, **how)
    output = finish(process, timeout)
    assert process.returncode == 0, output
    return output


@contextmanager
def installed_from_wheel(scratch, env=None):
    """The python.exe of a new environment, into which Windows' pip has installed our wheel."""
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", scratch, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    env = env or environment()
    home = Path(env["WINEPREFIX"], "drive_c", "users", f"{AWKWARD_USER} {os.getpid()}")
    python = home / "env" / "Scripts" / "python.exe"
    try:
        venv = ["venv", "--system-site-packages", "--without-pip", f"C:\\users\\{home.name}\\env"]
        run(PYTHON, "-m", *venv, env=env)
        (wheel,) = Path(scratch).glob("*.whl")
        links = ["--no-index", "--find-links", windows_path(RIG / "wheels")]
        run(python, "-m", "pip", "install", *links, windows_path(wheel), cwd=scratch, env=env)
        yield python
    finally:
        shutil.rmtree(home, ignore_errors=True)


def copy_tests(scratch):
    """The tests without the source, so that only the installed package can be imported."""
    shutil.copytree(ROOT / "tests", scratch / "tests", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", scratch)
