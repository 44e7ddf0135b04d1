"""Excel's message boxes and their text. They are small, and know no command line."""

from collections.abc import Sequence
from enum import StrEnum, auto

from xlmetrics.report.option_names import in_words
from xlmetrics.settings import DECLARED

#: Excel shows about 1,024 characters, and drops the rest without a sign.
MAX_MESSAGE = 1000
#: For the picker of cells.
MAX_PICKER_PROMPT = 255
_OWN = {"--forecast": f'the setting "{DECLARED["forecast_sheet"].title}"'}


class Control(StrEnum):
    """What the VBA does, and so what it replies."""

    #: A message box with Yes, No and Cancel. Yes is "1", and No is "2".
    BUTTONS = auto()
    #: A message box with OK, which is "1", and Cancel.
    AGREE = auto()
    #: A box in which to type the number of a choice.
    NUMBER = auto()
    #: Excel's picker of cells. The reply is a packed table, or "" if the user picks none.
    RANGE = auto()
    #: It shows nothing, and looks for a `Place`. The reply is a packed table, or "".
    FIND = auto()
    #: The job is over, with no result.
    STOP = auto()


class ReplyNeeded(Exception):
    """The job stops here, and the VBA is sent the prompt and the control."""

    def __init__(self, control: Control, prompt: str = "") -> None:
        super().__init__(prompt)
        self.control, self.prompt = control, prompt


def message(text: str, room: int = MAX_MESSAGE) -> str:
    """Text that fits a message box."""
    return text if len(text) <= room else text[: room - 3] + "..."


def fitted(lines: Sequence[str]) -> str:
    """Every line, in one box. The longest are cut, so that the choices at the end stay."""
    width = MAX_MESSAGE
    while width > 3 and sum(min(len(line), width) + 1 for line in lines) > MAX_MESSAGE:
        width -= 1
    return "\n".join(message(line, width) for line in lines)


def without_options(text: str) -> str:
    """With each option of the command line called by its title on the Settings sheet."""
    return in_words(text, _OWN)
