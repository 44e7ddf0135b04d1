"""Which Python the add-in starts, and with what command."""

import site
import sys
import sysconfig
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from xlmetrics.core.errors import UserError

#: For where Python is blocked, or the add-in cannot load.
WITHOUT_ADDIN = (
    "Two things work without the add-in: the page xlmetrics.html makes reports in your browser, "
    "and portable.xlsx has LAMBDA versions of the functions. The installer puts both in the "
    "Start menu."
)


class InstallationError(UserError):
    """A broken link. The advice is for a pip install; the installer gives only the cause."""

    def __init__(self, cause: str, advice: str = "Install xlmetrics again with pip.") -> None:
        super().__init__(f"{cause} {advice}")
        self.cause = cause


@dataclass(frozen=True)
class Launcher:
    """The defaults name no Python: such an add-in only asks to be installed again."""

    python_folder: str = ""
    dll_folder: str = ""
    #: Part of the DLL's name.
    xlwings_version: str = "0.37.8"
    #: Where `pip install --user` puts packages, if this Python looks there.
    user_base: str = ""

    @classmethod
    def for_this_python(cls) -> "Launcher":
        """The running interpreter and its xlwings. Windows only."""
        if (platform := sysconfig.get_platform()) != "win-amd64":
            raise InstallationError(
                f"The add-in needs an x64 Python, and this one is {platform}.",
                'Get "Windows installer (64-bit)" from python.org, even on an ARM64 computer.',
            )
        try:
            version = metadata.version("xlwings")
        except metadata.PackageNotFoundError:
            raise InstallationError("xlwings is not installed.") from None
        python_folder = Path(sys.executable).parent
        user_base = site.getuserbase() if site.ENABLE_USER_SITE else ""
        dll = f"xlwings64-{version}.dll"
        for folder in filter(None, (str(python_folder), sys.prefix, user_base, sys.base_prefix)):
            if Path(folder, dll).exists():
                return cls(str(python_folder), folder, version, user_base)
        raise InstallationError(
            f"{dll} is not in {sys.prefix}.",
            f'Run: "{sys.executable}" -m pip install --force-reinstall xlwings=={version}',
        )

    @property
    def command(self) -> str:
        """To be run in `python_folder`. It is plain ASCII, whatever the folders are called.

        -E and -P keep PYTHONPATH and the current folder out of the module search. -S holds back
        site-packages until the user's folder for them is known, which the DLL may have garbled.
        """
        user_base = f"bytes.fromhex('{self.user_base.encode().hex()}').decode()"
        script = (
            f"import os,site;os.environ['PYTHONUSERBASE']={user_base};site.main();"
            "from xlmetrics.addin.server import serve;serve('$(CLSID)')"
        )
        return f'.\\python.exe -E -P -S {"" if self.user_base else "-s "}-c "{script}"'
