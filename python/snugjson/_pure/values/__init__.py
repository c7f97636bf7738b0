"""What a value is, and its key: the one meaning of "greater", for headers, questions and `expand`.

A column gets one `Type` from all its values. The type gives each value an exact key, and reads what
a value is compared with. A value is a cell's canonical JSON, and is empty where an item has none.
"""

from snugjson._pure.values.cell import category, is_placeholder
from snugjson._pure.values.column import ABSENT, UNREAD, Gap, Key, Kind, Type
from snugjson._pure.values.condition import Test, Within, contains, one_of
from snugjson._pure.values.decide import Typing
from snugjson._pure.values.exact import Number, decimal
from snugjson._pure.values.span import Span
from snugjson._pure.values.summary import Summary
from snugjson._pure.values.totals import total_rows

__all__ = [
    "ABSENT",
    "UNREAD",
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
    "is_placeholder",
    "one_of",
    "total_rows",
]
