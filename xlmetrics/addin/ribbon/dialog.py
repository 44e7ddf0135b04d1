"""How a job asks the user something. The VBA shows whatever it is sent, and knows no question.

A job that needs a reply stops. The VBA asks, and runs the job again with the replies so far.
"""

import re
from collections.abc import Sequence
from typing import Any

from xlmetrics.addin.ribbon.boxes import (
    MAX_PICKER_PROMPT,
    Control,
    ReplyNeeded,
    fitted,
    message,
    without_options,
)
from xlmetrics.addin.ribbon.selection import Place, Selection
from xlmetrics.detect.answers import with_figures
from xlmetrics.detect.proposal import Proposal
from xlmetrics.detect.proposer import propose
from xlmetrics.load.sources import Sources
from xlmetrics.settings import Settings
from xlmetrics.text.numbers import Separators

#: A last sentence to which Yes and No are no answers.
_OPEN_QUESTION = re.compile(r"(^|(?<=\.) )((Which|What|How|Where)\b|[^.?]*, or )[^.?]*\?$")
#: A button or a number takes its place.
_YES_OR_NO = re.compile(r"^(?:Yes|No), (.)")


class Dialog:
    """The replies so far, which are handed out in the order in which they were asked for."""

    def __init__(self, replies: Sequence[Any], separators: Separators) -> None:
        # VBA has no empty arrays, so the first item is a placeholder.
        self._replies, self._separators = list(replies[:0:-1]), separators

    def _reply(self, control: Control, prompt: str) -> Any:
        if not self._replies:
            raise ReplyNeeded(control, prompt)
        return self._replies.pop()

    def require_ok(self, lines: Sequence[str]) -> None:
        """Cancel ends the job."""
        self._reply(Control.AGREE, fitted(lines))

    def says_yes(self, lines: Sequence[str], yes: str, no: str) -> bool:
        """A message box cannot rename its buttons, so the last lines say what each does."""
        prompt = fitted([*lines, "", f"Yes: {yes}", f"No: {no}"])
        return bool(self._reply(Control.BUTTONS, prompt) == "1")

    def choice(self, text: str, answers: Sequence[str], way_out: str) -> int | None:
        """Which answer, from 0; or None for the way out."""
        answers = [_YES_OR_NO.sub(lambda found: found[1].upper(), each) for each in answers]
        statement = _OPEN_QUESTION.sub("", text)
        if len(answers) == 1:
            lines = [statement, "", "Only this can be scored:", answers[0], "", "Is it right?"]
            return 0 if self.says_yes(lines, "Go on", way_out) else None
        if len(answers) == 2 and statement == text:
            return 0 if self.says_yes([text], *answers) else 1
        choices = [*answers, f"None of these. {way_out}"]
        numbers = [str(number) for number in range(1, len(choices) + 1)]
        lines = [f"{number}: {each}" for number, each in zip(numbers, choices, strict=True)]
        prompt = fitted([text, "", *lines, "", f"Type a number from 1 to {len(choices)}."])
        while (typed := str(self._reply(Control.NUMBER, prompt)).strip()) not in numbers:
            continue
        return None if typed == numbers[-1] else numbers.index(typed)

    def cells(self, prompt: str) -> Selection | None:
        """A range that the user picks, on any sheet of any open workbook."""
        return self._selection(self._reply(Control.RANGE, message(prompt, MAX_PICKER_PROMPT)))

    def cells_at(self, place: Place) -> Selection | None:
        """None unless the place's workbook is open, and has data there."""
        lines = "\n".join(part.replace("\n", " ") for part in place)
        found = self._selection(self._reply(Control.FIND, lines))
        return found if found and found.page.columns else None

    def _selection(self, packed: Any) -> Selection | None:
        return Selection.of(packed, self._separators) if packed else None

    def settled(self, sources: Sources, given: Settings, way_out: str) -> Proposal:
        """The proposal, once each question is answered. After the way out it still has one."""
        while (proposal := propose(sources, given)).questions:
            text, answers = with_figures(proposal, proposal.questions[0])
            chosen = self.choice(without_options(text), [each.text for each in answers], way_out)
            if chosen is None:
                break
            given = answers[chosen].applied_to(given)
        return proposal
