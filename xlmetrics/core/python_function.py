"""Makes the function that Python callers get for a measure or a table."""

from collections.abc import Callable, Mapping
from functools import wraps
from inspect import Parameter, Signature
from typing import Any

from xlmetrics.core.options import OPTIONS, checked


def python_function(
    source: Callable[..., Any], parameters: Mapping[str, Any], run: Callable[[dict[str, Any]], Any]
) -> Callable[..., Any]:
    """It has the name and docstring of `source`, and these parameters with their defaults.

    It checks its options, and hands every argument to `run` by name.
    """
    by_position = [name for name in parameters if name != "nan_policy"]
    listed = []
    for name, default in parameters.items():
        kind = Parameter.POSITIONAL_OR_KEYWORD if name in by_position else Parameter.KEYWORD_ONLY
        listed.append(Parameter(name, kind, default=default))
    signature = Signature(listed)
    fewest = list(parameters.values()).count(Parameter.empty)
    options = [name for name in parameters if name in OPTIONS]

    @wraps(source, ("__module__", "__name__", "__qualname__", "__doc__"))
    def function(*arguments: Any, **keywords: Any) -> Any:
        given = {**parameters}
        if keywords or not fewest <= len(arguments) <= len(by_position):
            given |= signature.bind(*arguments, **keywords).arguments
        else:  # `bind` takes as long as a measure of short data.
            for index, value in enumerate(arguments):
                given[by_position[index]] = value
        for name in options:
            if given[name] is not parameters[name]:
                given[name] = checked(name, given[name])
        return run(given)

    function.__signature__ = signature  # type: ignore[attr-defined]
    return function
