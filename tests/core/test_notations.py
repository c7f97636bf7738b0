"""Order, ranges, sums and conditions go by meaning, in any notation; or nothing is said."""

import json
import operator
import random
import re
from decimal import Decimal
from fractions import Fraction
from importlib import import_module

import pytest

from snugjson import compact_json, expand

from .notations import NOTATIONS, grouped

ROOMY = 10**6
OPS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, ">=": operator.ge, ">": operator.gt}
RANGE = re.compile(
    r"min (?P<min>.+?) \((?:at id (?P<min_at>\d+)[^)]*|\d+ times)\), "
    r"max (?P<max>.+?) \((?:at id (?P<max_at>\d+)[^)]*|\d+ times)\)"
    r"(?:, sum (?P<sum>[^ ,]+)(?: (?!of )(?P<unit>[^ ,]+))?(?: of (?P<count>\d+) values)?)?"
    r"(?:, leaving out (?P<unread>\d+) values? that could not be read)?"
)


def listing(values, key="reading"):
    return json.dumps([{"id": at, key: value} for at, value in enumerate(values)])


def ids_of(page):
    return [int(found) for found in re.findall(r'"id":(\d+)', page)]


def chosen(values, key="reading", **arguments):
    return [values[at] for at in ids_of(expand(listing(values, key), ROOMY, **arguments))]


def random_column(name, seed, count=60):
    """The known values by position, and all spellings, with some blanks and placeholders."""
    rng = random.Random(f"{name} {seed}")
    known, spellings = {}, []
    for at in range(count):
        value, spelling = NOTATIONS[name].draw(rng)
        if seed % 2 and at % 9 == 4:
            spelling = rng.choice((None, "", "n/a"))
        else:
            known[at] = value
        spellings.append(spelling)
    return known, spellings


@pytest.mark.parametrize("name", NOTATIONS)
def test_where_sort_and_stats_agree_with_the_known_values(name, backend):
    _, operand, sum_unit, key = NOTATIONS[name]
    for seed in range(12) if backend == "rust" else [1]:
        known, spellings = random_column(name, seed)
        text, unread = listing(spellings, key), spellings.count("n/a")

        for sign in ("", "-"):
            order = sorted(known, key=known.get, reverse=bool(sign))
            page = expand(text, ROOMY, unit="bytes", sort=sign + key)
            assert ids_of(page)[: len(known)] == order, (seed, page)
        limit = known[order[seed + 20]]
        for op, compare in OPS.items():
            page = expand(text, ROOMY, unit="bytes", where=[f"{key} {op} {operand(limit)}"])
            assert ids_of(page) == [at for at in known if compare(known[at], limit)], (seed, page)
            assert (f"{unread} value" in page) == (unread > 0 and op != "=")

        told = json.loads(expand(text, ROOMY, stats=[key]), parse_float=str)["stats"][key]
        figures = next(iter(told.values()))
        ends = [spellings[end(known, key=known.get)] for end in (min, max)]
        assert [str(figures["min"]), str(figures["max"])] == list(map(str, ends)), seed
        assert (figures["count"], figures.get("unread", 0)) == (len(known), unread)
        if sum_unit is None:
            assert "sum" not in figures
        else:
            total, _, unit = str(figures["sum"]).partition(" ")
            assert (Fraction(total), unit) == (sum(known.values()), sum_unit), seed


@pytest.mark.parametrize("name", NOTATIONS)
def test_a_header_agrees_with_the_known_values_and_with_a_sort(name, backend):
    _, _, sum_unit, key = NOTATIONS[name]
    for seed in range(4) if backend == "rust" else [1]:
        known, spellings = random_column(name, seed, 200)
        text = listing(spellings, key)
        header = json.loads(compact_json(text, 600, f"The highest {key}, and its total?"))[0]
        said = RANGE.fullmatch(header["ranges"][key])
        assert said, header
        for end, pick, sign in (("min", min, ""), ("max", max, "-")):
            at = pick(known, key=known.get)
            assert said[end].strip() == str(spellings[at]).strip(), header
            assert said[f"{end}_at"] in (None, str(at)), header
            assert ids_of(expand(text, 200, sort=sign + key, limit=1)) == [at]
        assert int(said["unread"] or 0) == spellings.count("n/a")
        if sum_unit is None:
            assert said["sum"] is None
        else:
            assert (Fraction(said["sum"]), said["unit"] or "") == (sum(known.values()), sum_unit)
            assert int(said["count"] or len(spellings)) == len(known)


@pytest.mark.parametrize(
    ("key", "ascending"),
    [
        ("loss", [float("-inf"), -3, 1e300, float("inf")]),
        ("loss", ["-inf", ".5", "12", "Infinity"]),
        ("v", ["1.0.0-alpha", "1.0.0-beta.2", "1.0.0-beta.11", "1.0.0rc1", "1.0.0", "1.0.post1"]),
        ("v", ["2.0.dev1", "2.0-beta", "2.0-canary.3", "2.0.0-rc.2.23479.6", "v2.0.0", "2.0.0.1"]),
        ("v", ["1.7~rc1-1", "1.7-1", "1.7-1ubuntu1.3", "1.7-1ubuntu2", "1.7-10", "1.10", "1:0.9"]),
        ("after", ["8.2", "8.9", "8.10", "8.11", "8.14", "9.0.0"]),
        ("restarts", [0, "4 (20m ago)", "42 (119s ago)"]),
        ("lap", ["0:59.9", "1:23.456", "10:00.0"]),
        ("python", ["3.9", "3.11", "3.14"]),
        ("rating", ["3.11", "3.14", "3.9"]),
        ("month", ["Dec 2025", "January 2026", "2026-02", "03/2026"]),
        ("day", ["03.04.2026", "02.05.2026"]),
        ("at", ["2026-03-02 09:00 IST", "2026-03-02 10:00 IST"]),
        ("at", ["2026-03-02 12:30 AM", "2026-03-02 9:05 a.m.", "2026-03-02 12:00 PM"]),
        ("size", ["512", "4.0K", "20M", "1.5G"]),
        ("views", ["900K", "3M", "1.2B"]),
        ("wait", ["1 day", "2 days", "10 days"]),
        ("zip", ["00501", "02134", "10001"]),
        ("code", ["0E8", "1AB", "1E2", "7QX", "9ZZ"]),
        ("seat", ["12A", "14C", "15F"]),
        ("paid", ["No", "YES"]),
        ("name", ["apple", "Banana", "cherry"]),
    ],
    ids=str,
)
def test_these_ascend(key, ascending):
    assert chosen(ascending[::-1], key, sort=key) == ascending


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (["03/04/2026", "02/05/2026"], "the day or the month first"),
        (["31/12/2025", "12/31/2025", "02/05/2026"], "the day or the month first"),
        (["25-12-30", "25-12-31", "26-01-05"], "the day or the year first"),
        (["13/02/55", "14/02/85"], "either century"),
        (["500 W", "1.2 kW"], "units that do not convert"),
        (["Dec 30 10:00", "Jan 2 09:00"], "no year"),
        (["2026-03-02T10:00:00+09:00", "2026-03-02T09:00:00"], "with a zone and times without"),
        (["2026-03-02 10:00 IST", "2026-03-02 09:00 CST"], "zones that are not known"),
        (["3.9", "3.10", "3.12"], "versions or decimals"),
        (["$5", "€7"], "currencies"),
        (["5 kg", "7 km"], "units that do not convert"),
        (["1.125", "998"], "decimals or thousands"),
        (["1.250", "2.375", "150", "7.500"], "decimals or thousands"),
        (["6.070", "2"], "decimals or thousands"),
        (["1.5", "2,5", "1,200"], "decimal points and decimal commas"),
        (["500m", "2"], "thousandths or millions"),
        (["500B", "2K"], "bytes or billions"),
        (["3:45", "1:02:03"], "hours or minutes"),
    ],
    ids=str,
)
def test_an_ambiguous_column_gets_one_sentence_with_the_cause(values, cause):
    questions = [{"sort": "reading"}, {"where": ["reading > 1"]}, {"where": ["reading != 1"]}]
    for question in (*questions, {"stats": ["reading"]}):
        message = expand(listing(values), 500, **question)
        assert re.fullmatch(rf"reading [^;\n]*{cause}.*so it has no order and no sum", message)
    assert chosen(values, where=[f"reading = {values[1]}"]) == [values[1]]
    assert "ranges" not in compact_json(listing(values * 90), 300, "The highest reading?")


EVENINGS = ["2026-03-05T18:00:00-08:00", "2026-03-12T18:00:00-07:00"]
DAYS = ["2001-02-28 23:59", "2001-03-01 00:00", "2001-03-31 23:59", "2001-04-01 00:00"]


@pytest.mark.parametrize(
    ("key", "values", "condition", "places"),
    [
        ("at", DAYS, "= 2001-03", [1, 2]),
        ("at", DAYS, "<= March 2001", [0, 1, 2]),
        ("at", DAYS, "> 2001-03-31", [3]),
        ("at", DAYS, ">= 2001", [0, 1, 2, 3]),
        ("at", ["2026-03-05T00:30:00+09:00", "2026-03-04T23:30:00+09:00"], "= 2026-03-05", [0]),
        ("at", EVENINGS, "= 2026-03-05", [0]),
        ("at", EVENINGS, "in 2026-03-06, 2026-03-12", [1]),
        ("at", EVENINGS, "> 2026-03-05", [1]),
        ("at", EVENINGS, "< 2026-03-12 18:30", [0, 1]),
        ("at", EVENINGS, "< 2026-03-12T18:30:00Z", [0]),
        ("at", ["31/12/2025", "04/03/2026", "03/04/2026"], "> 04/03/2026", [2]),
        ("expires", [1767225599000, 1767225600000], ">= 2026-01-01", [1]),
        ("delay_ms", [7_199_999, 7_200_000], ">= 2 hours", [1]),
        ("wait", ["1.6 h", "1.7 h"], "> 100 min", [1]),
        ("size", ["1400MB", "1600MB"], "> 1.5GB", [1]),
        ("stars", [900, 5100], "> 5k", [1]),
        ("price", ["$950", "$1,200"], "in 1,200, 7", [1]),
        ("n", [101, 102, 103], "in 101,103", [0, 2]),
        ("state", ["open", "OPEN ", "a, b", None], 'not in ("Open", null)', [2]),
        ("state", ["open", "a, b"], 'in "a, b", new', [1]),
        ("paid", ["Yes", "no", "TRUE"], "= true", [0, 2]),
        ("zip", ["02134", "2134"], "= 02134", [0]),
        ("code", ["0E8", "0E9", "1AB", "2CD", "3EF"], "= 0E8", [0]),
        ("eta", ["late", "soon", "never", "9", "10"], "> 9", [4]),
        ("Time in Days", [3, 30], "> 5", [1]),
        ("CPU(cores)", ["900m", "1200m"], "> 1 core", [1]),
        ("CPU(cores)", ["900m", "1200m"], "> 1000m", [1]),
        ("CPU(cores)", ["0m", "1200m"], "> 0", [1]),
        ("latency_ms", ["90ms", "300ms"], "> 200", [1]),
        ("age", ["5m", "40m"], "> 30", [1]),
        ("weight", ["5g", "40g"], "> 30", [1]),
        ("size", ["5B", "40B"], "> 30", [1]),
    ],
    ids=str,
)
def test_an_operand_is_read_against_its_column(key, values, condition, places):
    assert ids_of(expand(listing(values, key), 900, where=[f"{key} {condition}"])) == places


@pytest.mark.parametrize(
    ("values", "operand"),
    [(["900Ki", "2Gi"], "200"), ([5, 7], "2 hours"), (["$5", "$7"], "€6"), (DAYS, "03/04/2001")],
    ids=str,
)
def test_an_operand_that_could_mean_two_things_is_refused(values, operand):
    message = expand(listing(values), 500, where=[f"reading > {operand}"])
    assert message.startswith(f"cannot compare reading with {operand}, as reading goes from")


@pytest.mark.parametrize(
    ("key", "values"),
    [
        ("CPU(cores)", ["900m", "1200m"]),
        ("MEMORY(bytes)", ["90Mi", "1200Mi"]),
        ("views", ["12K", "900K"]),
        ("revenue", ["$3B", "$12B"]),
        ("people", ["3 million", "12 million"]),
        ("latency_s", ["900ms", "1200ms"]),
    ],
    ids=str,
)
def test_a_plain_number_is_not_given_a_prefix_that_it_may_lack(key, values):
    message = expand(listing(values, key), 500, where=[f"{key} > 1"])
    assert re.fullmatch(r"cannot compare .* goes from .*; give the number a unit", message)
    assert "where" not in compact_json(listing(values * 90, key), 300, f"{key} over 1?")


def test_a_header_counts_a_day_as_it_is_written_across_a_change_of_offset():
    out = compact_json(listing(EVENINGS * 90, "start"), 300, "How many start on March 5?")
    assert "90 where start is in *-03-05" in out


def test_a_sum_is_exact_or_absent():
    def figures(values):
        return expand(listing(values), 900, stats=["reading"])

    assert f'"sum":-{"9" * 30}.{"9" * 30}}}' in figures(["-1e30", "1e-30"])
    assert '"sum":1e-300}' in figures(["1e300", "1e-300", "-1e300"])
    assert '"max":Infinity}' in figures([1, float("inf")])
    assert '"max":2,"sum":3,"unread":1}' in figures([1, 2, "1" * 39])
    assert "decimals or thousands, so it has no sum" in figures(["1.250", "3.500"])
    assert '"sum"' not in figures(["1.250", "3.500"]) + figures(["02134", "10001"])


@pytest.mark.parametrize(
    ("separator", "thousands", "point", "day"),
    [(";", ".", ",", "%d.%m.%Y"), (";", "\xa0", ",", "%d/%m/%Y"), ("\t", ",", ".", "%m/%d/%Y")],
)
def test_a_table_from_another_locale_gives_what_the_clean_one_does(
    separator, thousands, point, day
):
    rng = random.Random(5)
    rows = [
        (at, Decimal(rng.randrange(10**6)).scaleb(-2), NOTATIONS["day first"].draw(rng)[0])
        for at in range(90)
    ]

    def answers(separator, thousands, point, day):
        cells = [(str(at), grouped(it, thousands, point), f"{on:{day}}") for at, it, on in rows]
        text = "\n".join(map(separator.join, [("id", "amount", "day"), *cells]))
        return (
            ids_of(expand(text, ROOMY, where=["day >= 2018-06-01"], sort="-amount")),
            ids_of(expand(text, ROOMY, where=["amount > 1500.5"], sort="day")),
            json.loads(expand(text, 900, stats=["amount"]))["stats"]["amount"]["numbers"]["sum"],
        )

    clean = answers(",", "", ".", "%Y-%m-%d")
    assert all(clean)
    assert answers(separator, thousands, point, day) == clean


def test_a_placeholder_at_the_top_does_not_hide_a_column_s_range():
    text = listing(["n/a", "05/03/2025", *(f"{day}/04/2025" for day in range(10, 30))] * 9)
    header = json.loads(compact_json(text, 400, "The latest reading?"))[0]
    assert "max 29/04/2025" in header["ranges"]["reading"]


def test_an_item_that_a_sum_leaves_out_for_having_no_fields_is_shown():
    items = [{"id": at, "amount": at * 7} for at in range(200)]
    items[120] = "120,Acme, Inc,9450"
    assert "Acme, Inc,9450" in compact_json(json.dumps(items), 400, "sum of amount")


def test_another_column_settles_the_decimal_sign():
    rows = [{"price": f"{n},50", "kg": f"{n},250", "stock": f"{n}.250"} for n in (1, 2)]
    told = json.loads(expand(json.dumps(rows), 900, stats=["kg", "stock"]))["stats"]
    assert [it["numbers"]["sum"] for it in told.values()] == [3.5, 3500]


@pytest.mark.one_backend
def test_the_backends_read_damaged_values_alike():
    signs = [*"0123456789" * 2, *" ,.:/-+()'eETZvPmM%$", "€", "−", " PM", "Mar", "h", "\\", "0000"]
    signs += ["-rc", "~", "dev", " (", "1:"]

    def damaged(rng, value):
        text = str(value)
        for _ in range(rng.randrange(3)):
            at = rng.randint(0, len(text))
            text = text[:at] + rng.choice([*signs, ""]) + text[at + rng.randrange(3) :]
        return text

    for seed in range(1500):
        rng = random.Random(seed)
        notation, *others = (rng.choice(list(NOTATIONS.values())) for _ in range(2))
        drawn = [rng.choice([notation] * 5 + others).draw(rng)[1] for _ in range(rng.randint(2, 5))]
        operand, *values = (damaged(rng, it) if rng.random() < 0.6 else it for it in drawn)
        text, readings = json.dumps(values), []
        for module in ("snugjson._native", "snugjson._pure"):
            core = import_module(module)
            column = core.Target(text, "", False).column(notation.key, (), [()], ())
            passed = [column.passing(op, [str(operand)], False, False) for op in ("=", "<", ">=")]
            owners = [it and it[0].owners() for it in passed]
            readings.append(
                (column.kind, column.cause, column.summary(), column.ordered(9, True), owners)
            )
        assert readings[0] == readings[1], (seed, values, operand)
