"""An invented table of parcels, and its view as a model gets it after a question."""

import json
import random
from collections import defaultdict
from datetime import datetime, timedelta

from snugjson import Policy, trim_request

from ..core.reader import check_json, load
from ..core.statements import ABSENT

DEPOTS = ("Lyon", "Porto", "Graz", "Turku", "Gent", "Split")


def parcels(count=160):
    rng = random.Random(21)
    items = []
    for at in range(count):
        sent = datetime(2030, 1, 1) + timedelta(seconds=rng.randrange(2 * 365 * 86400))
        items.append(
            {
                "id": 4000 + at,
                "name": f"parcel-{at}",
                "depot": rng.choice(DEPOTS),
                "status": rng.choices(("delivered", "waiting", "returned"), (16, 3, 1))[0],
                "sent_at": f"{sent:%Y-%m-%dT%H:%M:%SZ}",
                "price": rng.randrange(5, 2000),
                "delay_minutes": rng.randrange(130),
                "insured": rng.random() > 0.06,
                "courier": rng.choice(("Ida", "Omar", "Wen")) if at % 23 else None,
            }
        )
    return items


class View:
    """What a model gets of `value` after `turns`, which has been found to be true.

    The person and the model take turns. If the model has the last, it says that as it calls.
    """

    def __init__(self, value, *turns, budget=1000):
        text = json.dumps(value)
        messages = [
            {"role": ("user", "assistant")[at % 2], "content": turn}
            for at, turn in enumerate(turns)
        ]
        if len(turns) % 2 or not turns:
            messages.append({"role": "assistant", "content": None})
        function = {"name": "fetch", "arguments": "{}"}
        messages[-1]["tool_calls"] = [{"id": "c1", "type": "function", "function": function}]
        messages.append({"role": "tool", "tool_call_id": "c1", "content": text})
        body = trim_request({"messages": messages}, Policy(budget, read_back="off", hint=None)).body
        self.text = body["messages"][-1]["content"]
        assert self.text != text
        check_json(load(self.text), load(text))

    @property
    def header(self):
        return json.loads(self.text)[0]

    @property
    def sentence(self):
        return self.header["…"]

    @property
    def items(self):
        """The fields that each shown item has, by its id, whether it is a row or an object."""
        header, *lines = json.loads(self.text)
        shown = []
        for line in lines:
            if isinstance(line, list):
                more = line.pop() if isinstance(line[-1], dict) else {}
                shown.append(dict(zip(header["columns"], line, strict=False)) | more)
            elif isinstance(line, dict):
                # An object that counts no hidden fields has all of its item's.
                shown.append(line if "…" in line else defaultdict(lambda: ABSENT, line))
        return {item["id"]: item for item in shown}

    def lacking(self, items, *fields):
        """The ids of those `items` that do not show their name and `fields` as they are."""
        shown = self.items

        def shows(item, field):
            try:
                return shown[item["id"]][field] == item.get(field, ABSENT)
            except KeyError:
                return False

        return [it["id"] for it in items if not all(shows(it, own) for own in ("name", *fields))]
