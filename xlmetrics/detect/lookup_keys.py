"""Proposes the keys by which each lookup is joined: the fewest that tell its rows apart."""

from xlmetrics.core.errors import UserError
from xlmetrics.detect.false_keys import KeyPair, is_index, names_each_row, partnered
from xlmetrics.detect.key_pairs import alike_labels, count_shared_labels, other_pairings
from xlmetrics.detect.lists import groups_in, lists_in, readable
from xlmetrics.detect.match_keys import key_candidates
from xlmetrics.detect.meanings import counts_rows, holds_periods, is_label, may_be_code, meaning
from xlmetrics.detect.proposal import Answer, Proposal
from xlmetrics.load.column import Column
from xlmetrics.load.listing import Listing
from xlmetrics.load.lookups import check_keys_differ, lookup_table
from xlmetrics.load.table import Table
from xlmetrics.sheet.header_words import Meaning, folded, is_bare_id
from xlmetrics.text.wording import listed

#: A column is no part of the key if the others tell this share of the rows apart without it.
_NEARLY_ALL = 0.9


def propose_lookup_keys(proposal: Proposal) -> None:
    tables = list(map(lookup_table, proposal.sources.lookup_pages(proposal.settings)))
    if tables and proposal.is_open("lookup_on"):
        _propose(proposal, tables)
    lists = [each for _, own in lists_in(proposal) for each in own] if tables else []
    joined = {each.table for listing in lists for each in listing.lookups}
    for table in (each for each in tables if each not in joined):
        raise UserError(
            f"{table.page.name} shares no key with the data. Its columns are "
            f"{listed([c.name for c in table.columns])}; name the key as in "
            "--lookup-on Product=Item."
        )


def _propose(proposal: Proposal, tables: list[Table]) -> None:
    lists = [each for _, own in lists_in(proposal) for each in own]
    names: dict[str, None] = {}
    doubt = ""
    # Other choices of keys: for each, the names that it has in place of some.
    others: list[dict[str, str]] = []
    for table in tables:
        found = {each: _shared(each, table) for each in lists}
        keys = _fewest(max(found.values(), key=lambda own: groups_in(c for _, c in own)))
        for listing, shared in found.items():
            pairs = [pair for pair in shared if pair[1] in keys]
            names |= dict.fromkeys(map(_name, pairs))
            if not doubt and (changes := _rivals(listing, table, pairs)):
                doubt = f"The headers do not say which columns go with those of {table.page.name}."
                others = [{_name(old): _name(new) for old, new in c.items()} for c in changes]
                rivals = [*others[0], *others[0].values()]
                check_keys_differ(listing, [each.page for each in tables], rivals)
        if not doubt and keys and 2 * groups_in(keys) <= table.height:
            doubt = f"Most rows of {table.page.name} repeat another's {listed(keys)}."
        if (
            not doubt
            and keys
            and (dates := _dates_of_weights(table, keys, proposal.settings.weight))
        ):
            doubt = f"{table.page.name} repeats a {listed(keys)}, with another {listed(dates)}."
    if others:
        choices = (tuple(new.get(name, name) for name in names) for new in (*others, {}))
        answers = [Answer(f"Join on {listed(on)}", {"lookup_on": on}) for on in choices]
        proposal.ask(f"{doubt} Which is meant?", answers)
    elif doubt:
        proposal.ask(
            f"{doubt} Is that its key? For another, give --lookup-on.",
            [Answer("Yes, take the first row for each", {"lookup_on": tuple(names)})],
        )
    proposal.fill("lookup_on", tuple(names), "The lookup has these labels too.")


def _dates_of_weights(table: Table, keys: list[Column], weight: str | None) -> list[Column]:
    """A price may be valid from some date on, and the first is then wrong for later periods."""
    dates = readable(filter(holds_periods, table.columns)) if weight and table.named(weight) else []
    return [column for column in dates if groups_in([*keys, column]) > groups_in(keys)]


def _name(pair: KeyPair) -> str:
    ours, theirs = pair
    name = ours.header or f"{ours.letter}:{ours.letter}"
    return name if folded(ours.header) == folded(theirs.header) else f"{name}={theirs.header}"


def _rivals(listing: Listing, table: Table, pairs: list[KeyPair]) -> list[dict[KeyPair, KeyPair]]:
    """Numbers overlap by chance: `id` may number the sales, and `product_id` the lookup's rows."""
    candidates = _candidates(listing, table)
    found = other_pairings(*candidates, pairs)
    for ours, theirs in (pair for pair in pairs if is_bare_id(pair[0].header)):
        if names_each_row(listing, ours) or not _is_found(ours, theirs):
            free = (c for c in candidates[0] if c is not ours and not holds_periods(c))
            found += [{(ours, theirs): (c, theirs)} for c in free if _is_found(c, theirs)]
    return [each for at, each in enumerate(found) if each not in found[:at]]


def _is_found(ours: Column, theirs: Column) -> bool:
    return 2 * count_shared_labels(ours, theirs) > len(ours.key.labels)


def _candidates(listing: Listing, table: Table) -> tuple[list[Column], list[Column]]:
    ours = [c for c in readable(key_candidates(listing)) if not is_index(listing, c)]
    return ours, readable(c for c in table.columns if c.header and (is_label(c) or may_be_code(c)))


def _shared(listing: Listing, table: Table) -> list[KeyPair]:
    """Dates count only where nothing else is shared: an item's launch date is no key."""
    candidates = _candidates(listing, table)
    for by_periods in (False, True):
        pairs = alike_labels(*candidates, by_periods=by_periods)
        if pairs := [pair for pair in pairs if count_shared_labels(*pair)]:
            return pairs
    return []


def _fewest(pairs: list[KeyPair]) -> list[Column]:
    """First goes what finds the fewest rows; then row numbers, descriptions, and only then codes.

    Two rows for one code stay a repeated key.
    """

    def worth(pair: KeyPair) -> tuple[int, ...]:
        column, found = pair[1], partnered([pair[::-1]]) if len(pairs) > 1 else 0
        is_code = meaning(column) is Meaning.IDENTIFIER
        return holds_periods(column), found, not counts_rows(pair[0]), is_code, -column.number

    kept = [theirs for _, theirs in pairs]
    for _, column in sorted(pairs, key=worth):
        others = [each for each in kept if each is not column]
        if others and groups_in(others) >= _NEARLY_ALL * groups_in(kept):
            kept = others
    return kept
