"""HTML as its content."""

import json

import pytest

from snugjson import compact_json
from snugjson._formats import convert


def text_of(body):
    return convert(f"<!doctype html><html><body>{body}</body></html>").text.removesuffix("\n")


@pytest.mark.one_backend
@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "<h2>Plans<a href='#p'>¶</a></h2><p>A <b>seat</b>\n is&nbsp;47",
            "## Plans\nA seat is\xa047",
        ),
        ("<ul><li><p>one<ul><li>two</ul><li>three</ul>", "- one\n  - two\n- three"),
        ("<pre>if a:\n    <i>b</i>()\n</pre>", "if a:\n    b()"),
        ("<table><tr><th>a<th>b<tr><td>1<br>2<td>x|y</table>", "| a | b |\n| 1 2 | x\\|y |"),
        ("<table><tr><td><h1>Top</h1>text<td>more</table>", "# Top\ntext\nmore"),
        ("<a href='/a'>go</a> <a href='javascript:f()'>run</a>", "[go](/a) run"),
        ("<a href='/a'><img alt='logo'></a>", "[logo](/a)"),
        ("<s>90</s> 10<sup>3</sup>", "~~90~~ 10^3"),
        ("a<script>f('<p>')</script><style>p{}</style><!-- c --><svg><text>t</text></svg>b", "ab"),
        ("<nav><a href='/'>Home</a></nav><p>text", "text\n# Menus\nHome"),
        ("<div class='has-sidebar'><h1>Top</h1></div>", "# Top"),
        ("<article><header>By Ada</header></article>", "By Ada"),
    ],
)
def test_what_a_reader_of_the_page_sees(body, expected):
    assert text_of(body) == expected


@pytest.mark.one_backend
def test_a_response_head_and_a_title_come_first():
    page = "<html><head><meta charset='latin-1'><title>Café</title></head><body>" + "<p>text" * 40
    lines = convert(f"HTTP/2 404\r\nserver: x\r\n\r\n{page}").text.splitlines()
    assert lines[:4] == ["HTTP/2 404", "server: x", "Title: Café", "text"]


def test_menus_get_only_what_the_content_leaves():
    links = "".join(f"<li><a href='/{n}'>{chr(97 + n % 26) * 3} guide {n}</a>" for n in range(400))
    facts = [f"Rule {n} says that {chr(97 + n) * 4} comes first." for n in range(20)]
    main = "".join(f"<p>{fact}" for fact in facts)
    page = f"<html><body><nav><ul>{links}</ul></nav><main>{main}</main></body></html>"
    output = compact_json(page, 400, hint="Ask for more.")
    assert output.splitlines()[1:22] == [*facts, "# Menus"]
    assert output.count("Ask for more.") == 1


@pytest.mark.one_backend
def test_a_page_inside_a_string_says_that_its_menus_are_left_out():
    page = "<html><body><nav>Home</nav>" + "<p>Some words of content.</p>" * 99
    lines = json.loads(convert(json.dumps({"page": page})).text)["page"].splitlines()
    assert lines[0] == "… [HTML shown as its text, without its menus]"
    assert lines[1:] == ["Some words of content."] * 99
