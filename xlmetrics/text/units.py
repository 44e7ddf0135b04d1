"""The units that a header states."""

import re
import unicodedata

_SYMBOL = (
    r"(?:[nuµμmcdkMG]?(?:m|g|[lL]|s|Wh?|Pa|V|A|N|J|mol|Hz|I?U|Eq)|t|h|min|d|days?|hours?|minutes"
    r"|seconds|ft|in|lbs?|cfs|ha|ppm|ppb|mmHg|hPa|bpm|dB|°[CF]?|K|deg|degrees|USD|EUR|GBP|units)"
    r"\^?[-⁻]?[1-3¹²³]?"
)
#: At the end of a header. Brackets also hold years and remarks, so only known symbols count.
UNIT = re.compile(rf"\s*[(\[]\s*({_SYMBOL}(?:[ /·]{_SYMBOL})*)\s*[)\]]\s*$")
#: These are units with no brackets too.
_BARE = re.compile(
    r"[€$£]|°[cf]|(?<![a-z])"
    r"(?:usd|eur|gbp|chf|kg|lbs?|tonnes|[kmg]wh?|units|pcs|pieces|cases|cartons|pallets)(?![a-z])"
)
_SPELLINGS = {
    "eur": "€",
    "usd": "$",
    "gbp": "£",
    "lb": "lbs",
    "t": "tonnes",
    "units": "pcs pieces",
    "d": "day days",
    "h": "hour hours",
    "min": "minutes",
    "s": "seconds",
    "°": "deg degrees",
}
_USUAL = {other: usual for usual, others in _SPELLINGS.items() for other in others.split()}


def unit_in(header: str) -> str:
    """In one spelling, so that two headers can be compared. It is empty if there is none."""
    bracketed, bare = UNIT.search(header), _BARE.search(header.lower())
    written = bracketed[1] if bracketed else bare[0] if bare else ""
    plain = unicodedata.normalize("NFKC", written).lower().replace("^", "")
    return _USUAL.get(plain, plain)
