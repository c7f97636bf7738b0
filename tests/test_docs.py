"""Runs the manual. A page's Python blocks share one namespace, and a `text` block straight after
one is what it prints."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from .gateways.servers import OFFLINE

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```python\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.M | re.S)
WITH_EXAMPLES = [page for page in PAGES if EXAMPLE.search(page.read_text("utf-8"))]


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_examples_run_and_print_what_the_page_says(page, capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    for name, value in OFFLINE.items():
        monkeypatch.setenv(name, value)
    namespace = {"__name__": "example"}
    for example in EXAMPLE.finditer(page.read_text("utf-8")):
        exec(compile(example[1], str(page), "exec"), namespace)
        printed = capsys.readouterr().out
        assert printed == (example[2] or "")


def test_the_first_command_of_the_readme_keeps_the_answer():
    arguments = re.search(r"\.venv/bin/snugjson (.*)", PAGES[0].read_text("utf-8"))[1]
    command = [sys.executable, "-m", "snugjson", *shlex.split(arguments)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, check=True)
    assert b"each is rounded before the sum" in done.stdout


@pytest.mark.one_backend
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            slugs = [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
            assert anchor in slugs, f"{file}#{anchor}"
