"""The built installer, on a new computer. XLMETRICS_SETUP names it; `.ci/run` builds one.

The exit codes are those in docs/install.md. Excel is the shipped VBA in an interpreter.
"""

import os
import re
import signal
import stat
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.conftest import ROOT
from tests.installer.computer import PATIENCE, pythons_of, wait_for
from tests.rigs import wine
from xlmetrics import __version__

SETUP = Path(os.environ.get("XLMETRICS_SETUP", "")).resolve()
RELEASED = "09c9b25"
pytestmark = [
    pytest.mark.installer,
    pytest.mark.skipif("XLMETRICS_SETUP" not in os.environ, reason="XLMETRICS_SETUP is not set"),
]


@pytest.fixture
def installed(computer):
    """The tests share one installation, to save time, but each can also run alone."""
    if not computer.shortcut.exists():
        install(computer)
    return computer


@pytest.fixture
def bare(computer):
    if computer.shortcut.exists():
        assert computer.status(SETUP, "/S", "/uninstall") == 0, computer.log()
    return computer


def install(computer, setup=SETUP, **variables):
    assert computer.status(setup, "/S", **variables) == 0, computer.log()


def assert_works_from(computer, folder, **variables):
    answer = computer.ask("calculate", **variables)
    assert (answer["rmse"], answer["python"]) == (0.3464102, computer.spelt(folder / "python.exe"))
    return answer


def contents(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*")}


def test_an_older_windows_and_another_folder_are_refused(bare):
    assert bare.status(SETUP, "/S", "/D=C:\\elsewhere") == 6
    bare.run("winecfg", "-v", "win81")
    status = bare.status(SETUP, "/S")
    bare.run("winecfg", "-v", "win10")
    assert (status, bare.home.exists()) == (6, False)


def test_a_newcomer_is_asked_to_close_excel_and_ends_with_the_example(bare):
    opened = bare.system.parent.parent / "opened.xlsx"
    handler = 'cmd /c copy "%1" C:\\opened.xlsx'
    bare.run("reg", "add", r"HKCR\.xlsx", "/d", "Workbook", "/f")
    bare.run("reg", "add", r"HKCR\Workbook\shell\open\command", "/d", handler, "/f")
    with bare.with_excel("window"):
        setup = bare.start(SETUP)
        bare.ask("click", "Install", "needs no administrator")
        bare.ask("click", "Retry", "close Excel")
        assert bare.status(SETUP, "/S") == 5
        assert not bare.home.exists()
    bare.ask("click", "Retry", "close Excel")
    result = bare.ask("click", "Finish", "Open the example")
    wine.finish(setup)
    assert setup.returncode == 0, bare.log()
    assert "xlmetrics is installed" in result
    assert "Excel is not installed here" in result
    assert '"xlmetrics without the add-in" in the Start menu' in result
    assert "The COM server starts, and gives the right RMSE." in bare.log()
    assert_works_from(bare, *bare.apps())
    assert opened.read_bytes() == (ROOT / "workbooks/tutorial.xlsx").read_bytes()


def test_it_is_in_installed_apps_and_the_start_menu(installed):
    entry = installed.ask("entry")
    assert (entry["DisplayName"], entry["DisplayVersion"]) == ("xlmetrics", __version__)
    assert entry["UninstallString"] == f'"{installed.spelt(installed.home / "uninstall.exe")}"'
    repair = installed.home / "xlmetrics-setup.exe"
    assert installed.leads_to(installed.shortcut, repair)
    assert repair.read_bytes() == SETUP.read_bytes()


def test_the_start_menu_leads_to_the_page_and_the_lambda_versions(installed):
    folder = installed.apps()[0] / "without-add-in"
    assert installed.leads_to(installed.start_menu / "xlmetrics without the add-in.lnk", folder)
    assert b'id="payload-wasm"' in (folder / "xlmetrics.html").read_bytes()
    workbook = folder / "portable.xlsx"
    assert workbook.read_bytes() == (ROOT / "workbooks/portable.xlsx").read_bytes()
    assert not workbook.stat().st_mode & stat.S_IWUSR  # An upgrade would delete the user's work.


def test_it_carries_just_those_of_microsofts_dlls_that_are_needed(installed):
    """Wine has its own copies, so no other test would miss one."""
    (app,) = installed.apps()
    microsofts = r"(?:vcruntime|msvcp|concrt)140\w*\.dll"
    carried = {path.name for path in app.iterdir() if re.fullmatch(microsofts, path.name)}
    programs = [path for path in app.rglob("*") if path.suffix in (".dll", ".exe", ".pyd")]
    imports = subprocess.check_output(["objdump", "-p", *programs], text=True).lower()
    needed = set(re.findall(f"dll name: ({microsofts})", imports))
    assert carried == needed == {"vcruntime140.dll", "vcruntime140_1.dll"}


def test_python_and_each_package_come_with_their_licences(installed):
    (app,) = installed.apps()
    packages = {info.stem for info in app.glob("Lib/site-packages/*.dist-info")}
    licensed = {folder.name for folder in (app / "licenses").iterdir() if any(folder.iterdir())}
    assert packages - licensed == {f"xlmetrics-{__version__}"}
    assert "PYTHON SOFTWARE FOUNDATION" in next(app.glob("licenses/python-3*/LICENSE")).read_text()
    assert not (app / "Lib/site-packages/xlwings/pro").exists()


def test_its_python_has_what_every_module_and_the_report_need(installed):
    """The formula alone would not miss a file that the build left out."""
    python, example = installed.apps()[0] / "python.exe", ROOT / "workbooks/tutorial.xlsx"
    script = (
        "import importlib, pkgutil, xlmetrics\n"
        "for module in pkgutil.walk_packages(xlmetrics.__path__, 'xlmetrics.'):\n"
        "    module.name.endswith('__main__') or importlib.import_module(module.name)"
    )
    installed.run(python, "-c", script)
    command = [python, "-m", "xlmetrics"]
    assert "installed and current" in installed.run(*command, "doctor")
    installed.run(*command, "report", wine.windows_path(example), "-o", "C:\\report.xlsx")
    demand = wine.windows_path(ROOT / "workbooks/demand.xlsx")
    assert re.search(r"\d\.\d", installed.run(*command, "calc", demand, "=DMTEST(C:C,E:E,F:F)"))


@pytest.mark.parametrize("excel", ["window", "lock"])
def test_with_excel_open_a_silent_run_says_so_and_changes_nothing(installed, excel):
    before = contents(installed.home), installed.addin.read_bytes()
    with installed.with_excel(excel):
        assert installed.status(SETUP, "/S") == 3
        assert installed.status(SETUP, "/S", "/uninstall") == 3
    assert (contents(installed.home), installed.addin.read_bytes()) == before


def test_an_upgrade_that_fails_its_checks_leaves_the_old_version_working(installed):
    (old,), before = installed.apps(), contents(installed.home)
    needed = installed.system / "bcryptprimitives.dll"  # By the packages that are written in Rust.
    aside = needed.rename(needed.with_suffix(".aside"))
    setup = installed.start(SETUP)
    try:
        installed.ask("click", "Install", "upgrades or repairs")
        result = installed.ask("click", "Finish", "Open the log")
    finally:
        aside.rename(needed)
    wine.finish(setup)
    assert setup.returncode == 2
    assert "xlmetrics was not installed" in result
    assert "A package is missing or broken" in result
    assert contents(installed.home) == before
    assert_works_from(installed, old)


def test_an_upgrade_that_cannot_write_its_files_changes_nothing(installed):
    before = contents(installed.home), installed.addin.read_bytes()
    like_a_full_disk = ["sh", "-c", 'trap "" XFSZ; ulimit -f 10000; exec "$@"', "sh"]
    words = [*like_a_full_disk, *wine.command(), SETUP, "/S"]
    assert subprocess.run(words, env=installed.env, timeout=PATIENCE, check=False).returncode == 2
    assert "could not write its files" in installed.log()
    assert (contents(installed.home), installed.addin.read_bytes()) == before


def test_an_excel_that_fails_the_check_gets_its_own_exit_code(installed):
    """Excel is registered here, but its program is not."""
    key = r"HKCR\Excel.Application"
    installed.run("reg", "add", rf"{key}\CLSID", "/d", "{00024500-0000-0000-C000-000000000046}")
    status = installed.status(SETUP, "/S")
    installed.run("reg", "delete", key, "/f")
    assert status == 4
    *_, cause, what_works = installed.log().splitlines()
    assert cause.startswith("Excel would not open the add-in")
    assert "xlmetrics.html" in what_works
    assert_works_from(installed, *installed.apps())


def test_killed_upgrades_leave_the_old_version_working_and_the_next_clears_up(installed):
    (old,) = installed.apps()
    for moment in ("Lib/os.py", "Lib/site-packages/numpy/__pycache__"):  # Unpacking, checking.
        earlier = installed.apps()
        setup = installed.start(SETUP, "/S")
        (new,) = wait_for(lambda: set(installed.apps()) - set(earlier))  # noqa: B023
        wait_for((new / moment).exists)
        setup.kill()
        for process in pythons_of(new):
            with suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)
        wine.finish(setup)
        assert setup.returncode == -signal.SIGKILL
        assert_works_from(installed, old)
    earlier = installed.apps()
    install(installed)
    (new,) = installed.apps()
    assert new not in earlier
    assert_works_from(installed, new)


def test_repair_replaces_a_lost_python_and_heeds_no_other(installed, tmp_path):
    (old,) = installed.apps()
    (old / "python.exe").unlink()
    users_own = installed.roaming / "Python/Python312/site-packages"
    users_own.mkdir(parents=True)
    for folder in (tmp_path, users_own):
        for name in ("numpy.py", "sitecustomize.py", "usercustomize.py", "theirs.pth"):
            (folder / name).write_text("import os; os._exit(99)")
    other = wine.windows_path(tmp_path)
    key = r"HKCU\Software\Python\PythonCore\3.12\PythonPath\Theirs"
    installed.run("reg", "add", key, "/d", other, "/f")
    variables = {"PYTHONPATH": other, "PYTHONHOME": other}
    try:
        install(installed, installed.home / "xlmetrics-setup.exe", **variables)
    finally:
        installed.run("reg", "delete", key, "/f")
    (new,) = installed.apps()
    try:
        searched = assert_works_from(installed, new, **variables)["path"]
    finally:
        for path in users_own.iterdir():
            path.unlink()
    assert all(folder.startswith(installed.spelt(new)) for folder in searched)


def test_uninstalling_removes_only_what_was_installed(installed):
    (app,) = installed.apps()
    theirs = [
        installed.home / "notes.txt",
        app / "Lib/mine.py",
        installed.addin.with_name("a.xlsb"),
    ]
    for path in theirs:
        path.write_text("precious")
    uninstaller = installed.start(installed.ask("entry")["UninstallString"].strip('"'))
    installed.ask("click", "Uninstall", "Your workbooks stay")
    installed.ask("click", "Close", "Complete")
    wine.finish(uninstaller)
    left = {"notes.txt", app.name, f"{app.name}/Lib", f"{app.name}/Lib/mine.py"}
    assert contents(installed.home) == left
    assert contents(installed.addin.parent) == {"a.xlsb"}
    assert (list(installed.start_menu.glob("*xlmetrics*")), installed.ask("entry")) == ([], {})
    for path in (*theirs, app / "Lib", app, installed.home):
        path.rmdir() if path.is_dir() else path.unlink()


@pytest.fixture
def released_setup(tmp_path):
    """The installer of the last release, built by its own scripts from the history."""
    archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASED], capture_output=True)
    if archive.returncode:
        pytest.skip(f"needs commit {RELEASED} in the history")
    subprocess.run(["tar", "-x", "-C", tmp_path], input=archive.stdout, check=True)
    subprocess.run([sys.executable, tmp_path / ".ci/installer/build.py"], check=True)
    return tmp_path / "dist/xlmetrics-setup.exe"


def test_it_upgrades_the_last_release_and_uninstalls_without_a_trace(bare, released_setup):
    install(bare, released_setup)
    (old,) = bare.apps()
    assert bare.ask("entry")["DisplayVersion"] == "0.1.0"
    install(bare)
    (new,) = bare.apps()
    assert new != old
    assert bare.ask("entry")["DisplayVersion"] == __version__ != "0.1.0"
    assert (bare.home / "xlmetrics-setup.exe").read_bytes() == SETUP.read_bytes()
    assert_works_from(bare, new)
    assert bare.status(SETUP, "/S", "/uninstall") == 0
    assert (bare.home.exists(), bare.addin.exists(), bare.ask("entry")) == (False, False, {})


def test_no_program_runs_from_the_temporary_folder(bare):
    for switches in (["/S"], ["/S", "/uninstall"]):
        setup = bare.start(SETUP, *switches, WINEDEBUG="-all,trace+process")
        trace = wine.finish(setup, PATIENCE)
        started = re.findall(r"NtCreateUserProcess L(\S.*?\.(?:exe|tmp))", trace)
        assert setup.returncode == 0, bare.log()
        assert [program for program in started if "Temp" in program] == []
        assert any("Programs" in program for program in started)


def test_the_release_workflows_trial_passes(bare):
    output = bare.run(wine.PYTHON, ".ci/installer/trial.py", wine.windows_path(SETUP))
    assert "installed and current" in output
    assert "xlmetrics is uninstalled." in output


def test_it_takes_over_from_pip_and_leaves_pips_files_alone(bare, tmp_path):
    with wine.installed_from_wheel(tmp_path, bare.env) as python:
        wine.run(python, "-m", "xlmetrics", "install", cwd=tmp_path, env=bare.env)
        pips_addin, pips_files = bare.addin.read_bytes(), contents(python.parents[1])
        install(bare)
        assert_works_from(bare, *bare.apps())
        assert contents(python.parents[1]) == pips_files
        bare.addin.write_bytes(pips_addin)  # The user goes back to pip.
        assert bare.status(SETUP, "/S", "/uninstall") == 0
        assert not bare.home.exists()
        assert_works_from(bare, python.parent)
    bare.addin.unlink()
