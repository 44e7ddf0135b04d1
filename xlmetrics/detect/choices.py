"""Whether the quantities that were found are sure; and if not, the ways to read the sheet."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from xlmetrics.detect.candidates import Candidate
from xlmetrics.detect.repeats import repeats
from xlmetrics.detect.unlike_headers import how_unlike
from xlmetrics.text.wording import listed

#: One way to read the sheet: its quantities, each with just the models that are then scored.
Choice = list[Candidate]


def worth_scoring(found: Sequence[Candidate]) -> list[Candidate]:
    """The best first. Beside real pairs, a lone pair or a column of errors is an aside."""

    def standing(each: Candidate) -> tuple[bool, int, bool]:
        has_pairs = each.count > 1 and bool(each.models or each.maybe)
        # A model that follows no column is explained once the sheet has a real pair.
        return has_pairs, min(each.count, 2), each.is_enough

    best = max(map(standing, found), default=None)
    peers = (each for each in found if standing(each) == best)
    return sorted(peers, key=lambda each: (not each.models, -each.count))


def doubt_about(found: Sequence[Candidate]) -> str | None:
    """Why it is not sure, if it is not."""
    for at, each in enumerate(found):
        models = listed(each.models or each.maybe or [each.actual])
        if each.rivals:
            rivals = listed([each.actual, *(rival.actual for rival in each.rivals)], "or")
            return f"{models} could predict {rivals}."
        for model in each.maybe:
            if why := how_unlike(each, model):
                doubt = f"{model} may not predict {each.actual} as it stands, because {why}."
                return f"{doubt} If so, correct the sheet first."
        if each.maybe:
            return f"{listed(each.maybe)} may or may not predict {each.actual}."
        if not (each.is_enough if len(found) == 1 else each.is_named):
            return f"No header says that {each.actual} is what {models} predicts."
        if earlier := next((other for other in found[:at] if repeats(each, other)), None):
            return f"{each.actual} may only repeat {earlier.actual} in another form."
    return None


def choices_among(found: Sequence[Candidate]) -> Iterator[Choice]:
    """The likeliest first. Some may be the same."""
    main = [
        each
        for at, each in enumerate(found)
        if not at
        or (each.is_named and each.models and not any(repeats(each, o) for o in found[:at]))
    ]
    sure = list(map(_likeliest, main))
    yield sure
    yield [each.scoring(each.maybe) for each in main]
    yield list(map(_likeliest, found))
    for at, each in enumerate(main):
        others = [rival.scoring(more) for rival in each.rivals for more in ([], rival.maybe)]
        if not each.models and len(each.maybe) == 1:  # Nothing says which is which.
            others.append(replace(each, actual=each.maybe[0], models=[each.actual]))
        others += [each.scoring([column]) for column in each.maybe]
        yield from ([*sure[:at], other, *sure[at + 1 :]] for other in others if other.models)
    yield from ([_likeliest(each)] for each in found)


def _likeliest(each: Candidate) -> Candidate:
    return each.scoring([] if each.models else each.maybe)


def worded(choice: Choice) -> str:
    return "; ".join(
        f"{listed(each.models, most=4)} against {each.actual}"
        if each.models not in ([], [each.actual])
        else str(each.actual)
        for each in choice
    )
