"""A new Windows 10 computer, in Wine, with no Python and a user whose name is awkward."""

import json
import re
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.rigs import wine

USER = f"{wine.AWKWARD_USER} O'Neil & 100%"
#: Seconds, after which a step is taken to hang.
PATIENCE = 300


class Computer:
    def __init__(self, prefix):
        self.env = wine.environment(prefix, USER=USER)
        self.system = prefix / "drive_c/windows/system32"
        self.profile = prefix / "drive_c/users" / USER
        self.home = self.profile / "AppData/Local/Programs/xlmetrics"
        self.roaming = self.profile / "AppData/Roaming"
        self.addin = self.roaming / "Microsoft/Excel/XLSTART/xlmetrics.xlam"
        self.page_in_shown_folder = prefix / "drive_c/shown.html"
        self.start_menu = self.roaming / "Microsoft/Windows/Start Menu/Programs"
        self.shortcut = self.start_menu / "Repair xlmetrics.lnk"

    def start(self, *words, **variables):
        return wine.start(*words, env=self.env | variables)

    def run(self, *words):
        return wine.run(*words, env=self.env, timeout=PATIENCE)

    def status(self, *words, **variables):
        """A program's exit code."""
        process = self.start(*words, **variables)
        wine.finish(process, PATIENCE)
        return process.returncode

    def user(self, action, *arguments, **variables):
        """Start one of the actions in `user.py`. Its Python is outside this computer's disk."""
        words = ["-E", "-s", "-X", "utf8", "-m", "tests.installer.user", action, *arguments]
        return self.start(wine.PYTHON, *words, **variables)

    def ask(self, action, *arguments, **variables):
        """That action's answer."""
        process = self.user(action, *arguments, **variables)
        output = wine.finish(process, PATIENCE)
        assert process.returncode == 0, output
        return json.loads(output.splitlines()[-1])

    @contextmanager
    def with_excel(self, how):
        """A stand-in for Excel, which must still be alive at the end."""
        excel = self.user(how)
        assert excel.stdout.readline() == "open\n"
        try:
            yield
        finally:
            output = wine.finish(excel, PATIENCE)
        assert "closed by its user" in output

    def log(self):
        temp = self.profile / "Temp"  # Where Wine 8 has it.
        return (temp / "xlmetrics-setup.log").read_text("utf-16")

    def apps(self):
        return sorted(self.home.glob("app-*"))

    def leads_to(self, shortcut, path):
        """Wine 8 follows a shortcut by its ANSI path, so the Unicode names in it are read here."""
        names = (re.escape(name.encode("utf-16-le")) for name in self.spelt(path).split("\\")[1:])
        return bool(re.search(b".*".join(names), shortcut.read_bytes(), re.DOTALL))

    def spelt(self, path):
        """As Windows programs see it."""
        return "C:\\" + "\\".join(path.relative_to(self.profile.parent.parent).parts)


@contextmanager
def new_computer(prefix):
    computer = Computer(prefix)
    quiet = {"env": computer.env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    server = wine.WINE.with_name("wineserver64")
    # The null driver gives programs their windows, with no display.
    drivers = ["reg", "add", r"HKCU\Software\Wine\Drivers", "/v", "Graphics", "/d", "null"]
    # In place of a window that stays open, showing a folder copies the page out of it.
    copy_page = r'cmd /c copy /y "%1\xlmetrics.html" C:\shown.html'
    explorer = ["reg", "add", r"HKCR\Folder\shell\open\command", "/d", copy_page, "/f"]
    for words in (["wineboot", "--init"], drivers, explorer):
        subprocess.run([*wine.command(), *words], check=True, **quiet)
    subprocess.run([server, "--wait"], check=True, **quiet)
    # Two parts of Windows 10 that Wine 8 lacks, or has only in part.
    shutil.copy(wine.RIG / "python/ucrtbase.dll", computer.system)
    shutil.copy(wine.RIG / "prefix/drive_c/windows/system32/bcryptprimitives.dll", computer.system)
    # Wine links this to the real user's own folder.
    if (documents := computer.profile / "Documents").is_symlink():
        documents.unlink()
        documents.mkdir()
    # A program that waits keeps Wine's services up. Started anew, they would hold a test's pipe.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*wine.command(), "cmd"], **quiet | pipes) as shell:
        shell.stdout.readline()
        subprocess.run([*wine.command(), "winecfg", "-v", "win10"], check=True, **quiet)
        yield computer
    subprocess.run([server, "--wait"], check=True, **quiet)
    shutil.rmtree(prefix)


def pythons_of(folder):
    """The ids of the processes that have this folder's Python loaded."""
    found = []
    for maps in Path("/proc").glob("[0-9]*/maps"):
        with suppress(OSError):
            if bytes(folder / "python.exe") in maps.read_bytes():
                found.append(int(maps.parent.name))
    return found


def wait_for(condition, seconds=PATIENCE):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found
