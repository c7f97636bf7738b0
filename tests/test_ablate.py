"""The ablation tool turns off what it says that it does, and counts what that costs."""

import json

import pytest
from tools import ablate

from .conversation.parcels import parcels

pytestmark = pytest.mark.one_backend

ITEMS = parcels()
CALL = {"tool": "fetch", "arguments": {}}
# For each mechanism, a talk whose view depends on it.
TALKS = {
    "dates": ["Which were sent in March 2031?"],
    "limits": ["Which cost over $1850?"],
    "categories": ["Which are at Graz?"],
    "presence": ["Which have no courier?"],
    "denials": ["Which were not delivered?"],
    "extremes": ["Which is the cheapest?"],
    "each-group": ["What was the highest price at each depot?"],
    "onward": ["Which is the cheapest?"],
    "word-ranking": ["Where is parcel-77?"],
    "named-columns": ["List the depot of each."],
    "notable-items": ["Show them."],
    "header-facts": ["The total price by depot?"],
    "header-reading": ["Which are at Graz?"],
    "dropped-ids": ["Show them."],
    "every-item": ["Which are at Graz?"],
    "featured-items": ["Where is parcel-77?"],
    "wider-matches": ["Which cost over $1850?"],
    "row-growth": ["Show them."],
    "earlier-turns": ["Which are at Graz?", "There are some.", "Show me those."],
    "model-words": ["Go on.", "I will look for parcel-77."],
}
TABLES = {
    "every-item": ITEMS[:40],
    "row-growth": ITEMS[:40],
    # Few gaps, so that each has a marker.
    "dropped-ids": [it | {"status": "waiting"} for it in ITEMS],
}


@pytest.mark.parametrize("mechanism", ablate.MECHANISMS)
def test_turning_a_mechanism_off_changes_a_view(mechanism):
    """This fails if a replaced name is gone, or if the engine no longer goes through it."""
    items = TABLES.get(mechanism, ITEMS)
    turns = [(("user", "assistant")[at % 2], it) for at, it in enumerate(TALKS[mechanism])]
    task, views = ablate.Task(json.dumps(items), CALL, turns, []), []
    for without in ((), (mechanism,), ()):
        with ablate.fallback_without(*without):
            views.append(ablate.view_of(task, 700))
    assert views[0] == views[2] != views[1]
    # A stand-in that raised would leave a plain cut.
    assert json.loads(views[1])[0]["…"].startswith(f"{len(items)} items")


def test_a_corpus_in_either_form_is_scored(tmp_path, capsys):
    march = [it["name"] for it in ITEMS if it["sent_at"].startswith("2031-03")]
    dear = [[it["name"], str(it["price"])] for it in ITEMS if it["price"] > 1900]
    tasks = [
        {"question": "Which were sent in March 2031?", "shows": march},
        {"turns": [["user", "Which cost over $1900?"]], "evidence": [[["nowhere"]], dear]},
        # The two are shown, but not on one line. Nor is 400 the id 4000.
        {"question": "Show them.", "evidence": [[["parcel-0", "parcel-159"]], [["400"]]]},
    ]
    (tmp_path / "parcels.json").write_text(json.dumps(ITEMS))
    (tmp_path / "tasks.json").write_text(
        json.dumps([{"file": "parcels.json"} | it for it in tasks])
    )
    ablate.main([str(tmp_path), "--budget", "700", "--only", "dates", "limits", "model-words"])
    summary, _, _, *rows = capsys.readouterr().out.splitlines()
    assert summary == "2 of 3 tasks are met at 700 tokens."
    assert [row.split() for row in rows] == [
        ["dates", "1", "0"],
        ["limits", "1", "0"],
        ["model-words", "0", "0"],
    ]
