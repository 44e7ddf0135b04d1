"""A bar on the terminal for a job of several steps. Elsewhere nothing is shown, or imported."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_FORMAT = "{desc:<28}{bar:20} {n}/{total} steps"


@contextmanager
def progress(steps: int) -> Iterator[Callable[[str], None]]:
    """Gives the function to call as each step begins. The bar is gone when the job ends."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from tqdm import tqdm

    with tqdm(total=steps, leave=False, bar_format=_FORMAT) as bar:

        def begin(step: str) -> None:
            bar.n += bool(bar.desc)
            bar.set_description_str(step)

        yield begin
