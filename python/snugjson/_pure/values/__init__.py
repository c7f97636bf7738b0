"""What a value is, and its key: the one meaning of "greater", for headers, questions and `expand`.

A column gets one `Type` from all its values. The type gives each value an exact key, and reads what
a value is compared with. A value is a cell's canonical JSON, and is empty where an item has none.
"""

from snugjson._pure.values.cell import category
from snugjson._pure.values.column import ABSENT, UNREAD, Gap, Key, Kind, Type
from snugjson._pure.values.condition import Absent, Condition, Test, Within, contains, one_of
from snugjson._pure.values.decide import Typing
from snugjson._pure.values.exact import Number, decimal
from snugjson._pure.values.span import Span
from snugjson._pure.values.summary import End, Summary
from snugjson._pure.values.time import month_of
from snugjson._pure.values.totals import total_rows
from snugjson._pure.values.units import is_unit

__all__ = [
    "ABSENT",
    "UNREAD",
    "Absent",
    "Condition",
    "End",
    "Gap",
    "Key",
    "Kind",
    "Number",
    "Span",
    "Summary",
    "Test",
    "Type",
    "Typing",
    "Within",
    "category",
    "contains",
    "decimal",
    "is_unit",
    "month_of",
    "one_of",
    "total_rows",
]
