"""A question is read as conditions. The header counts the items that meet them, and rows show why.

Each right answer is worked out from the items in plain Python.
"""

import pytest

from .parcels import View, parcels

ITEMS = parcels()


def sent(item):
    return item["sent_at"]


def assert_answers(view, wanted, *fields):
    """The header counts just `wanted`, and each of those shows its id, its name and `fields`."""
    assert 0 < len(wanted) < len(ITEMS) // 4
    assert f"; {len(wanted)} where " in view.sentence
    assert view.lacking(wanted, *fields) == []


@pytest.mark.parametrize(
    ("words", "passes"),
    [
        ("in March 2031", lambda time: time.startswith("2031-03")),
        ("in March", lambda time: time[5:7] == "03"),
        ("in May or June of 2030", lambda time: time[:7] in ("2030-05", "2030-06")),
        ("in Q4 2030", lambda time: "2030-10" <= time < "2031"),
        ("between 3 February and 20 March 2030", lambda time: "2030-02-03" <= time < "2030-03-21"),
        ("from April 5th to 25th, 2031", lambda time: "2031-04-05" <= time < "2031-04-26"),
        ("since November 2031", lambda time: time >= "2031-11"),
        ("since the end of November 2031", lambda time: time >= "2031-12"),
        ("since the start of November 2031", lambda time: time >= "2031-11"),
        ("before the end of February 2030", lambda time: time < "2030-03"),
        ("after November 2031", lambda time: time >= "2031-12"),
        ("before the tenth of February 2030", lambda time: time < "2030-02-10"),
        ("from December to January", lambda time: time[5:7] in ("12", "01")),
        ("im Oktober 2030", lambda time: time.startswith("2030-10")),
        ("before 2am", lambda time: time[11:] < "02"),
        ("after 10:30 pm", lambda time: time[11:16] > "22:30"),
        ("between 13:15 and 15:45", lambda time: "13:15" <= time[11:16] <= "15:45"),
        ("between 23:00 and 01:00", lambda time: not "01:00" < time[11:16] < "23:00"),
        ("on a morning in 2031", lambda time: time >= "2031" and "05" <= time[11:] < "12"),
    ],
)
def test_days_and_hours_in_words_pick_the_items_that_lie_in_them(words, passes):
    view = View(ITEMS, f"Which were sent {words}?")
    assert_answers(view, [it for it in ITEMS if passes(sent(it))], "sent_at")


def test_a_date_is_read_against_the_column_that_the_question_names():
    items = [it | {"paid_at": sent(ITEMS[-at])} for at, it in enumerate(ITEMS)]
    for verb, field in (("sent", "sent_at"), ("paid", "paid_at")):
        wanted = [it for it in items if it[field].startswith("2031-03")]
        assert_answers(View(items, f"Which were {verb} in March 2031?"), wanted, field)


@pytest.mark.parametrize(
    ("question", "field", "passes"),
    [
        ("Which were more than two hours late?", "delay_minutes", lambda late: late > 120),
        ("Which were at least two hours late?", "delay_minutes", lambda late: late >= 120),
        ("Which had a delay under ten minutes?", "delay_minutes", lambda late: late < 10),
        ("Any delay of no more than 300 seconds?", "delay_minutes", lambda late: late <= 5),
        ("Which cost over $1,850?", "price", lambda price: price > 1850),
        ("Which cost 1.9k or more?", "price", lambda price: price >= 1900),
        ("Which are cheaper than a hundred euros?", "price", lambda price: price < 100),
        ("Which have a price between 700 and 800?", "price", lambda price: 700 <= price <= 800),
    ],
)
def test_a_limit_is_read_with_its_unit_and_its_number_words(question, field, passes):
    items = [*ITEMS[:-2], *(it | {"delay_minutes": 120, "price": 1900} for it in ITEMS[-2:])]
    assert_answers(View(items, question), [it for it in items if passes(it[field])], field)


@pytest.mark.parametrize(
    ("key", "spell"),
    [("scan_size", lambda kb: kb * 1000), ("scan_kb", int), ("scan_size", "{} kB".format)],
    ids=["bytes", "in the key", "in the value"],
)
def test_a_limit_is_converted_to_the_unit_of_its_column(key, spell):
    sizes = [at * 131 % 2200 for at in range(len(ITEMS))]
    items = [it | {key: spell(size)} for it, size in zip(ITEMS, sizes, strict=True)]
    wanted = [it for it, size in zip(items, sizes, strict=True) if size > 2000]
    assert_answers(View(items, "Which have a scan bigger than 2 MB?"), wanted, key)


@pytest.mark.parametrize(
    ("question", "field", "passes"),
    [
        ("Which were not delivered?", "status", lambda status: status != "delivered"),
        ("Anything that isn't delivered or waiting?", "status", "returned".__eq__),
        ("Which are not insured?", "insured", lambda insured: not insured),
        ("Which have no courier?", "courier", lambda courier: courier is None),
        ("Show those without a courier.", "courier", lambda courier: courier is None),
    ],
)
def test_a_denial_picks_the_other_items(question, field, passes):
    view = View(ITEMS, question, budget=1200)
    assert_answers(view, [it for it in ITEMS if passes(it[field])], field)


def test_a_missing_field_may_be_absent_null_or_empty_and_each_shows_as_it_is():
    items = [it | {"barcode": f"B{it['id'] * 7}"} for it in ITEMS]
    del items[50]["barcode"]
    items[90]["barcode"], items[130]["barcode"] = None, ""
    view = View(items, "Which are missing a barcode?")
    assert_answers(view, [items[50], items[90], items[130]], "barcode")


def test_conditions_of_every_kind_hold_together_and_a_match_shows_each_column():
    view = View(ITEMS, "Which from Porto were sent in 2031, were delivered and cost over 1200?")
    wanted = [
        it
        for it in ITEMS
        if (it["depot"], sent(it)[:4], it["status"]) == ("Porto", "2031", "delivered")
        and it["price"] > 1200
    ]
    assert_answers(view, wanted, "depot", "sent_at", "status", "price")


@pytest.mark.parametrize(
    ("question", "fields", "passes"),
    [
        (
            "Which were returned or cost over 1900?",
            ("status", "price"),
            lambda it: it["status"] == "returned" or it["price"] > 1900,
        ),
        (
            "How many were sent in March 2031 or are not insured?",
            ("sent_at", "insured"),
            lambda it: sent(it).startswith("2031-03") or not it["insured"],
        ),
        (
            "Anything with no courier or not insured?",
            ("courier", "insured"),
            lambda it: it["courier"] is None or not it["insured"],
        ),
        (
            "Any with a price of 1950 or more, or more than two hours late?",
            ("price", "delay_minutes"),
            lambda it: it["price"] >= 1950 or it["delay_minutes"] > 120,
        ),
        (
            "Which at Porto are waiting or were carried by Omar?",
            ("depot", "status", "courier"),
            lambda it: (
                it["depot"] == "Porto" and (it["status"] == "waiting" or it["courier"] == "Omar")
            ),
        ),
        (
            "Which at Porto or Graz are waiting?",
            ("depot", "status"),
            lambda it: it["depot"] in ("Porto", "Graz") and it["status"] == "waiting",
        ),
        (
            "Which are not delivered or at Porto?",
            ("depot", "status"),
            lambda it: it["status"] != "delivered" and it["depot"] != "Porto",
        ),
    ],
)
def test_an_or_joins_the_conditions_beside_it(question, fields, passes):
    view = View(ITEMS, question, budget=1500)
    assert_answers(view, [it for it in ITEMS if passes(it)], *fields)


def test_each_limit_and_extreme_is_about_the_column_in_its_own_phrase():
    view = View(ITEMS, "Which have a price under 500 and a delay over 100?")
    wanted = [it for it in ITEMS if it["price"] < 500 and it["delay_minutes"] > 100]
    assert_answers(view, wanted, "price", "delay_minutes")
    view = View(ITEMS, "What is the cheapest with a delay over 100?", budget=400)
    assert "where delay_minutes > 100" in view.sentence
    assert "with the least 'price' of those" in view.sentence


def test_both_of_two_values_are_asked_of_one_item_only_if_it_can_have_several():
    tags = [["fragile"] * (at % 5 == 0) + ["chilled"] * (at % 7 == 0) for at in range(len(ITEMS))]
    items = [it | {"tags": own} for it, own in zip(ITEMS, tags, strict=True)]
    assert_answers(View(items, "Which are both fragile and chilled?"), items[::35], "tags")
    wanted = [it for it in items if it["status"] != "delivered"]
    assert_answers(View(items, "List both the waiting and the returned."), wanted, "status")


def test_a_value_is_sought_in_each_column_that_has_it_unless_one_is_named():
    items = [it | {"courier": "Ida", "signer": "Omar"} for it in ITEMS]
    for at in (30, 60, 90):
        items[at]["courier"] = items[at + 7]["signer"] = "Zofia"
    view = View(items, "What has Zofia got?", budget=400)
    assert view.lacking(items[30:91:30], "courier") == view.lacking(items[37:98:30], "signer") == []
    assert "where signer is 'Zofia'" in View(items, "Which have the signer Zofia?").sentence


def test_a_second_guess_at_a_column_keeps_the_other_conditions():
    items = [it | {"paid_at": sent(ITEMS[-at])} for at, it in enumerate(ITEMS)]
    view = View(items, "What happened at Graz in the first half of 2031?", budget=800)
    left = [it for it in items if it["depot"] == "Graz"]
    for field in ("sent_at", "paid_at"):
        wanted = [it for it in left if "2031" < it[field] < "2031-07"]
        assert wanted
        assert view.lacking(wanted, field) == []
        left = [it for it in left if it not in wanted]


def test_words_that_name_a_field_together_are_no_value_of_another():
    items = [
        it | {"tracking": ("supported", "off")[at % 3 == 0], "returns_supported": at != 77}
        for at, it in enumerate(ITEMS)
    ]
    assert_answers(View(items, "Which does not support returns?"), [items[77]], "returns_supported")


def test_cores_are_compared_with_millicores():
    items = [it | {"cpu": f"{at * 37 % 1200}m"} for at, it in enumerate(ITEMS)]
    wanted = [it for it in items if int(it["cpu"][:-1]) > 1000]
    view = View(items, "Which use more than 1 core?")
    assert_answers(view, wanted, "cpu")


def test_norway_is_no_flag():
    items = [it | {"country": ("NO", "SE", "DK")[at % 3]} for at, it in enumerate(ITEMS)]
    wanted = [it for it in items if it["status"] == "waiting"]
    assert_answers(View(items, "How many by country are waiting?"), wanted, "country")


def test_a_currency_is_known_by_its_name():
    items = [it | {"currency": "USD" if at % 9 else "EUR"} for at, it in enumerate(ITEMS)]
    assert_answers(View(items, "Which were paid in euros?"), items[::9], "currency")


@pytest.mark.parametrize(
    ("name", "code"), [("Texas", "TX"), ("Oregon", "OR"), ("West Virginia", "WV"), ("Italy", "it")]
)
def test_a_place_is_known_by_its_code(name, code):
    items = [it | {"region": "VA" if at % 9 else code} for at, it in enumerate(ITEMS)]
    assert_answers(View(items, f"Which went to {name}?"), items[::9], "region")


def test_days_and_hours_may_lie_in_two_columns():
    items = [it | {"sent_at": sent(it)[:10], "hour": sent(it)[11:19]} for it in ITEMS]
    wanted = [it for it in items if sent(it) >= "2031" and it["hour"][:5] > "20:00"]
    assert_answers(View(items, "Which were sent in 2031, after 8 pm?"), wanted, "sent_at", "hour")


def test_dates_with_no_time_of_day_are_not_said_to_lack_an_hour():
    items = [it | {"sent_at": sent(it)[:10]} for it in ITEMS]
    wanted = [it for it in items if sent(it).startswith("2031-03")]
    assert_answers(View(items, "Which were sent in March 2031, after 8 pm?"), wanted, "sent_at")


def test_how_many_are_wanted_is_no_value():
    items = [it | {"dock_code": str(at % 5)} for at, it in enumerate(ITEMS)]
    assert " where " not in View(items, "Which three depots have the most parcels?").sentence


def test_a_word_finds_its_verb():
    items = [it | {"note": "weighed at the door"} for it in ITEMS]
    items[83]["note"] = "inspected at the door"
    assert View(items, "Was there an inspection?", budget=300).lacking([items[83]], "note") == []


def test_a_person_named_like_a_month_is_no_date():
    items = [it | {"courier": "April"} if at % 11 == 0 else it for at, it in enumerate(ITEMS)]
    assert_answers(View(items, "Which were given to April?"), items[::11], "courier")


def test_a_row_that_fails_the_conditions_shows_that_it_does():
    view = View(ITEMS, "Which at Porto cost over 600?", budget=500)
    others = [it for it in ITEMS if it["id"] in view.items and it["depot"] != "Porto"]
    assert others
    assert view.lacking(others, "depot", "price") == []


def test_the_header_says_what_it_took_the_question_to_mean():
    count = sum(it["depot"] == "Graz" and it["delay_minutes"] < 45 for it in ITEMS)
    sentence = View(ITEMS, "Which at Graz have a delay below 45?").sentence
    assert sentence.endswith(f"; {count} where depot is 'Graz' and delay_minutes < 45 (all shown)")


def test_the_count_is_of_all_that_match_if_only_some_are_shown():
    view = View(ITEMS, "How many cost over 1000?", budget=400)
    wanted = [it for it in ITEMS if it["price"] > 1000]
    shown = sum(it["id"] in view.items for it in wanted)
    assert 0 < shown < len(wanted)
    assert f"; {len(wanted)} where price > 1000 ({shown} shown)" in view.sentence


@pytest.mark.parametrize(
    ("question", "passes", "end", "field"),
    [
        ("What is the cheapest at Turku?", lambda it: it["depot"] == "Turku", min, "price"),
        ("The longest delay in 2030?", lambda it: sent(it) < "2031", max, "delay_minutes"),
        ("The newest that costs under 900?", lambda it: it["price"] < 900, max, "sent_at"),
    ],
)
def test_an_extreme_is_of_the_items_that_meet_the_conditions(question, passes, end, field):
    # The ends of the whole list lie outside each filter.
    beyond = {"depot": "Lyon", "sent_at": "2032-01-01T00:00:00Z", "delay_minutes": 500}
    items = [*ITEMS, ITEMS[0] | beyond | {"id": 4998, "price": 950}]
    items.append(ITEMS[0] | {"id": 4999, "depot": "Lyon", "price": 1})
    view = View(items, question, budget=500)
    best = end(filter(passes, items), key=lambda it: it[field])
    assert view.lacking([best], field) == []
    assert f"with the {'least' if end is min else 'greatest'} '{field}' of those" in view.sentence


def test_a_word_finds_the_names_that_it_opens():
    items = [dict(it) for it in ITEMS]
    names = {37: "postgresql-16", 81: "postgresql-client", 122: "postgrest"}
    for at, name in (names | {60: "postfix"}).items():
        items[at]["name"] = name
    view = View(items, "Which postgres parcels are there?", budget=400)
    assert view.lacking([items[at] for at in names]) == []
    assert "3 related to the call contain 'postgres'" in view.sentence


@pytest.mark.parametrize(
    ("turns", "passes"),
    [
        (
            ["Which are at Graz?", "Shall I fetch the list?", "Yes, do it."],
            lambda it: it["depot"] == "Graz",
        ),
        (
            ["Which are at Graz?", "There are some.", "Only those that cost over 1500."],
            lambda it: it["depot"] == "Graz" and it["price"] > 1500,
        ),
        (
            ["Which at Graz cost over 1500?", "There are some.", "What about Gent?"],
            lambda it: it["depot"] == "Gent" and it["price"] > 1500,
        ),
        (
            ["Which were sent in March 2031?", "There are some.", "And in April 2031?"],
            lambda it: sent(it).startswith("2031-04"),
        ),
        (
            ["Which are at Graz?", "There are some.", "Which parcels were returned?"],
            lambda it: it["status"] == "returned",
        ),
        (
            ["A customer has complained.", "I will look for the returned parcels."],
            lambda it: it["status"] == "returned",
        ),
    ],
    ids=["agrees", "narrows", "replaces a value", "replaces a date", "starts anew", "the model"],
)
def test_the_conditions_come_from_the_turns_that_still_stand(turns, passes):
    assert_answers(View(ITEMS, *turns), list(filter(passes, ITEMS)))


@pytest.mark.parametrize(
    ("question", "word"), [("Is anything at Bergen?", "Bergen"), ("Where is zx-901?", "zx-901")]
)
def test_the_header_names_a_subject_that_no_item_has(question, word):
    assert f"no item has the word '{word}'" in View(ITEMS, question, budget=400).sentence


@pytest.mark.parametrize("place", [{"courier": "BERGEN"}, {"memo": {"via": "Nordbergen"}}])
def test_a_subject_that_one_item_has_in_any_form_is_not_said_to_be_nowhere(place):
    items = [*ITEMS[:77], ITEMS[77] | place, *ITEMS[78:]]
    assert "no item has" not in View(items, "Is anything at Bergen?", budget=400).sentence
