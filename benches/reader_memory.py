"""The peak memory and the CPU time of a call, for the inputs that are hardest on each reader.

python benches/reader_memory.py [SIZE...]

Each input gets a process of its own, under a cap on memory and time. It needs Linux.
"""

import itertools
import resource
import string
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from report import print_setting, print_table
from snugjson import Compactor
from snugjson._formats import LARGEST_INPUT

_SIZES = (200_000, 2_000_000, LARGEST_INPUT)
_MOST_MEMORY = 4 << 30
_MOST_SECONDS = 120
_PAGE = "<!doctype html><html><body>"
_RECORDS = "a:\n  x: 1\n  y: 2\nb:\n  x: 1\n  y: 2\n"
_QUESTIONS = ",".join(f"How content were you with part {it}" for it in string.ascii_lowercase)
_SURVEY = f"{_QUESTIONS}\n" + f"7{',' * 25}\n" * 900
# For each input: how it starts, a part that repeats with a new name for each @, and how it ends.
_INPUTS = {
    "CSV, tiny cells": ("id,n\n", "10,20\n", ""),
    "CSV, one wide letter": ("the_id,📦 count\n", "1,2\n", ""),
    "CSV, long names": (f"{_QUESTIONS}\n", f"7{',' * 25}\n", ""),
    "CSV, distinct cells": ("id,name,code\n", "1,@,@\n", ""),
    "CSV, many tables": ("", "id,@\n1,2\n3,4\n5,6\n\n", ""),
    "CSV, 4,000 columns": (",".join(f"c{n}x" for n in range(4000)), "\n" + "10," * 3999 + "1", ""),
    "CSV, broken quotes": ("id,n\n" + "1,2\n" * 20, 'x","y\n', '"z'),
    "Aligned, tiny cells": ("ID  N\n", "10  2\n", ""),
    "Aligned, many tables": ("", "ID  N\n10  2\n\n", ""),
    "Markdown, tiny cells": ("|a|b|\n|-|-|\n", "|10|20|\n", ""),
    "Box, tiny cells": ("+-+-+\n|a|b|\n+-+-+\n", "|1|2|\n", ""),
    "YAML, tiny items": (f"{_RECORDS}c:\n", "- 10\n", ""),
    "YAML, distinct keys": (_RECORDS, "@: 1\n", "z: 📦\n"),
    "YAML, anchors": (f"{_RECORDS}c:\n", "- &@ []\n", ""),
    "YAML, aliases": (f"{_RECORDS}c: &c {'word ' * 7}\nd:\n", "- *c\n", ""),
    "XML, tiny elements": ("<r>", "<a>10</a><a/>", "<a>📦</a></r>"),
    "XML, distinct tags": ("<r>", "<a@/>", "</r>"),
    "XML, attributes of one tag": ("<r>" + "<a/>" * 9 + "<b", ' a@=""', "/></r>"),
    "HTML, tiny paragraphs": (_PAGE, "<p>ab", "📦"),
    "HTML, tiny cells": (f"{_PAGE}<table>", "<tr>" + "<td>10" * 900, ""),
    "HTML, spans": (f"{_PAGE}<table>", "<tr><td colspan=9 rowspan=9>ab<td>", ""),
    "HTML, hidden lines": (f"{_PAGE}📦<s><pre hidden>", "a\n", ""),
    "HTML, deep nesting": (_PAGE + "<blockquote>" * 500, "<p>some words", ""),
    "HTML, attributes of one tag": (f"{_PAGE}<p", " @", ">text"),
    "HTML, styles": (f"{_PAGE}<p>text<style>", ".@,", "p{display:none}</style>"),
    "HTML, many pages": ("", "<html><p>ab</html>", ""),
    "Repr, tiny values": ("['📦',", "10,", "1]"),
    "Repr, tiny calls": ("[", "A(a=1),", "'📦']"),
    "Repr, tables in strings": ("[", f"{_SURVEY!r},", "1]"),
    "Escaped JSON": ('[\\"a\\",', '\\"ab\\",', "1]"),
    "CSV in a JSON string": ('{"out":"the_id,the_count\\n', "1,2\\n", '"}'),
}


def _names() -> Iterator[str]:
    for length in itertools.count(3):
        yield from map("".join, itertools.product(string.ascii_lowercase, repeat=length))


def _text(name: str, size: int) -> str:
    start, part, end = _INPUTS[name]
    names, pieces = _names(), part.split("@")
    text = bytearray(start.encode())
    last = size - len(end.encode()) - len(part) - 20
    while len(text) < last:
        text += (pieces[0] + "".join(next(names) + piece for piece in pieces[1:])).encode()
    return text.decode() + end


def _memory(field: str) -> int:
    return int(Path("/proc/self/status").read_text().split(f"{field}:")[1].split()[0]) * 1024


def _measure(name: str, size: int) -> str:
    resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY, _MOST_MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (_MOST_SECONDS, _MOST_SECONDS))

    # A small input first, so that imports are not counted.
    Compactor(1000).compact(_text(name, 20_000))
    text = _text(name, size)
    Path("/proc/self/clear_refs").write_text("5")
    before, start = _memory("VmRSS"), time.process_time()
    result = Compactor(1000).compact(text)
    seconds, times = time.process_time() - start, (_memory("VmHWM") - before) / size
    is_read = result.format not in ("text", "json") or "shown as" in result.text
    return f"{times:.0f}x, {seconds:.2f} s{'' if is_read else ', by lines'}"


def main() -> None:
    if sys.argv[1:2] == ["--one"]:
        print(_measure(sys.argv[2], int(sys.argv[3])))
        return
    sizes = list(map(int, sys.argv[1:])) or _SIZES
    print_setting("snugjson", "lxml", "pyyaml")

    def cell(name: str, size: int) -> str:
        command = [sys.executable, __file__, "--one", name, str(size)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        return done.stdout.strip() or f"failed with status {done.returncode}"

    rows = ([name, *(cell(name, size) for size in sizes)] for name in _INPUTS)
    print_table(("Input", *(f"{size // 1000:,} KB" for size in sizes)), rows)


if __name__ == "__main__":
    main()
