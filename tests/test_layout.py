"""Imports run one way, and both backends have the rules of rules.toml."""

import ast
import re
import runpy
from pathlib import Path

import pytest

pytestmark = pytest.mark.one_backend

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "python" / "snugjson"
# A part may import only the parts that come after it.
ENGINE = """
    python batch compact expand fit lines write render ask table job options locate rank paths
    values strings measure scan error rules
""".split()  # noqa: SIM905
LAYER = """
    cli integrations _report _request _batch _trimmer _results _wire _policy _compactor _limits
    _notice _expand _api _question _formats _backend _native _pure _records _decoding _fork
""".split()  # noqa: SIM905
TOOL = runpy.run_path(str(ROOT / "tools" / "generate_rules.py"))


def part_of(path, folder):
    return path.relative_to(folder).parts[0].partition(".")[0]


def rust_imports(path):
    return re.findall(r"\bcrate::([a-z_]+)::", path.read_text("utf-8"))


def python_imports(path, package):
    """The parts of `package` that a file imports, in any spelling and at any depth."""
    here = ["snugjson", *path.relative_to(PACKAGE).parts[:-1]]
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level = getattr(node, "level", 0)
            above = here[: len(here) - level + 1] if level else []
            for name in node.names:
                whole = ".".join(filter(None, [*above, getattr(node, "module", ""), name.name]))
                if whole.startswith(package + "."):
                    yield whole.removeprefix(package + ".").partition(".")[0]


@pytest.mark.parametrize(
    ("folder", "pattern", "order", "imports"),
    [
        (ROOT / "src", "*.rs", ENGINE, rust_imports),
        (PACKAGE / "_pure", "*.py", ENGINE, lambda path: python_imports(path, "snugjson._pure")),
        (PACKAGE, "*.py", LAYER, lambda path: python_imports(path, "snugjson")),
    ],
    ids=["rust", "fallback", "python"],
)
def test_imports_run_one_way(folder, pattern, order, imports):
    pairs = {
        (part, imported)
        for path in folder.rglob(pattern)
        if (part := part_of(path, folder)) not in ("lib", "build", "__init__", "__main__")
        for imported in imports(path)
    }
    assert len(pairs) > len(order)
    assert {pair for pair in pairs if order.index(pair[0]) > order.index(pair[1])} == set()


def test_the_generated_rules_are_current():
    for path, source in TOOL["sources"](TOOL["load"]()).items():
        assert path.read_text("utf-8") == source, "run: python tools/generate_rules.py"


@pytest.mark.parametrize(("folder", "pattern"), [("src", "*.rs"), (PACKAGE / "_pure", "*.py")])
def test_each_backend_reads_every_rule(folder, pattern):
    sources = [path.read_text("utf-8") for path in (ROOT / folder).rglob(pattern)]
    unread = []
    for table, rules in TOOL["load"]().items():
        users = "".join(
            text for text in sources if re.search(rf"rules(::| import ).*{table}", text)
        )
        read = {name.lower() for name in re.findall(r"(?:::|\.)(?:in_)?(\w+)", users)}
        unread += [f"{table}.{name}" for name in rules if name not in read]
    assert unread == []
