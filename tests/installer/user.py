"""What a user does on the computer under test. Runs in Windows; prints its answer as JSON."""

import json
import os
import sys
import tempfile
import winreg
from contextlib import contextmanager
from pathlib import Path

import win32con
import win32gui

from tests.installer.computer import wait_for

ADDIN = Path(os.environ["APPDATA"], "Microsoft/Excel/XLSTART/xlmetrics.xlam")
ENTRY = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\xlmetrics"


def calculate():
    """The six pairs' RMSE through the installed add-in's VBA, and which Python gave it."""
    from tests.cases import SIX, Case
    from tests.rigs import com
    from tests.rigs.excel import Excel
    from tests.rigs.system import Windows

    book = Case("", "", SIX, None).write(Path(tempfile.mkdtemp(), "six.xlsx"))
    with Excel(ADDIN, Windows()).running() as excel:
        excel.open(book)
        rmse = excel.enter("=RMSE(A2:A7,B2:B7)")
        assert excel.messages == [], excel.messages
        link = excel.vba.module("Globals").variables["python"].get()
        server = link.variables["server"].get()
        return {
            "rmse": round(rmse, 7),
            "python": com.evaluated(server, "__import__('sys').executable"),
            "path": com.evaluated(server, "'|'.join(__import__('sys').path)").split("|"),
        }


def entry():
    """The values of the entry in Installed apps."""
    try:
        key = winreg.OpenKey(winreg.HKEY_CURRENT_USER, ENTRY)
    except FileNotFoundError:
        return {}
    return dict(winreg.EnumValue(key, i)[:2] for i in range(winreg.QueryInfoKey(key)[1]))


def click(label, words):
    """Wait for a window with this button and these words. Press it, and return all that it said."""
    wait_for(lambda: _find(label, words))
    # A page that appears while it is being read shows only its last controls, so read it again.
    window, button, said = wait_for(lambda: _find(label, words))
    win32gui.PostMessage(window, win32con.WM_COMMAND, win32gui.GetDlgCtrlID(button), button)
    return said


def _find(label, words):
    windows = []
    win32gui.EnumWindows(lambda window, _: windows.append(window), None)
    for window in windows:
        texts = {c: win32gui.GetWindowText(c).replace("&", "") for c in _shown_in(window)}
        said = "\n".join(texts.values())
        for control, text in texts.items():
            if text == label and words in said and win32gui.IsWindowEnabled(control):
                return window, control, said
    return None


def _shown_in(window):
    controls = []
    if win32gui.IsWindowVisible(window):
        win32gui.EnumChildWindows(window, lambda control, _: controls.append(control), None)
    return list(filter(win32gui.IsWindowVisible, controls))


@contextmanager
def _window():
    kind = win32gui.WNDCLASS()
    kind.lpszClassName = "XLMAIN"
    kind.lpfnWndProc = {}
    style = win32con.WS_VISIBLE
    yield win32gui.CreateWindow(win32gui.RegisterClass(kind), "", style, 0, 0, 9, 9, 0, 0, 0, None)


def _stay_open(stand_in):
    with stand_in:
        print("open", flush=True)
        sys.stdin.read()
    return "closed by its user"


def window():
    """An Excel that has not loaded the add-in: a window of Excel's class."""
    return _stay_open(_window())


def lock():
    """An Excel that cannot be seen: only its hold on the add-in."""
    return _stay_open(ADDIN.open("rb"))


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
