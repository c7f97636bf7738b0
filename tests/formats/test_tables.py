"""Tables as particular programs print them."""

import pytest

from snugjson._formats import convert

from .writers import form_of

pytestmark = pytest.mark.one_backend


def test_names_that_are_missing_or_repeated_lose_no_column():
    text = ",size,size,share %s\n" + "".join(f"{n},a{n},b{n},c\n" for n in range(5))
    assert form_of(text, "csv")[1] == {
        "column1": "1",
        "size": "a1",
        "size#2": "b1",
        "share %s": "c",
    }


def test_years_may_name_columns():
    text = "country,2024,2025\n" + "".join(f"land-{n},{n},{n + 7}\n" for n in range(5))
    assert form_of(text, "csv")[2] == {"country": "land-2", "2024": "2", "2025": "9"}


def test_a_row_that_does_not_match_the_header_stays_as_it_is():
    rows = [f"{n},box,{n * 3}" for n in range(30)]
    rows[7] = "7,box, large,21"
    form = form_of("\n".join(["id,kind,weight", *rows, '30,"cut sh']), "csv")
    assert (form["rows"][7], len(form["rows"]), form["text"]) == (rows[7], 30, '30,"cut sh')


def test_rows_that_leave_out_their_last_cells():
    rows = [f"{n},box,{n * 3}" + ",red" * (n % 2) for n in range(12)]
    form = form_of("\n".join(["id,kind,weight,colour", *rows]), "csv")
    assert [item["colour"] for item in form] == ["", "red"] * 6


def test_tabs_with_bare_quotation_marks():
    rows = [f'{n}\t"Save" fails on page {n}\topen' for n in range(20)]
    rows[::2] = [f"{n}\tslow\topen" for n in range(10)]
    rows[0:3] = ["1\tslow\topen"] * 3
    assert form_of("\n".join(["id\ttitle\tstate", *rows]), "csv")[5]["title"] == (
        '"Save" fails on page 5'
    )


def test_names_and_cells_with_spaces_and_empty_cells():
    text = (
        "NAME    RESTARTS     PORTS    NOMINATED NODE   LAST SEEN\n"
        "api-1   0            80/TCP   <none>           2m\n"
        "api-2   4 (2d ago)            <none>           5m\n"
        "api-3   0            81/TCP   <none>           about an hour\n"
        "error: the server closed the connection\n"
    )
    form = form_of(text.replace("api-3", "api-3   0            81/TCP   <none>\napi-4"), "table")
    assert form["rows"][1] == {
        "NAME": "api-2",
        "RESTARTS": "4 (2d ago)",
        "PORTS": "",
        "NOMINATED NODE": "<none>",
        "LAST SEEN": "5m",
    }
    assert form["rows"][3]["LAST SEEN"] == "about an hour"
    assert form["text"] == "error: the server closed the connection"


def test_wide_values_that_push_columns_aside():
    text = (
        "USER   PID %CPU    VSZ   RSS TTY   COMMAND\n"
        "root     1  0.0  75792  2243 ?     init --quiet\n"
        "app    210 12.5 9975792 812436 pts/0 serve --port 80\n"
        "app    211  0.1   5792   436 ?     sleep 5\n"
    )
    assert list(form_of(text, "table")[1].items())[3:] == [
        ("VSZ", "9975792"),
        ("RSS", "812436"),
        ("TTY", "pts/0"),
        ("COMMAND", "serve --port 80"),
    ]


def test_letters_that_are_two_columns_wide():
    text = "CITY    CODE   ZONE\nOslo    47     a\n東京    81     b\nLima    51     c\n"
    assert form_of(text, "table")[1] == {"CITY": "東京", "CODE": "81", "ZONE": "b"}


def test_a_package_list_under_its_legend():
    rows = "".join(f"ii  lib{n}    1.{n}.0    a  small library\n" for n in range(9))
    text = f"Desired=Hold\n||/ Name    Version  Description\n+++-=======-========-====\n{rows}"
    assert form_of(text, "table")["rows"][2] == {
        "Status": "ii",
        "Name": "lib2",
        "Version": "1.2.0",
        "Description": "a  small library",
    }


def test_several_tables_keep_their_own_columns():
    pods = "NAME    READY\n" + "".join(f"pod-{n}   1/1\n" for n in range(4))
    services = "NAME    PORT\n" + "".join(f"svc-{n}   8{n}\n" for n in range(4))
    form = form_of(f"{pods}\n{services}", "table")
    assert form["rows"][3] == {"NAME": "pod-3", "READY": "1/1"}
    assert form["rows#2"][3] == {"NAME": "svc-3", "PORT": "83"}


def test_markdown_tables_go_under_their_headings_without_their_anchors():
    rows = "".join(f'| <a name="i{n}"></a> [in\\_{n}](#i{n}) | `a\\|b` |\n' for n in range(9))
    text = f"Read this first.\n\n## Inputs\n\n| Name | Type |\n|--|--|\n{rows}"
    form = form_of(text, "table")
    assert (form["text"], form["Inputs"][4]) == (
        "Read this first.",
        {"Name": "in_4", "Type": "`a|b`"},
    )


def test_cells_that_go_on_in_the_next_line_are_not_taken_for_rows():
    rows = "".join(f"  {n} | first +| x\n    | second | \n" for n in range(9))
    assert convert(f" id | note   | tag\n----+--------+-----\n{rows}").text is None


def test_a_table_whose_names_would_swell_it_is_refused():
    names = ",".join(f"{'n' * 100}_{chr(97 + n % 26) * (n // 26 + 1)}" for n in range(100))
    conversion = convert(names + "\n" + ("1" + "," * 99 + "\n") * 7000)
    assert conversion.reason == "the table is larger than 64 MiB as JSON"


def test_a_box_with_types_under_its_names():
    top = "┌───────┬─────────┐\n│  id   │  name   │\n│ int32 │ varchar │\n├───────┼─────────┤\n"
    form = form_of(top + "│     1 │ a       │\n" * 9, "table")
    assert (form["text"], form["rows"][8]) == ("│ int32 │ varchar │", {"id": "1", "name": "a"})


def test_cells_that_are_padded_before_their_tabs():
    text = "NAME   \tSTATE   \tAGE\n" + "".join(f"web-{n}  \tup      \t{n}\n" for n in range(5))
    assert form_of(text, "csv")[3] == {"NAME": "web-3", "STATE": "up", "AGE": "3"}


def test_any_number_of_comments_above_the_header():
    text = "# a note\n" * 30 + "id,kind\n" + "".join(f"{n},box\n" for n in range(300))
    assert len(form_of(text, "csv")["rows"]) == 300


def test_a_wide_rule_over_short_lines_is_no_table():
    assert convert("ab  " * 200 + "\n" + "--  " * 200 + "\n" + "1\n" * 2000).text is None
