"""The command line. A command's module has `add_arguments(parser)` and `run(arguments)`."""

import argparse
import atexit
import gc
import io
import os
import sys
from importlib import import_module

from xlmetrics import __version__
from xlmetrics.core.errors import UserError

COMMANDS = {
    "install": "put the add-in where Excel loads it; also the way to upgrade",
    "uninstall": "take the add-in out of Excel",
    "doctor": "check each link from Python to Excel",
    "build": "write the add-in file, on any system",
    "calc": "evaluate formulas against a saved file, with no Excel",
    "report": "print the measures for a file, and write a report workbook",
    "portable": "write a copy of a workbook that works without the add-in",
}
_ADDIN_COMMANDS = ("install", "uninstall", "doctor", "build")  # These share one module.


def main(argv: list[str] | None = None) -> int:
    """Run one command and return its exit status."""
    words = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A Windows pipe takes the ANSI code page, which cannot hold every label.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    gc.set_threshold(100_000)  # Reading a file makes a list per row, and none is in a cycle.
    atexit.register(gc.freeze)  # Looking for cycles on the way out is a tenth of a short run.
    # Nothing here uses BLAS's threads, and as numpy loads they keep the other cores busy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        return _run(words)
    except UserError as problem:
        return _fail(str(problem))
    except KeyboardInterrupt:
        return _fail("interrupted", 130)
    except BrokenPipeError:  # The reader (`head`, say) has gone.
        _discard_output()
        return 141
    except OSError as problem:
        return _fail(f"{problem.filename or 'cannot finish'}: {problem.strerror or problem}.")
    except MemoryError:
        pass  # Leaving this block frees what the command held, so that the message can be made.
    except ImportError as problem:
        cause = (str(problem).strip() or "unknown").splitlines()[-1]
        return _fail(f"cannot load a library, for lack of memory or a broken install: {cause}")
    return _fail("there is not enough memory. Close other programs, or use a smaller file.")


def _run(words: list[str]) -> int:
    if sys.stdout is None:
        raise UserError("standard output is closed, so there is nowhere to print.")
    try:
        arguments = _parser(words).parse_args(words)
        status: int = arguments.run(arguments)
    finally:
        sys.stdout.flush()  # Here a full disk can still be reported, even after --help.
    return status


def _fail(message: str, status: int = 1) -> int:
    print(f"xlmetrics: {message}", file=sys.stderr)
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        _discard_output()
    return status


def _discard_output() -> None:
    """Keep Python's own last flush from failing again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _parser(words: list[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="xlmetrics", description="Judge predictions in a spreadsheet."
    )
    parser.add_argument("--version", action="version", version=f"xlmetrics {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:  # Only the chosen command pays for its imports.
            module = import_module(f"{__name__}.{'addin' if name in _ADDIN_COMMANDS else name}")
            command.set_defaults(command=name, run=module.run)
            module.add_arguments(command)
    return parser
