"""Runs one call from the page's script. `web/messages.ts` is the other side of it."""

import gc
import json
from collections.abc import Sequence
from typing import Any

from xlmetrics.page.calls import Calls
from xlmetrics.page.job import Job
from xlmetrics.page.session import Progress
from xlmetrics.page.wording import problem_of

#: JSON has no bytes. They travel beside it, and {_BYTES: their index} stands in their place.
_BYTES = "\0bytes"

gc.set_threshold(100_000)  # Reading a file makes a list per row, and none is in a cycle.


def call(
    name: str, arguments: str, given: Sequence[memoryview], progress: Progress
) -> tuple[str, list[bytes]]:
    """The reply as JSON, with `result` or else `problem`; and the bytes that it refers to."""
    returned: list[bytes] = []

    def read(value: dict[str, Any]) -> object:
        return bytes(given[value[_BYTES]]) if _BYTES in value else value

    def write(value: object) -> object:
        if not isinstance(value, bytes):
            raise TypeError(f"A {type(value).__name__} cannot be sent to the page.")
        returned.append(value)
        return {_BYTES: len(returned) - 1}

    try:
        takes = json.loads(arguments, object_hook=read)
        job = Job.from_json(takes.pop("job")) if "job" in takes else Job()
        result = getattr(Calls(job, progress), name)(**takes)
        return json.dumps({"result": result}, default=write, allow_nan=False), returned
    except Exception as error:
        return json.dumps({"problem": problem_of(error)}), []
