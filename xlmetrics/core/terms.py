"""The terms and denominators that several measures share. `a` is actual, `p` predicted."""

import numpy as np

from xlmetrics.core.errors import UndefinedError
from xlmetrics.core.precise import Numbers
from xlmetrics.core.samples.base import Sample, Term

CONSTANT = "The actual values are all the same, so there is no variation to compare with."


def actual(a: Numbers, p: Numbers) -> Numbers:
    return a


def absolute_actual(a: Numbers, p: Numbers) -> Numbers:
    return np.abs(a)


def predicted(a: Numbers, p: Numbers) -> Numbers:
    return p


def error(a: Numbers, p: Numbers) -> Numbers:
    return a - p


def absolute_error(a: Numbers, p: Numbers) -> Numbers:
    values = a - p
    return np.abs(values, out=values)


def relative_error(a: Numbers, p: Numbers) -> Numbers:
    values = a - p
    values /= a
    return values


def absolute_relative_error(a: Numbers, p: Numbers) -> Numbers:
    values = relative_error(a, p)
    return np.abs(values, out=values)


#: Terms that a NaN or an infinity in either column carries through to, so they need no check.
PROPAGATING = frozenset({error, absolute_error, relative_error, absolute_relative_error})


def nonzero_mean(sample: Sample, term: Term, what: str) -> Numbers:
    """A mean to divide by.

    0.1, 0.2 and -0.3 add up to 5.6e-17 only because a float cannot hold them. A mean that is no
    more than such rounding counts as zero.
    """
    size = mean = sample.mean(term)
    if np.count_nonzero(sample.min(term) < 0):
        size = sample.mean(lambda *row: np.abs(term(*row)))
    reason = f"The {what} values add up to zero, and this measure divides by their mean or sum."
    sample.refuse(abs(mean) * 2**50 <= size, UndefinedError, reason)
    return mean


def degrees_of_freedom(sample: Sample, parameters: int) -> Numbers:
    """The pairs less the parameters that were fitted to them."""
    reason = f"There must be more pairs than parameters ({parameters}), or any fit could be exact."
    sample.refuse(sample.count <= parameters, UndefinedError, reason)
    return sample.count - parameters


def angle_difference(a: Numbers, p: Numbers) -> Numbers:
    """a - p the short way round a circle, from -180 to 180 degrees: 10 less 350 is 20."""
    turns = np.round((a - p) / 360)
    return (a - p) - 360 * turns
