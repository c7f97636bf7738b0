"""Made-up output of tools that print text: CI jobs, test runs, `gh` and a browser's snapshot."""

import random

from .generators import digest, prose


def name(number):
    """A word that no other number has."""
    return "".join("bcdfghjklm"[int(digit)] + "o" for digit in f"{number:04}")


def chatter(seed, count):
    """Lines that all differ, and say nothing of a failure."""
    rng = random.Random(seed)
    return [f"{name(rng.randrange(10_000))} {prose(rng, 5)}" for _ in range(count)]


def stamped(lines, prefix=""):
    clock = (f"2031-05-06T07:{at // 60 % 60:02}:{at % 60:02}.{at:07}Z" for at in range(len(lines)))
    return [f"{prefix}{time} {line}" for time, line in zip(clock, lines, strict=True)]


def actions_job(output):
    """A job of GitHub Actions whose third step prints `output` and fails."""
    lines = [*chatter(1, 40), "##[group]Run ./fetch-tools", "##[endgroup]"]
    lines += [f"Downloading {name(at)} {at}.0" for at in range(200)]
    lines += ["error: the cache is cold, going on without it", *chatter(2, 200)]
    lines += ["##[group]Run make check", "##[endgroup]", *output]
    lines += ["##[error]Process completed with exit code 2.", "##[group]Run ./tidy-up"]
    return stamped([*lines, *chatter(3, 300)])


def travis_job(output):
    def command(text):
        return f"fold:start:{digest(random.Random(text), 8)}\r\x1b[0K$ {text}"

    bar = "\r".join(f"Receiving objects: {at}% ({at * 9}/900)" for at in range(101))
    lines = ["\x1b[33;1mWorker\x1b[0m", *chatter(1, 200), command("git clone shop"), bar]
    lines += [command("make check"), *output]
    lines += ['\x1b[31;1mThe command "make check" exited with 2.\x1b[0m', command("./tidy-up")]
    return [f"{line}\r" for line in (*lines, *chatter(3, 300), "Done. Your build exited with 1.")]


def shell_run(output):
    return [*output, "[Command finished with exit code 1]"]


# For each tool, a line that needs no look and the block that tells why it failed.
FAILURES = {
    "pytest": (
        "tests/test_{0}.py::test_{0} PASSED",
        """________________ test_total ________________
    def test_total():
>       assert total(cart) == 41
E       assert 40 == 41
tests/test_cart.py:17: AssertionError""",
    ),
    "jest": (
        "  ✓ renders {0} (3 ms)",
        """  ● cart › adds the tax
    Expected: 41
    Received: 40
      at Object.<anonymous> (src/cart.test.js:17:22)""",
    ),
    "go": (
        "ok  \texample.test/shop/{0}\t0.02s",
        """--- FAIL: TestTotal (0.00s)
    cart_test.go:17: got 40, want 41""",
    ),
    "cargo": (
        "   Compiling {0} v1.0.2",
        """error[E0308]: mismatched types
  --> src/cart.rs:17:5
   |
17 |     total
   |     ^^^^^ this is a float""",
    ),
    "sbt": (
        "[info] - keeps {0} in order",
        """[info] - adds the tax *** FAILED ***
[info]   40 was less than 41 (CartSpec.scala:17)
[info]   at shop.CartSpec.run(CartSpec.scala:17)""",
    ),
    "python": (
        "step {0} took 2s",
        """Traceback (most recent call last):
  File "/app/cart.py", line 17, in total
    return rates[region]
KeyError: 'north'""",
    ),
}


def failing_output(tool):
    """A run with one failure in its middle, and the lines of that."""
    routine, block = FAILURES[tool]
    lines = [routine.format(name(at)) for at in range(600)]
    return [*lines[:350], *block.split("\n"), *lines[350:]], block.split("\n")


def issue_list(seed, count=40):
    """As `gh issue list` prints into a pipe."""
    rng = random.Random(seed)
    openings = ["", "", "Bug: ", "[Feature]: ", "TypeError: ", "Docs: ", "Open ", "Build fails on "]
    return [
        f"{9000 - at * 7}\tOPEN\t{rng.choice(openings)}{prose(rng, 7)}\t"
        f"{rng.choice(['bug', 'enhancement', ''])}\t2031-05-{28 - at % 28:02}T10:11:{at % 60:02}Z"
        for at in range(count)
    ]


def run_list(seed, count=40):
    rng = random.Random(seed)
    return [
        f"completed\t{rng.choice(['success'] * 5 + ['failure', 'skipped'])}\tfix: {prose(rng, 5)}\t"
        f"CI\tmain\tpush\t{7_700_000 - at * 31}\t{rng.randrange(60)}s\t"
        f"2031-05-06T10:{at % 60:02}:00Z"
        for at in range(count)
    ]


def issue_view(seed, comments=8):
    """As `gh issue view --comments` prints, with a log pasted in."""
    rng = random.Random(seed)
    lines = [f"title:\t{prose(rng, 7)}", "state:\tOPEN", f"author:\t{name(seed)}", "--"]
    for title in ("Summary", "Steps", "Expected", "Logs", "Versions"):
        lines += [f"### {title}", "", prose(rng, 45) + ".", ""]
        if title == "Logs":
            lines += ["```", *FAILURES["python"][1].split("\n"), "exited with code 1", "```", ""]
    for at in range(comments):
        lines += [f"author:\t{name(at)}", "edited:\tfalse", "--", prose(rng, 40) + ".", "--"]
    return lines


def run_view(seed, jobs=150):
    lines = [f"X main CI · {7_700_000 + seed}", "Triggered via push", "", "JOBS"]
    lines += [f"✓ {name(at)} in {at + 3}s (ID {88_000_000 + at})" for at in range(jobs)]
    lines += ["", "ANNOTATIONS", "X Process completed with exit code 1.", "lint: .github#12", ""]
    return [*lines, "To see what failed, try: gh run view --log-failed", "View this run on GitHub"]


def snapshot(seed, cards=60):
    """A page as Playwright's MCP server gives it."""
    rng, refs = random.Random(seed), iter(range(1, 10_000))

    def node(depth, what, rest=":"):
        return f"{'  ' * depth}- {what} [ref=e{next(refs)}]{rest}"

    lines = [
        "### Page state",
        "- Page URL: https://example.test/shop",
        "- Page Snapshot:",
        "```yaml",
    ]
    lines += [node(0, "generic"), node(1, "banner"), node(2, 'searchbox "Search"', "")]
    for at in range(6):
        lines += [node(2, f'link "{name(at)}"'), f"      - /url: /{name(at)}"]
    lines += [node(1, "main"), node(2, "generic"), node(3, "list")]
    for at in range(100, 100 + cards):
        lines += [node(4, "listitem"), node(5, "generic"), node(6, f'heading "{name(at)}"', "")]
        lines += [node(6, "paragraph", f": {prose(rng, 8)}"), node(6, 'button "Add to cart"', "")]
    return [*lines, node(1, "contentinfo"), node(2, 'link "Imprint"', ""), "```"]


# Bits of all that the line path looks for.
_PIECES = [
    *"""error,Error,ERROR,errors,FAIL,FAILED,failed,Failure,panicked,KeyError,OSError,Warning,
warning,WARN,ok,OK,PASSED,pass,passed,tests,not,no,INFO,info,exit,exited,with,code,Compiling,
Downloaded,commit,build,null,false,password,Bearer,--token,zeppelin,错误,0,1,404,12ms,0.5,a1b2c3d,
src/a.rs,a.go:12:,./dir:,✓,✖,é,…,[,],(,),:,::,..,.,-,_,/,=,>,$ ,## ,[# ,#7 ,=== ,--- ,___ ,```,@@ ,
diff --git ,E   ,3) ,##[group]Run ,##[error],[info] ,│   ├── ,|-- ,exited with 1,exit code: 0,\t,  ,
\r,\r\x1b[K,\x1b[31m,^[[0m,\x1b,",[9 lines omitted],07:08:09 ,2031-05-06T07:08:09.12Z ,
a\tb\t2031-05-06T07:08:09.12Z ,-----BEGIN PRIVATE KEY-----,-----END PRIVATE KEY-----,
Complete job name: """.replace("\n", "").split(","),
    "x" * 61,
    "word " * 50,
]


def jumble(seed):
    """Lines of random pieces, of which some come many times over."""
    rng = random.Random(seed)
    pieces = rng.sample(_PIECES, rng.choice([12, 40, len(_PIECES)]))
    lines = []
    while len(lines) < 120:
        parts = [
            rng.choice(pieces) + rng.choice(["", " "]) for _ in range(rng.choice([0, 2, 4, 9]))
        ]
        lines += ["".join(parts)] * rng.choice([1] * 9 + [14])
    return stamped(lines) if rng.random() < 0.2 else lines
