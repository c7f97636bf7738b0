"""Finds the columns that a question names."""

from __future__ import annotations

from snugjson._pure.rules import naming as rules
from snugjson._pure.table import Table
from snugjson._pure.table.columns import Column
from snugjson._pure.table.profile import Content


def named_columns(table: Table) -> list[Column]:
    """Best first. A word that has named one column names no other."""
    named: list[Column] = []
    covered = table.sample.list_terms
    candidates = [it for it in table.columns if it.profile.terms | it.profile.terms_above]
    candidates.sort(key=lambda it: it.field.number)
    while candidates and len(named) < rules.MOST_COUNT:
        best = max(candidates, key=lambda it: naming(table, it, covered))
        if naming(table, best, covered) <= 0:
            break
        covered |= best.profile.terms | best.profile.terms_above
        named.append(best)
    return named


def naming(table: Table, column: Column, covered: int) -> int:
    """How well the query's terms name a column, less those in `covered`."""
    name, profile, query = column.name, column.profile, table.query
    own = profile.terms & ~covered
    above = profile.terms_above & ~covered & ~profile.terms
    stands_for_owner = name.label > 0 or name.id > 0
    if not (own or (above and stands_for_owner)) or profile.filled * 4 < table.sample.records:
        return 0
    implied = query.implied | query.weak
    unmatched = max(name.words - profile.terms.bit_count(), 0) if own else 0
    is_link = column.content in (Content.URL, Content.USELESS) and (unmatched > 0 or not own)
    has_parts = column.content is Content.CONTAINER and bool(column.field.children)
    return (
        rules.KEY_BONUS * own.bit_count()
        + rules.OWNER_BONUS * above.bit_count()
        - rules.IMPLIED_KEY_PENALTY * (own & implied).bit_count()
        - rules.IMPLIED_OWNER_PENALTY * (above & implied).bit_count()
        + rules.PLURAL_BONUS * ((own | above) & query.plural).bit_count()
        - rules.INDIRECT_PENALTY * (is_link or has_parts)
        + name.label // rules.LABEL_DIVISOR
        - rules.EXTRA_WORD_PENALTY * unmatched
        - rules.DEPTH_PENALTY * profile.depth
        + rules.VARIETY_BONUS * profile.distinct // profile.present
        - rules.GAP_PENALTY * (profile.present - profile.filled) // profile.present
        - rules.CONSTANT_PENALTY * column.looks_constant
        - rules.SEVERAL_PENALTY * (not column.is_single) * (1 + bool(above or unmatched))
        - rules.LEAST
    )
