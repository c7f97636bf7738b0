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
        ("a<script>f('<p>')</script><style>p{}</style><!-- c -->b", "ab"),
        ("<svg><defs><text>d</text></defs><text>a</text><text>b</text></svg>", "a b"),
        ("<ol start=3><li>a<li value=7>b<li>c</ol>", "3. a\n7. b\n8. c"),
        ("H<sub>2</sub>O <math alttext='x^2'><mi>x</mi><mn>2</mn></math>", "H_2O x^2"),
        (
            "<table><tr><td>SSO<td><svg aria-label=Yes><path d=M0 /></svg><td><i title=No></i>"
            "<td><img title=Soon><td aria-label=Never><td><i class='fa fa-check'></i></table>",
            "| SSO | Yes | No | Soon | Never | [icon: check] |",
        ),
        ("<span role=img aria-label='3 of 5'>★★★★★</span>", "★★★★★ 3 of 5"),
        ("<span role=img aria-label=Yes>done</span>", "done (Yes)"),
        ("<svg role=img aria-label=Yes><title>Yes</title></svg>", "Yes"),
        ("<a href=/n aria-label=Next><svg></svg></a> <b title=tip>a</b>", "[Next](/n) a"),
        ("<h2>A<a href=#a title=Permalink>¶</a></h2><ul aria-label=Hits></ul>", "## A"),
        ("<i hidden title=Yes></i>", "[hidden: Yes]"),
        ("$19<span style='vertical-align:super'>99</span>", "$19^99"),
        ("<style>.n{vertical-align:sub}</style>H<b class=n>2</b>O", "H_2O"),
        ("$19<span style='vertical-align:top'>99</span>", "$19 99"),
        ("2<sup style='vertical-align:super'>n+1</sup> 10<sup>-3</sup>", "2^(n+1) 10^-3"),
        ("<div style='display:flex'><b>12</b><b>3<i>4</i></b>56</div>", "12 34 56"),
        ("<style>.g{display:inline-grid}</style><b class=g><i>1</i><i>2</i></b>", "1 2"),
        ("<b style='display:table-cell'>1</b>2<b style='float:right'>3</b>", "1 2 3"),
        ("<pre><b style='display:flex'><i>f</i><i>()</i></b></pre>", "f()"),
        ("<pre><b>a:</b><br>  b<br><br>c</pre>", "a:\n  b\n\nc"),
        ("<pre><div>a:</div><div>\tb</div></pre>", "a:\n\tb"),
        ("<p style='white-space: pre'>a\n b", "a\n b"),
        (
            "<table><tr><td rowspan=2>a<td colspan=2>b<tr><td>c<td>d</table>",
            "| a | b | b |\n| a | c | d |",
        ),
        (
            "<table><tr><td>a<td>b<td rowspan=0>c<tr><td>d<tbody><tr><td>e</table>",
            "| a | b | c |\n| d |  | c |\n| e |",
        ),
        ("<table><tr><td colspan=2>Top<tr><td><div>a<td>b</table>", "| Top |\n| a | b |"),
        ("<table><tr><td>a<td hidden>b<td>c</table>", "| a | c |\n[hidden: b]"),
        ("<table><tr><td>a<td>b<tr><td>c<td colspan=99>d</table>", "| a | b |\n| c | d |"),
        ("<ul hidden><li>a<li>b</ul>c", "- [hidden: a]\n- [hidden: b]\nc"),
        ("<p hidden>a<section>b</section>", "[hidden: a]\nb"),
        ("<i style='DISPLAY : none !important'>a</i> b", "[hidden: a] b"),
        ("<dialog>a</dialog><dialog open>b</dialog>", "[hidden: a]\nb"),
        ("<style>.was{text-decoration:line-through}</style><b class=was>9</b> 7", "~~9~~ 7"),
        ("<style>.t{display:none}.t.on{display:inline}</style><b class='t on'>a</b>", "a"),
        ("<style>@media print{.t{display:none}}</style><b class=t>a</b>", "a"),
        ("<input type=radio checked>a<input type=checkbox disabled>b", "[x] a [ ] (disabled) b"),
        ("<input value=7><input type=hidden value=k><input type=password value=p>", "[7]"),
        ("<select><option>S<option selected>M</select>", "[S] [M] (selected)"),
        ("<nav><a href='/'>Home</a></nav><p>text", "text\n# Menus\nHome"),
        ("<div class='has-sidebar'><h1>Top</h1></div>", "# Top"),
        ("<article><header>By Ada</header></article>", "By Ada"),
    ],
)
def test_what_a_reader_of_the_page_sees(body, expected):
    assert text_of(body) == expected


@pytest.mark.one_backend
@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<mn>3</mn><mfrac> <mn>1</mn> <mn>2</mn> </mfrac>", "3 1/2"),
        ("<mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mn>2</mn></mfrac>", "(a + b)/2"),
        ("<msup><mn>2</mn><mn>10</mn></msup>", "2^10"),
        ("<msup><mfrac><mn>1</mn><mn>2</mn></mfrac><mi>n</mi></msup>", "(1/2)^n"),
        ("<msubsup><mi>x</mi><mi>i</mi><mn>2</mn></msubsup>", "x_i^2"),
        ("<msqrt><mn>16</mn></msqrt>", "√(16)"),
        ("<mroot><mn>27</mn><mn>3</mn></mroot>", "27^(1/3)"),
        ("<mfrac linethickness=0><mi>n</mi><mi>k</mi></mfrac>", "n atop k"),
        ("<mfenced open=[><mn>0</mn><mn>1</mn></mfenced>", "[0, 1)"),
        (
            "<mmultiscripts><mi>C</mi><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts>",
            "_6^14 C",
        ),
        (
            "<mtable><mtr><mtd>1</mtd><mtd>2</mtd></mtr><mtr><mtd>3</mtd><mtd>4</mtd></mtr></mtable>",
            "[1, 2; 3, 4]",
        ),
        ("<mfrac><mn>1</mn><mn>2</mn><mn>3</mn>4</mfrac>", "1 2 3 4"),
    ],
)
def test_a_formula_keeps_what_its_layout_says(markup, expected):
    assert text_of(f"Take<math>{markup}</math>cups") == f"Take {expected} cups"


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


@pytest.mark.one_backend
def test_joined_pages_and_what_follows_them_are_all_read():
    pages = (f"<html><title>{n}</title><p>text {n}<p hidden>old</html>\nexit {n}\n" for n in (1, 2))
    assert convert("".join(pages) + "<html></html><br><b>Fatal</b>: no cart").text.splitlines() == [
        *["Title: 1", "text 1", "[hidden: old]", "exit 1"],
        *["Title: 2", "text 2", "[hidden: old]", "exit 2"],
        "Fatal: no cart",
    ]


@pytest.mark.one_backend
def test_a_traceback_after_a_page_keeps_its_lines():
    after = 'Traceback:\n  File "<stdin>", line 1, in <module>\nKeyError: 7\n'
    assert convert(f"<html>{'<p>Some words.' * 40}</html>\n{after}").text.endswith(after)


@pytest.mark.one_backend
def test_a_script_that_sets_a_class_makes_no_template():
    assert text_of("<script>e.className='js'; x = '<%'</script><p>text") == "text"


@pytest.mark.parametrize(
    "script", ["<script type='application/ld+json'>{}</script>", "<script>var a = {}; f()</script>"]
)
def test_a_page_with_next_to_no_text_gives_its_data(script):
    data = json.dumps({"items": [{"id": n, "name": f"kettle-{n}"} for n in range(300)]})
    page = f"<html><head>{script.format(data)}</head><body><div>Loading</div>"
    notice, _, body = compact_json(page, 300, "kettle-77").partition("\n")
    assert notice == "… [HTML shown as its text and its embedded data]"
    assert json.loads(body)["text"] == "Loading"
    assert "kettle-77" in body
    assert "kettle" not in convert(page + "<p>Some words of content." * 30).text


@pytest.mark.one_backend
@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<table><tr><td rowspan=2>a<td>b<tr></tr><tr><td>c<td>d</table>", "| a | b |\n| c | d |"),
        (
            "<table><tr><td rowspan=2>a<td>b<tr hidden><td>x<tr><td>c</table>",
            "| a | b |\n[hidden: | a | x |]\n| a | c |",
        ),
        (
            "<table><thead><tr><th>Name<th>Old<th>New<tbody><tr><td>a<td><td><pre>x = 1</pre>"
            "<tr><td>b<td><pre>if y:\n  z</pre><td></table>",
            "| Name | Old | New |\n| a |  | x = 1 |\n| b | (block 1 below) |  |\n"
            "Block 1:\nif y:\n  z",
        ),
        ("<ol><li>a<li hidden>x<li>b</ol>", "1. a\n- [hidden: x]\n2. b"),
        ("<svg><text><tspan x=0>10</tspan><tspan x=0 dy=9>20</tspan></text></svg>", "10 20"),
        ("Disk<progress value=30 max=100></progress>", "Disk [30 of 100]"),
        ("<select><optgroup label=Fruit><option label=Pear></select>", "Fruit: [Pear]"),
    ],
)
def test_cells_numbers_and_values_stand_where_a_browser_draws_them(body, expected):
    assert text_of(body) == expected
