"""The item that a query asks about survives, however the query is put."""

import json
import random

import pytest

from snugjson import compact_json

from .generators import document, dump, prose, records
from .reader import checked, size


@pytest.mark.parametrize(
    ("title", "query"),
    [
        ("Refund rounding is off", "what is the problem with the rounding of a refund?"),
        ("Refund rounding is off", '{"q": "refund rounding", "per_page": 100}'),
        ("Возврат не прошёл", json.dumps({"q": "возврат"})),
        ("REFUND is late", "Refund"),
        ("One refund is late", "refunds"),
        ("Two policies clash", "policy"),
        ("Raise maxRetryCount", "max retry count"),
        ("Raise max_retry_count", "maxRetryCount"),
        ("Raise the retry count", "retry_count"),
        ("Broken since 2.14.1", "2.14.1"),
        ("Crash in src/pay/vat.rs", "src/pay/vat.rs"),
        ("See CVE-2031-4410", "cve-2031-4410"),
        ("Ошибка округления возврата", "округление возвратов"),
        ("ÜBERWEISUNG fehlt", "überweisung"),
        ("退款金额四舍五入错误", "为什么退款不对"),
        ("返金の丸め誤差について", "丸め誤差"),
        ("การคืนเงินล่าช้า", "คืนเงิน"),
        ("Anything", "3137"),
        ("Anything", '{"id": 3137}'),
    ],
)
@pytest.mark.parametrize("escape", [False, True], ids=["raw", "escaped"])
def test_the_related_item_is_whole(title, query, escape):
    items = [item | {"title": "The list is with a clerk since 2.14.0"} for item in records(200)]
    items[137]["title"] = title
    assert items[137] in json.loads(checked(items, 300, query, escape=escape))


def test_a_rare_word_weighs_more_than_common_ones():
    items = records(200)
    items[90]["note"] = "a zeppelin"
    assert items[90] in json.loads(checked(items, 250, "harbour lantern gravel zeppelin"))


def test_a_match_in_a_title_weighs_more_than_one_in_a_body():
    items = [item | {"title": f"Ticket {item['id']}"} for item in records(200, words=60)]
    for at in (20, 40, 60, 160, 180):
        items[at]["note"] += " zeppelin"
    items[120]["title"] = "Zeppelin"
    assert items[120] in json.loads(checked(items, 350, "zeppelin"))


@pytest.mark.parametrize("query", [None, "", "the of and", "zeppelin", "?! {}"])
def test_a_query_that_finds_nothing_makes_nothing_related(query):
    assert "related" not in checked(records(100), 300, query)


def test_a_related_item_too_large_to_be_whole_keeps_the_passage_that_matched():
    rng, items = random.Random(5), records(50)
    passage = "the zeppelin lands at gate 14"
    items[25]["note"] = f"{prose(rng, 3000)} {passage} {prose(rng, 3000)}"
    output = checked(items, 500, "zeppelin")
    assert any("parcel-25" in line and passage in line for line in output.split("\n"))


def test_a_related_item_is_shrunk_around_a_match_in_its_own_list():
    items = records(20)
    items[9]["parts"] = [{"sku": f"P{at}", "stock": at} for at in range(900)]
    assert '{"sku":"P612","stock":612}' in checked(items, 600, "P612")


@pytest.mark.parametrize("budget", [300, 1000])
def test_a_match_in_a_smaller_list_beside_the_main_one_survives(budget):
    warnings = [{"code": at, "text": item["note"]} for at, item in enumerate(records(8))]
    warnings[3]["text"] += " zeppelin"
    assert "zeppelin" in checked({"items": records(200), "warnings": warnings}, budget, "zeppelin")


def sentences(value):
    """The container and the key of each string that has several words and is not JSON."""
    if not isinstance(value, list | dict):
        return
    for key in range(len(value)) if isinstance(value, list) else value:
        if isinstance(value[key], str) and " " in value[key] and value[key][0] not in "[{":
            yield value, key
        yield from sentences(value[key])


def test_a_word_that_occurs_once_is_found_wherever_it_is(backend):
    lost = []
    for seed in range(400 if backend == "rust" else 30):
        rng = random.Random(seed)
        value = document(rng)
        if places := list(sentences(value)):
            container, key = rng.choice(places)
            words = container[key].split(" ")
            words.insert(rng.randrange(len(words) + 1), "zeppelin")
            container[key] = " ".join(words)
            if "zeppelin" not in compact_json(dump(value), 1000, "zeppelin"):
                lost.append(seed)
    assert lost == []


def whole_items(output, items):
    return [element for element in json.loads(output) if element in items]


@pytest.mark.parametrize("share", [0.2, 0.5, 0.8])
def test_equal_matches_fill_the_related_share_and_no_more(share):
    items = records(300)
    for item in items[50::70]:
        item["note"] += " zeppelin"
    budget = round(size(dump(items[50])) * 3.5 / share)
    whole = whole_items(checked(items, budget, "zeppelin", related_share=share), items)
    assert budget * share * 0.5 < size(dump(whole)) <= budget * share


def test_a_larger_share_makes_more_of_many_matches_whole():
    items = records(300)
    for item in items[::12]:
        item["note"] += " zeppelin"
    sizes = {
        share: size(dump(whole_items(checked(items, 1500, "zeppelin", related_share=share), items)))
        for share in (0.2, 0.5, 0.8)
    }
    assert sizes[0.2] < sizes[0.5] < sizes[0.8]
    assert all(spent <= 1500 * share for share, spent in sizes.items())


def test_if_much_of_a_list_matches_one_item_is_whole():
    items = records(300)
    for item in items[::3]:
        item["note"] += " zeppelin"
    assert len(whole_items(checked(items, 1500, "zeppelin"), items)) == 1


def test_one_clear_best_match_may_pass_the_share():
    items = records(100)
    items[60]["note"] = "zeppelin " + prose(random.Random(6), 200)
    budget = size(dump(items[60])) * 10 // 6
    assert items[60] in whole_items(checked(items, budget, "zeppelin"), items)


def test_the_name_of_the_list_picks_no_item():
    listed = records(60)
    listed[30]["note"] = "made from the template"
    text = dump({"templates": listed})
    assert compact_json(text, 600, "list the templates") == compact_json(text, 600)


def test_a_plural_that_is_also_one_name_still_asks_about_every_item():
    listed = [item | {"licence": f"L{at % 7}"} for at, item in enumerate(records(60, words=200))]
    listed[30]["name"] = "packaging"
    output = compact_json(dump(listed), 700, "What are the licences of the packages?")
    header, *rows = json.loads(output)
    place = header["columns"].index("licence")
    assert [row[place] for row in rows] == [item["licence"] for item in listed]


def test_a_field_deep_in_a_nested_list_can_be_asked_of_every_item():
    def workload(item):
        containers = [{"image": f"img-{item['id']}-{side}"} for side in "ab"]
        sizes = {f"limit{n}": item["id"] * n for n in range(1, 40)}
        return item | sizes | {"spec": {"template": {"spec": {"containers": containers}}}}

    output = compact_json(dump(list(map(workload, records(20)))), 700, "which images do they run")
    assert all(f"img-{3000 + at}-b" in output for at in range(20))


def test_a_code_that_spells_a_stop_word_is_sought():
    listed = records(300)
    listed[170]["name"] = "IT"
    assert dump(listed[170]) in compact_json(dump(listed), 400, '{"country": "IT"}')


def test_a_passage_is_centred_on_its_rarest_word():
    text = " ".join(f"bolt-{n} {'is in stock ' * 10}" for n in range(100))
    assert "bolt-50 " in compact_json(dump({"text": text}), 60, "bolt-50")


def test_the_header_says_how_many_match_if_not_all_are_whole():
    listed = records(300)
    for item in listed[5::10]:
        item["name"] = "Refund is late"
    assert "; 30 related to the call contain 'refund'" in checked(listed, 500, "refund")


def test_each_id_that_is_asked_for_gets_a_row():
    wanted = [41, 99, 150, 217, 260]
    query = json.dumps({"ids": [3000 + at for at in wanted]})
    output = compact_json(dump(records(300)), 700, query, unit="bytes")
    assert all(f'"parcel-{at}"' in output for at in wanted)


@pytest.mark.parametrize(("spelled", "asked"), [("", "v"), ("v", ""), ("v", "v")])
def test_a_version_is_found_with_or_without_its_v(spelled, asked):
    listed = [item | {"name": f"{spelled}1.{item['id'] - 3000}.1"} for item in records(300)]
    assert dump(listed[170]) in compact_json(dump(listed), 400, f"{asked}1.170.1")


@pytest.mark.parametrize(
    ("heading", "indent"), [("diff --git a/{0}.py b/{0}.py", "+"), ("{0}:", "  ")]
)
def test_a_matching_line_keeps_the_heading_that_it_stands_under(heading, indent):
    rng, lines = random.Random(5), []
    for name in ("auth", "billing", "cart"):
        lines += [heading.format(name), *(indent + prose(rng, 6) for _ in range(90))]
    lines[160] = f"{indent}zeppelin = 9"
    output = compact_json("\n".join(lines), 250, "zeppelin")
    assert output.index(heading.format("billing")) < output.index("zeppelin")


def test_chinese_prose_goes_on_after_an_address():
    filler = "这是一个很长的说明，没有空格。" * 100
    text = dump({"text": f"请参阅https://example.test/a。{filler}退款需要三天。{filler}"})
    assert "退款需要三天" in compact_json(text, 200, "退款")
