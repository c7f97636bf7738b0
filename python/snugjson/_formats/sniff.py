"""Tells from an input's first lines which readers are worth trying."""

import re

# How many characters of an input are looked at.
HEAD = 4096
# How many lines may stand above a table's header, blank ones and comments aside.
TITLE_LINES = 12

# Two lines with the time of day near their start. Most logs are done with here.
_LOG = re.compile(r"(?:[^\n:\t,;|<{'\"]{1,40}+(?<=\d):\d\d:\d\d.*+\n){2}")
_PROLOG = r"(?:<\?xml[^>]*+>\s*+)?(?:<!--(?s:.*?)-->\s*+)*+"
# A quote of Python's own, a tuple, or a class. JSON opens with none of them.
_REPR = r"""
    (?:[\[{]\s*+)++ (?: [bu]?' | \( | <\w | [\w.]++\( | (?:-?\d++|None|True|False),[ ][^\n"]*?['(] )
  | \{-?\d++:[ ] | \((?:[\[{(']|\d++,[ ]) | b?'[\[{]
  | (?:[A-Z]\w*+|defaultdict|deque|dict_[a-z]++|namespace) \( (?:\w++=|[\[{<])
"""
# In both of these, the group that matches names the reader and starts where the payload does.
# Before an opening this plain, a tool may print an HTTP head or a few lines that are not code.
OPENING = re.compile(
    rf"""
    \s*+
    (?: HTTP/\d.*+\n (?:[\w-]++:.*+\n)*+ \s*+
      | (?: [\w$][^\n<{{'"=]*+ (?:(?<![ ])=\S*+)? \r?\n\s*+ ){{0,5}}? )
    (?: (?P<html> {_PROLOG} (?i:<!doctype\s++html|<html[\s>]) )
      | (?P<xml> <\?xml\s )
      | (?:[A-Za-z ]{{1,40}}+:[ ])? (?P<python> {_REPR} ) )
    """,
    re.VERBOSE,
)
_PAGE_PARTS = (
    r"head|body|main|article|section|div|table|[ou]l|h\d|p|meta|title|script|style|link"
    r"|header|nav|form|span|center|br"
)
_BARE_OPENING = re.compile(
    rf"""
    \s*+
    (?: (?P<markup> {_PROLOG} <(?i:{_PAGE_PARTS})[\s>] )
      | (?P<xml> <[A-Za-z_!] )
      | (?P<python> \w++= (?: (?:None|True|False|-?[\d.]++)[ ] | ['\[{{<] | [\w.]++\( ) )
      | (?P<escaped> "?[\[{{] (?:[\[{{\s]|\\++[nrt])*+ \\++" )
      | (?:\$[ ].*+\s++)? (?:\#.*+\s++)*+
        (?P<yaml> ---\s | %YAML
                | (?: -[ ]++[\w"'{{][^\n:]*+ | [\w"'$/][^\s:]*+ (?:[ ][^\s:]++)? ) :
                  (?!\s*+[\[{{][\s{{]*+") (?=\r?\n|[ ]\S) (?:.*+\n)+?[ -] ) )
    """,
    re.VERBOSE,
)
# The first line that could be a table's header, with the row after it, or the rule under a header.
# Timestamps, colons and assignments end the attempt on a line early.
_TABLE = re.compile(
    rf"""
    (?:\#.*+\n(?=\#))*+ (?:.*+\n(?:[\t,; \r]*+\n)*+){{0,{TITLE_LINES + 1}}}?
    (?: (?=[-=+|: \u2500-\u257f])
        (?: (?P<barred> [ |+:├┡╞╠┼]*+ [-=─━═]++ [ :]*+ [|+┼╇╪╬] )
          | (?P<ruled> [ ]*+ (?: \+\+\+-= | [-=─]{{2,}}+ [ ]++ [-=─]{{2}} ) ) )
      | (?! [ ]*+\d++[^\w ] | [^\n\t,;|=:]*+ (?: = | :(?<!Unnamed:) ) )
        (?: (?P<delimited>
              (?: (?:Unnamed:)? [^\n\t,;|={{:]{{1,120}}+ | (?=[\t,;|]\w++[\t,;|]) )
              (?P<separator>[\t,;|]) (?!(?<=\t).*?[ \t][ ][^ \t\r\n])
              (?: (?P=separator)*+ [^\s,;|] .*+ | (?: [ ][^\n,;|.=:]{{1,40}}+ [,;|]? ){{2,}}+ \r? )
              (?: \Z | \n\s*+ (?: (?=.*?(?P=separator)) | " | .*+\Z ) ) )
          | (?P<aligned>
              [ ]*+ [A-Z%\#][^\n:=,a-z]*? [ ][ ][A-Z%] [^\n=,a-z]*+ \n
            | [ ]*+ [A-Za-z%\#][^\s:=,.]*+ (?:[ ][^\s:=,.]++)*+ [ ](?:[ ]++[^\s:=,.]++)++ [ \r]*+
              \n (?:[A-Za-z_]++[ \r]*+\n)? [^\n\d]*+ \d ) ) )
    """,
    re.VERBOSE,
)
# A Markdown page may have any number of lines above its first table.
_MARKDOWN_RULE = re.compile(r"\n\|[ :]*+-++[ :]*+\|")
# Any first line over two that have its separator and a figure, or a name with a line break in it.
_ODD_NAMES = re.compile(
    r"""
    (?= [^\n{]{1,400}? ([\t,;]) ) [^\n{]++ \n
    (?= [^\n\t,; ]*+ \1 [^ ] .*+ \n [^\n\t,; ]*+ \1 [^ ] ) (?= .*? [0-9] )
  | (?: [^\n"]*[\t,;] )? " [^\n"{]++ \n [^"]{1,400}+ " [\t,;\r\n]
    """,
    re.VERBOSE,
)
_ALIGNED, _BARRED, _DELIMITED = "tables.aligned", "tables.barred", "tables.delimited"
_READERS = {
    "markup": ["html", "xml"],
    "ruled": [_ALIGNED],
    "barred": [_BARRED],
    "aligned": [_ALIGNED, _BARRED],
    "delimited": [_BARRED, _DELIMITED, _ALIGNED],
}


def suspects(head: str) -> list[str]:
    """The modules of the readers to try, in order."""
    if _LOG.match(head):
        return []
    matches = OPENING.match(head), _BARE_OPENING.match(head), _TABLE.match(head)
    kinds = [match.lastgroup or "" for match in matches if match]
    if not kinds and _ODD_NAMES.match(head):
        return [_DELIMITED]
    if "|" in head and _MARKDOWN_RULE.search(head):
        kinds.append("barred")
    if not kinds or kinds[0] == "html":
        return kinds[:1]
    return list(dict.fromkeys(name for kind in kinds for name in _READERS.get(kind, [kind])))


def payload_start(text: str) -> int:
    """Where markup or a repr starts, after what the tool printed before it."""
    opening = OPENING.match(text, 0, HEAD)
    return opening.start(opening.lastgroup or 0) if opening else len(text) - len(text.lstrip())
