"""Runs the manual. A page's Python blocks share one namespace, and a `text` block straight after
one is what it prints. `python -m tests.test_docs` writes those `text` blocks anew."""

import io
import os
import re
import shlex
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

import pytest

import snugjson

from .gateways.servers import OFFLINE

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```python\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.M | re.S)
WITH_EXAMPLES = [page for page in PAGES if EXAMPLE.search(page.read_text("utf-8"))]


def with_fresh_output(page):
    """The page's text, with what each example prints today."""
    namespace = {"__name__": "example"}

    def run(example):
        with redirect_stdout(io.StringIO()) as output:
            exec(compile(example[1], str(page), "exec"), namespace)
        printed = output.getvalue()
        return f"```python\n{example[1]}```\n" + (printed and f"\n```text\n{printed}```\n")

    return EXAMPLE.sub(run, page.read_text("utf-8"))


def run_from_readme(opening, folder):
    """Runs the README's command whose arguments open so, and returns its output."""
    arguments = re.search(rf"\.venv/bin/snugjson ({opening}.*)", PAGES[0].read_text("utf-8"))[1]
    words = [str(ROOT / it) if it.startswith("docs/") else it for it in shlex.split(arguments)]
    command = [sys.executable, "-m", "snugjson", *words]
    return subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout.decode()


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_examples_run_and_print_what_the_page_says(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    for name, value in OFFLINE.items():
        monkeypatch.setenv(name, value)
    assert with_fresh_output(page) == page.read_text("utf-8"), "run: python -m tests.test_docs"


def test_the_first_command_of_the_readme_keeps_the_answer(tmp_path):
    assert "each is rounded before the sum" in run_from_readme("docs/", tmp_path)


@pytest.mark.one_backend
def test_the_report_of_the_readme_ends_in_a_policy_that_can_be_saved(tmp_path):
    bill, _, suggested = run_from_readme("report", tmp_path).partition("# Suggested policy")
    assert "off this bill" in bill
    (tmp_path / "policy.toml").write_text(suggested, "utf-8")
    assert snugjson.Policy.from_toml(tmp_path / "policy.toml") != snugjson.Policy()


@pytest.mark.one_backend
def test_the_manual_has_every_public_name():
    manual = "".join(page.read_text("utf-8") for page in PAGES if page.parent.name == "docs")
    assert [name for name in snugjson.__all__ if not re.search(rf"`{name}\b", manual)] == []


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


if __name__ == "__main__":
    os.chdir(ROOT)
    os.environ.update(OFFLINE)
    for page in WITH_EXAMPLES:
        page.write_bytes(with_fresh_output(page).encode())
