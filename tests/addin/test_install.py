"""install, uninstall and doctor."""

import ctypes
import re
import sysconfig
import tempfile
from pathlib import Path
from unittest.mock import MagicMock

import pytest

from tests.addin.conftest import ON_WINDOWS, command, installed_in, windows_only
from xlmetrics.addin import doctor
from xlmetrics.addin.install import check_environment
from xlmetrics.addin.launcher import Launcher
from xlmetrics.addin.sources import vba_modules
from xlmetrics.core.errors import UserError

HOME = Path.home()


@pytest.fixture(autouse=True)
def _desktop():
    """Wine starts its desktop on first use. Started by `doctor`, it would hold that pipe open."""
    if ON_WINDOWS:
        ctypes.windll.user32.GetDesktopWindow()


@pytest.mark.parametrize(
    ("prefix", "words"),
    [
        (Path(tempfile.gettempdir(), "env"), "temporary"),
        (HOME / "AppData/Local/uv/cache/archive-v0/x", "temporary"),
        (HOME / "AppData/Local/pipx/pipx/Cache/x", "temporary"),
        (HOME / "WindowsApps/PythonSoftwareFoundation.Python.3.12_qbz5", "Microsoft Store"),
    ],
)
def test_a_python_that_excel_will_not_find_is_refused(prefix, words):
    with pytest.raises(UserError, match=words):
        check_environment(prefix, prefix)
    check_environment(HOME / "AppData/Roaming/uv/tools/xlmetrics", HOME)


@pytest.mark.parametrize("platform", ["win-arm64", "win32"])
def test_a_python_that_is_not_x64_is_refused(platform, monkeypatch):
    monkeypatch.setattr(sysconfig, "get_platform", lambda: platform)
    with pytest.raises(UserError, match=f"needs an x64 Python, and this one is {platform}"):
        Launcher.for_this_python()


def test_doctor_names_a_dependency_that_is_missing(monkeypatch):
    listed = ["python-calamine<1", "Not-There>=2", "pytest; extra == 'test'"]
    monkeypatch.setattr(doctor.metadata, "requires", lambda _: listed)
    with pytest.raises(UserError, match="No module named 'not_there'"):
        list(doctor.examine())


def test_the_vba_names_no_command_without_the_start_menu_entry():
    source = "".join(vba_modules(Launcher()).values())
    (advice,) = re.findall(r'"Repair xlmetrics"" in the Start menu.*', source)
    assert not re.search("xlmetrics (install|doctor)", source.replace(advice, ""))


@pytest.mark.skipif(ON_WINDOWS, reason="is about other systems")
def test_off_windows_install_and_doctor_say_what_does_work(tmp_path):
    install, check = command(tmp_path, "install"), command(tmp_path, "doctor")
    assert (install.returncode, check.returncode) == (1, 0)
    assert "xlmetrics calc" in install.stderr
    assert "xlmetrics portable --all" in check.stdout
    assert list(tmp_path.iterdir()) == []


@windows_only
def test_install_can_be_repeated_upgrades_and_is_undone(tmp_path):
    addin = installed_in(tmp_path)
    assert "not installed. Run: xlmetrics install" in command(tmp_path, "doctor").stderr
    addin.parent.mkdir(parents=True)
    addin.write_text("an older add-in")
    (addin.parent / "PERSONAL.XLSB").write_text("precious")
    assert "another version" in command(tmp_path, "doctor").stderr
    with addin.open("rb"):  # As Excel holds it.
        for word in ("install", "uninstall"):
            assert "close excel" in command(tmp_path, word).stderr.lower()
    assert addin.read_text() == "an older add-in"
    assert "Installed" in command(tmp_path, "install").stdout
    assert "up to date" in command(tmp_path, "install").stdout
    assert "Removed" in command(tmp_path, "uninstall").stdout
    assert "was not installed" in command(tmp_path, "uninstall").stdout
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["PERSONAL.XLSB"]


@windows_only
def test_doctor_starts_the_server_and_makes_a_call(appdata):
    done = command(appdata, "doctor")
    assert done.returncode == 0, done.stderr
    assert "The COM server starts, and gives the right RMSE." in done.stdout


@windows_only
@pytest.mark.parametrize(
    ("value", "adopted"), [(12.5**0.5, False), (-2146826259, False), (12.5**0.5, True)]
)
def test_doctor_asks_a_new_excel_and_closes_it_unless_the_user_took_it_over(
    appdata, monkeypatch, value, adopted
):
    """Excel is a mock here: this checks doctor's conduct, not Excel's answer."""
    from xlmetrics.addin import com

    excel = MagicMock(Visible=adopted)
    cells = {"A1:B2": MagicMock(), "D1": MagicMock(Value2=value), "D2": MagicMock(Value2=value)}
    excel.Workbooks.Add().Worksheets().Range = cells.get
    opened = []
    excel.Workbooks.Open = lambda path, **_: opened.append((path, excel.AutomationSecurity))
    monkeypatch.setenv("APPDATA", str(appdata))
    monkeypatch.setattr("site.USER_BASE", None)  # It follows APPDATA, and is part of the add-in.
    monkeypatch.setattr(com, "excel_is_installed", lambda: True)
    monkeypatch.setattr(com.win32com.client, "DispatchEx", lambda _: excel)
    monkeypatch.setattr(doctor, "_call_server", lambda _: None)
    monkeypatch.setattr(doctor, "_failure_of", lambda _: "")
    if value > 0:
        assert "right answer in a private Excel" in list(doctor.examine())[-1]
    else:
        with pytest.raises(UserError, match=r"Trust Center.*xlmetrics\.html.*LAMBDA"):
            list(doctor.examine())
    assert excel.Quit.called != adopted
    assert opened == [(str(installed_in(appdata)), 2)]  # msoAutomationSecurityByUI
