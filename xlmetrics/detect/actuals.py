"""Ranks the columns that could hold a model's actual values, by one table of weights."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from xlmetrics.detect.evidence import Evidence
from xlmetrics.detect.meanings import meaning, subject
from xlmetrics.load.column import Column
from xlmetrics.sheet.header_words import (
    TRUTHFUL,
    Meaning,
    names_amount,
    names_units_or_money,
    years_in,
)

#: Columns within this factor of each other are of like size. Beyond the second, they are unlike.
LIKE_SIZE, UNLIKE_SIZE = 3, 10
#: A forecast that is surely of some column is within this factor of it.
RIVAL_SIZE = 1.5
#: The best column is sure if it leads every other by so many points. Nearness alone gives fewer.
_LEAD = 2
#: A column that misses another by less than this share of its size may be predicting it.
_NEAR = 0.25


class Sign(Enum):
    """What speaks for or against a column as a model's actual values: its points and words."""

    ERRORS = 12, "the sheet works out their errors"
    SAME_SUBJECT = 6, "their headers name the same thing"
    SAYS_ACTUAL = 7, "its header says so"
    FORMULA = 6, "the model's formula forecasts from it"
    SAYS_QUANTITY = 3, "its header names what is usually forecast"
    SHARED_NAME = 3, "one header has the words of the other"
    TRACKS = 1, "the model follows it"
    OTHER_SIZE = -3, "they differ in size"
    OTHER_AMOUNT = -3, "their headers name different amounts"
    OTHER_LIST = -3, "they are in different lists"

    @property
    def points(self) -> int:
        return int(self.value[0])


class Support(NamedTuple):
    actual: Column
    signs: list[Sign]

    @property
    def points(self) -> int:
        return sum(sign.points for sign in self.signs)

    @property
    def is_named(self) -> bool:
        """Whether headers or a column of errors speak for the pair."""
        naming = {Sign.ERRORS, Sign.SAME_SUBJECT, Sign.SAYS_ACTUAL, Sign.SAYS_QUANTITY}
        return not naming.isdisjoint(self.signs)

    @property
    def is_enough(self) -> bool:
        """Whether more than like size does, for a column that is marked as a prediction."""
        is_earlier = meaning(self.actual) is Meaning.OTHER_PERIOD
        return not is_earlier and any(sign.points > 0 for sign in self.signs)

    @property
    def why(self) -> str:
        said = (s for s in self.signs if s is not Sign.SAME_SUBJECT or subject(self.actual))
        return "; ".join(sign.value[1] for sign in said if sign.points > 0)


def likeliest_actuals(model: Column, pool: Sequence[Column], evidence: Evidence) -> list[Support]:
    """The best of the columns that could be meant, and those that it does not lead by enough."""
    found = [
        Support(actual, signs)
        for actual in pool
        if actual is not model and (signs := _signs(actual, model, evidence)) is not None
    ]

    def rank(each: Support) -> tuple[int, float, bool, int]:
        apart = model.number - each.actual.number
        return -each.points, round(evidence.miss(each.actual, model), 9), apart < 0, abs(apart)

    ranked = sorted(found, key=rank)
    followed = [each for each in ranked if Sign.TRACKS in each.signs]
    if followed and Sign.OTHER_SIZE in ranked[0].signs:
        return followed  # A header is not enough against a column that the model follows.
    if not ranked:
        return []
    best, *rest = ranked
    rest = [each for each in rest if not evidence.are_copies(best.actual, each.actual)]
    better = [each for each in rest if _fits_better(each, best, model, evidence)]
    if better and evidence.ratio(best.actual, model) > RIVAL_SIZE:
        return [*better, best]
    return [best, *(s for s in rest if s in better or best.points - s.points < _LEAD)]


def is_amount(column: Column) -> bool:
    """Whether its header names something that a plan may be for."""
    return meaning(column) in TRUTHFUL or names_units_or_money(column.header)


def _fits_better(other: Support, best: Support, model: Column, evidence: Evidence) -> bool:
    """The header Actual stock, or Sales, does not say that it is what this model predicts."""
    settling = {Sign.ERRORS, Sign.FORMULA}
    if evidence.ratio(best.actual, model) <= LIKE_SIZE:
        settling |= {Sign.SAME_SUBJECT, Sign.SHARED_NAME}
    if settling & {*best.signs}:
        return False
    if evidence.homes[other.actual] is not evidence.homes[model]:  # Only sizes can be compared.
        return is_amount(other.actual) and evidence.ratio(other.actual, model) <= RIVAL_SIZE
    is_nearer = evidence.miss(other.actual, model) < evidence.miss(best.actual, model)
    return is_nearer and Sign.TRACKS in other.signs


def own_words(actual: Column, model: Column) -> str:
    """What a model's header says that the actual values' does not."""
    return " ".join(filter(str.isalpha, subject(model) - subject(actual)))


def is_for_later_year(model: Column, actual: Column) -> bool:
    """Budget 2025 does not predict Actual 2024. A forecast may be named for an earlier year."""
    planned, past = (years_in(column.full_header) for column in (model, actual))
    return bool(planned and past) and min(planned) > max(past)


def _signs(actual: Column, model: Column, evidence: Evidence) -> list[Sign] | None:
    """None if the column cannot be meant at all."""
    ours, theirs, said = subject(actual), subject(model), meaning(actual)
    has_errors, share_a_name = (
        evidence.has_errors(actual, model),
        evidence.share_a_name(actual, model),
    )
    is_namesake = ours == theirs and (share_a_name or said is Meaning.ACTUAL)
    ratio = evidence.ratio(actual, model)
    most = UNLIKE_SIZE if said is Meaning.QUANTITY or share_a_name else LIKE_SIZE
    is_possible = is_namesake or said is Meaning.ACTUAL or ratio <= most
    if not (has_errors or (is_possible and not is_for_later_year(model, actual))):
        return None
    present = {
        Sign.ERRORS: has_errors,
        Sign.SAME_SUBJECT: is_namesake,
        Sign.SAYS_ACTUAL: said is Meaning.ACTUAL,
        Sign.FORMULA: evidence.forecasts_from(model, actual),
        Sign.SAYS_QUANTITY: said is Meaning.QUANTITY,
        Sign.SHARED_NAME: share_a_name and not is_namesake,
        Sign.TRACKS: evidence.tracks(actual, model),
        Sign.OTHER_SIZE: ratio > UNLIKE_SIZE,
        Sign.OTHER_AMOUNT: ours.isdisjoint(theirs)
        and all(names_amount(" ".join(words)) for words in (ours, theirs)),
        Sign.OTHER_LIST: evidence.are_apart(actual, model),
    }
    signs = [sign for sign, is_present in present.items() if is_present]
    # Savings is not what Estimated income predicts, just because it is of like size.
    is_of_another = meaning(model) is Meaning.PREDICTED and bool(own_words(actual, model))
    is_supported = any(sign.points > 0 for sign in signs) or evidence.miss(actual, model) < _NEAR
    return signs if is_supported or not is_of_another else None
