"""Tables as particular programs print them."""

import csv

import pytest

from snugjson._formats import convert

from .writers import Number, delimited, form_of, typed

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


def test_cells_that_go_on_in_the_next_line_of_psql():
    rows = "".join(f"  {n} | first +| x\n    | second | \n" for n in range(9))
    form = form_of(f" id | note   | tag\n----+--------+-----\n{rows}", "table")
    assert form == [{"id": str(n), "note": "first\nsecond", "tag": "x"} for n in range(9)]


def test_a_cell_that_wraps_in_a_box_leaves_its_row_as_text():
    rule, wrapped = "+----+-------+\n", ["| 50 | a big |", "|    | crate |"]
    rows = [f"| {n} | box   |" for n in range(10, 50)]
    rows[9:9] = wrapped
    form = form_of(f"{rule}| id | kind  |\n{rule}" + "\n".join(rows) + f"\n{rule}", "table")
    assert form[8:12] == [{"id": "18", "kind": "box"}, *wrapped, {"id": "19", "kind": "box"}]


def test_a_grid_with_names_and_cells_of_several_lines():
    rule = "+----+-------+\n"
    rows = "".join(
        f"| {n} | a big |\n" + "|    | crate |\n" * (n == 12) + rule for n in range(10, 15)
    )
    form = form_of(f"{rule}|    | Kind  |\n| Id | sent  |\n{rule}{rows}", "table")
    assert form[1:3] == [
        {"Id": "11", "Kind sent": "a big"},
        {"Id": "12", "Kind sent": "a big\ncrate"},
    ]


def test_names_that_would_swell_a_table_stand_once():
    names = [f"{'n' * 100}_{chr(97 + n % 26) * (n // 26 + 1)}" for n in range(100)]
    form = form_of(",".join(names) + "\n" + ("1" + "," * 99 + "\n") * 700, "csv")
    assert form == {"columns": names, "rows": [["1"] + [""] * 99] * 700}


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


def test_names_aligned_right_over_a_short_rule():
    rows = "".join(
        f"-a----{f'{n}/9/2026':>12}  10:08 AM{n**4 if n % 5 else '':>9} f {n}.txt\n"
        for n in range(1, 13)
    )
    header = (
        "Mode           LastWriteTime   Length Name\n----           -------------   ------ ----\n"
    )
    assert form_of(header + rows, "table")[9:11] == [
        {
            "Mode": "-a----",
            "LastWriteTime": "10/9/2026  10:08 AM",
            "Length": "",
            "Name": "f 10.txt",
        },
        {
            "Mode": "-a----",
            "LastWriteTime": "11/9/2026  10:08 AM",
            "Length": "14641",
            "Name": "f 11.txt",
        },
    ]


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        (
            "#   Time  PID  Task",
            "17000{n}00   7{n}  ssh",
            {"Time": "17000300", "PID": "73", "Task": "ssh"},
        ),
        (
            "Disk  Capacity used  Kind",
            "sd{n}       4% 2021{n}7  ssd",
            {"Disk": "sd3", "Capacity": "4%", "used": "202137", "Kind": "ssd"},
        ),
        (
            "Route  Hops  Netif Expire",
            "r{n}        {n}    em0",
            {"Route": "r3", "Hops": "3", "Netif": "em0", "Expire": ""},
        ),
        (
            "IMAGE  CREATED BY     SIZE",
            "i{n}     /bin/sh -c ls  {n}B",
            {"IMAGE": "i3", "CREATED BY": "/bin/sh -c ls", "SIZE": "3B"},
        ),
        (
            "      CPU0  CPU1",
            "irq{n}     {n}     0  timer",
            {"column1": "irq3", "CPU0": "3", "CPU1": "0", "column4": "timer"},
        ),
    ],
    ids=["comment sign", "wide number", "blank last column", "two words", "no names at the ends"],
)
def test_which_words_of_a_header_name_a_column(header, row, expected):
    text = "\n".join([header, *(row.format(n=n) for n in range(9))])
    assert form_of(text, "table")[3] == expected


def test_a_column_with_no_name_between_others_is_declined():
    rows = "".join(f"job-{n}    up    x{n}    {n}d\n" for n in range(20))
    assert convert(f"NAME     STATE       AGE\n{rows}").text is None


@pytest.mark.parametrize(
    "second", ["NAME    PORT  ZONE", "HOST    PORT  ZONE", "HOST    PORT  ZONE\n------  ----  ----"]
)
def test_a_second_table_right_below_has_its_own_names(second):
    pods = "NAME    AGE   STATE\n" + "".join(f"pod-{n}   {n}d    up\n" for n in range(4))
    form = form_of(
        pods + f"{second}\n" + "".join(f"svc-{n}   8{n}    eu\n" for n in range(4)), "table"
    )
    assert len(form["rows"]) == 4
    assert form["rows#2"][3] == {second[:4]: "svc-3", "PORT": "83", "ZONE": "eu"}


def test_rows_below_other_names_in_small_letters_are_not_put_under_the_first():
    first = "name    size  used\n" + "".join(f"d{n:<5}  {n:<4}  5\n" for n in range(40))
    form = form_of(first + "host    port  load\nh1      80    7\nh2      81    8\n", "table")
    assert (len(form["rows"]), form["text"].split()[:4]) == (40, ["host", "port", "load", "h1"])


def test_a_header_that_comes_again_starts_no_table():
    page = "PID  TASK   LOAD\n" + "".join(f"{n:3}  job-{n}   0.5\n" for n in range(4))
    assert len(form_of(page * 3, "table")) == 12


ROWS = "".join(f"{n},box,{n * 3},{n % 2}\n" for n in range(10, 30))


@pytest.mark.parametrize("place", [0, 3])
@pytest.mark.parametrize(
    "name", ["2026", 'Is it "new"?', "Paid = yes", "Weight\n(kg)", "a:b", "[x", "Why? " * 40 + "!"]
)
def test_one_odd_name(name, place):
    names = ["id", "kind", "amount", "paid"]
    names[place] = name
    items = [dict(zip(names, row.split(","), strict=True)) for row in ROWS.split()]
    assert form_of(delimited(items), "csv") == items


@pytest.mark.parametrize(
    "above",
    [
        "Stock,,,\n,,,\n",
        "Report,March,,\n",
        "Account,Main\nYear,2026\nCount,20\n\n",
        "Stock\n" + ",,,\n" * 20,
        "Details,,,Values\n",
    ],
)
def test_rows_above_the_header_are_text(above):
    form = form_of(f"{above}id,kind,amount,paid\n{ROWS}", "csv")
    assert form["text"].replace("\n", ",") == above.strip(",\n").replace("\n", ",")
    assert (len(form["rows"]), list(form["rows"][0])) == (20, ["id", "kind", "amount", "paid"])


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (
            "shop,north,,south,\n,sold,left,sold,left",
            ["shop", "north sold", "north left", "south sold", "south left"],
        ),
        (
            "shop,net,tax,gross,days\n,EUR,EUR,EUR,",
            ["shop", "net EUR", "tax EUR", "gross EUR", "days"],
        ),
    ],
)
def test_a_header_of_two_rows(header, expected):
    form = form_of(header + "".join(f"\ns{n},{n},2,3,4" for n in range(9)), "csv")
    assert (list(form[0]), len(form)) == (expected, 9)


@pytest.mark.parametrize(
    ("between", "header"),
    [
        ("\n", "city,zone,people,area"),
        ("", "city,people,area"),
        ("", "id,zone,people,area"),
        (",,,\nTowns,,,\n", "city,people,area,"),
    ],
)
def test_a_second_table_in_a_csv_has_its_own_names(between, header):
    cells = {"id": "7", "city": "Oslo", "zone": "north", "people": "700", "area": "48", "": ""}
    row = ",".join(cells[name] for name in header.split(","))
    form = form_of(f"id,kind,amount,paid\n{ROWS}{between}{header}\n" + f"{row}\n" * 5, "csv")
    assert len(form["rows"]) == 20
    assert form["rows#2"] == [{name: cells[name] for name in header.split(",") if name}] * 5


def test_a_row_of_words_among_figures_is_a_row():
    rows = [f"runner {chr(97 + n)},{n},{n + 7}" for n in range(26)]
    rows[14] = "runner o,DNF,DNS"
    assert len(form_of("\n".join(["name,first,second", *rows]), "csv")) == 26


@pytest.mark.parametrize("first", ["7,box,21,1", "n/a,box,21,1", "2019,box,2020,1"])
def test_a_file_with_no_header_is_declined(first):
    assert convert(f"{first}\n{ROWS}").text is None


def test_a_long_cell_is_one_cell_whatever_the_process_allows():
    sheet = "9,line,5,1\n" * 20_000
    limit = csv.field_size_limit(50)
    try:
        form = form_of(f'id,kind,amount,paid\n{ROWS}30,"{sheet}",1,1\n{ROWS}', "csv")
        assert csv.field_size_limit() == 50
    finally:
        csv.field_size_limit(limit)
    assert (len(form), form[20]["kind"]) == (41, sheet)


def test_a_stray_quote_spoils_only_its_line():
    form = form_of(f'id,kind,amount,paid\n{ROWS}30,"box,1,1\n{ROWS}31,"a,b",1,1\n', "csv")
    assert (len(form), form[20], form[-1]["kind"]) == (42, '30,"box,1,1', "a,b")


def test_quotes_behind_a_backslash():
    form = form_of(f'id,kind,amount,paid\n{ROWS}30,"a \\"big\\", red box",1,1\n', "csv")
    assert form[-1]["kind"] == 'a "big", red box'


@pytest.mark.parametrize(
    ("separator", "cells", "numbers"),
    [
        (",", ["1.5", "2.25", "3.0", "4"], 4),
        (",", ["5", "5.50", "n/a", ""], 2),
        (",", ["0E8", "1AB", "23", "4"], 0),
        (",", ["3.9", "3.10", "3.11", "3.8"], 0),
        (",", ["998", "9.450", "12", "1.125"], 0),
        (",", ["1.125", "9.451", "0.500", "2.000"], 4),
        (";", ["1.125", "9.451", "0.500", "2.000"], 0),
    ],
)
def test_a_column_is_numbers_only_if_all_of_it_reads_as_decimals(separator, cells, numbers):
    text = delimited([{"id": n, "kind": "box", "it": it} for n, it in enumerate(cells)], separator)
    found = [item["it"] for item in form_of(text, "csv")]
    assert (found, sum(isinstance(it, Number) for it in found)) == (cells, numbers)


def test_what_spreadsheets_and_exports_add():
    form = form_of(f"sep=,\nid,kind,amount,paid\n,,$,\n{ROWS}30,box\0,3.750E+01,1\n", "csv")
    assert len(form) == 21
    assert typed(form[-1])[1:3] == [
        ("kind", ("str", "box\0")),
        ("amount $", ("Number", "3.750E+01")),
    ]


def test_a_lone_row_with_one_more_cell_is_odd_though_that_is_empty():
    rows = [f"{n},box,red," for n in range(30)]
    rows[7] = "7,,box,red,"
    assert form_of("\n".join(["id,kind,colour,note", *rows]), "csv")[7] == rows[7]


def test_a_row_in_capitals_is_no_second_header():
    rows = [f"vm-{n}   EU     RUNNING" for n in range(9)]
    rows[4] = "MAIN   EU     STOPPED"
    assert len(form_of("\n".join(["NAME   ZONE   STATUS", *rows]), "table")) == 9


def test_phrases_that_fit_the_words_of_their_names():
    rows = "".join(f"job-{n}   12/31 10:0{n}   1kB / 2kB\n" for n in range(9))
    assert form_of(f"NAME    START TIME    NET I/O\n{rows}", "table")[2] == {
        "NAME": "job-2",
        "START TIME": "12/31 10:02",
        "NET I/O": "1kB / 2kB",
    }


def test_a_data_frame_whose_index_has_a_name():
    rows = "".join(f"2026-01-1{n}    1{n}     2{n}\n" for n in range(9))
    form = form_of(f"            open  close\ndate\n{rows}", "table")
    assert form[1] == {"date": "2026-01-11", "open": "11", "close": "21"}


def test_a_long_first_cell_that_holds_a_table_of_its_own():
    sheet = "part,kind,size,lot\n" + "9,line,5,1\n" * 20_000
    form = form_of(f'id,kind,amount,paid\n9,"{sheet}",1,1\n{ROWS}', "csv")
    assert (len(form), form[0]["kind"]) == (21, sheet)
    assert convert(f'id,kind,amount,paid\n9,"{sheet}').text is None


def test_a_backslash_in_a_path_is_never_taken_for_an_escape():
    form = form_of(f'id,kind,amount,paid\n30,"a \\"big\\" box",1,1\n31,C:\\tmp,1,1\n{ROWS}', "csv")
    assert form[1]["kind"] == "C:\\tmp"


def test_a_comma_in_a_value_is_not_taken_for_padding_where_the_last_cell_is_blank():
    rows = [f"2024-01-09,Rent,{'1,200.00' if n % 4 == 1 else '20.00'}," for n in range(20)]
    assert convert("\n".join(["date,item,amount,note", *rows])).text is None


def test_two_stray_quotation_marks_among_tabs_hide_no_rows():
    items = ["nut", "nut", '"Big', "nut", 'pipe 5"', *["nut"] * 15]
    text = "id\titem\tcount\n" + "".join(f"{n}\t{it}\t{n}\n" for n, it in enumerate(items))
    assert [row["item"] for row in form_of(text, "csv")] == items


def test_a_quoted_cell_among_tabs_may_hold_tabs_and_lines():
    text = "id\tcode\tcount\n" + "".join(f'{n}\t"if a:\n\tb"\t{n}\n' for n in range(9))
    assert [row["code"] for row in form_of(text, "csv")] == ["if a:\n\tb"] * 9


def test_a_third_row_of_names_may_name_only_the_index():
    rows = "".join(f"2024-01-0{n},18{n}.5,10{n}\n" for n in range(1, 9))
    form = form_of("Price,Close,Volume\nTicker,ACME,ACME\nDate,,\n" + rows, "csv")
    assert form[0] == {
        "Price Ticker Date": "2024-01-01",
        "Close ACME": "181.5",
        "Volume ACME": "101",
    }


def test_a_value_that_ends_in_a_plus_does_not_take_the_next_row():
    rows = " ann    | A+\n        | B\n bo     | two  +\n        | lines\n" * 3
    form = form_of(" parent | grade\n--------+-------\n" + rows, "table")
    assert [row["grade"] for row in form] == ["A+", "B", "two\nlines"] * 3


def test_cells_that_were_folded_at_the_edge_of_the_terminal_make_no_row():
    rows = [(f"job-{n}", "fine", n) for n in range(30)]
    rows[4:5] = [("nightly export of", "waits " * 8 + "for", 4), ("invoices", "storage", "")]
    lines = [f"│ {name:18} │ {state:52} │ {count:<5} │" for name, state, count in rows]
    head = [f"┃ {'Name':18} ┃ {'State':52} ┃ Count ┃", f"┡{'━' * 20}╇{'━' * 54}╇{'━' * 7}┩"]
    form = form_of("\n".join([f"┏{'━' * 20}┳{'━' * 54}┳{'━' * 7}┓", *head, *lines]), "table")
    assert form[3:6] == [{"Name": "job-3", "State": "fine", "Count": "3"}, *lines[4:6]]


@pytest.mark.parametrize("has_index", [False, True])
@pytest.mark.parametrize(
    "names",
    [
        ("status", "n", "unit price", "city"),
        ("city", "n", "created at", "unit price"),
        ("unit price", "note", "n", "created at"),
        ("when", "status", "n", "unit price", "created at"),
    ],
)
def test_cells_that_all_end_with_their_names_may_have_several_words(names, has_index):
    values = {
        "status": ["ok", "not ready"],
        "n": ["2", "31765", "880"],
        "unit price": ["1.5", "200.25", "-3.75"],
        "city": ["Bonn", "San Luis Obispo", "New York", "Rome"],
        "created at": ["2024-01-10 10:00:00"],
        "when": ["2024-01-10 10:00:00"],
        "note": ["late", "ask the carrier about this one", "", "lost"],
    }
    rows = [{name: values[name][n % len(values[name])] for name in names} for n in range(12)]
    widths = [max(map(len, [name, *values[name]])) for name in names]
    lines = [
        f"{index:<4}" * has_index + " ".join(map(str.rjust, cells, widths))
        for index, cells in [("", names), *enumerate(row.values() for row in rows)]
    ]
    expected = [({"column1": str(n)} if has_index else {}) | row for n, row in enumerate(rows)]
    assert form_of("\n".join(lines), "table") == expected
