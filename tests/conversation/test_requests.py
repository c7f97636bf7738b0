"""What holds for a request in every format."""

import copy
import dataclasses
import json
from itertools import pairwise

import pytest

from snugjson import Notice, Policy, count_tokens, trim_request

from .histories import Step, Use, as_text, conversation, listing, note, one_call, records, size
from .sdk_bodies import CHAT, every_format

TEXT_OR_OBJECT = pytest.mark.parametrize(
    "output", [listing(), {"total": 60, "items": records()}], ids=["text", "object"]
)


@every_format
@TEXT_OR_OBJECT
def test_the_answer_survives_within_the_budget(wire, output):
    body = wire.body(one_call(output, arguments={"filter": {"names": ["sample-41"]}}))
    request = trim_request(body, Policy(400))
    (before,), (after,) = wire.results(body), wire.results(request.body)
    assert count_tokens(as_text(after)) <= 400 < count_tokens(as_text(before))
    assert note(41) in as_text(after)
    assert type(after) is type(before)
    assert request.notices == [
        Notice("trimmed", "search", "c1", 0, size(before), size(after), "budget", 400)
    ]


@every_format
@TEXT_OR_OBJECT
def test_messages_order_ids_arguments_and_signatures_are_unchanged(wire, output):
    body = wire.body(conversation(5, parallel=3, output=output))
    request = trim_request(body, Policy(300))
    assert len(request.notices) == 15
    assert wire.without_results(request.body) == wire.without_results(body)


@every_format
@TEXT_OR_OBJECT
def test_a_dict_and_its_bytes_get_the_same_results(wire, output):
    body = wire.body(conversation(2, parallel=2, output=output))
    parsed = json.loads(body)
    untouched = copy.deepcopy(parsed)
    from_dict, from_bytes = trim_request(parsed, Policy(300)), trim_request(body, Policy(300))
    assert from_dict.body == json.loads(from_bytes.body) != parsed
    assert from_dict.notices == from_bytes.notices
    assert parsed == untouched


@every_format
@pytest.mark.parametrize("limits", [{"budget": 300}, {"batch_ceiling": "3KB"}])
def test_a_growing_conversation_keeps_its_prefix(wire, limits):
    steps = conversation(12, parallel=2)
    steps[5:5] = conversation(1, steps=2, output={"items": records()})
    # A new policy each time, so that no cache can make it so.
    sent = [
        trim_request(wire.body(steps[:count]), Policy(**limits))
        for count in range(1, len(steps) + 1)
    ]
    for old, new in pairwise(sent):
        history = wire.history(old.body)
        assert wire.history(new.body)[: len(history)] == history
        assert len(new.notices) > len(old.notices)
        # The bytes too, up to where the history ends.
        assert new.body.startswith(old.body[: old.body.rindex(b"]")])


@every_format
def test_a_reused_id_belongs_to_the_call_before_it(wire):
    steps = [Step([Use("c", "search", {"q": f"sample-{n}"}, listing())], "go") for n in (23, 41)]
    first, second = map(as_text, wire.results(trim_request(wire.body(steps), Policy(300)).body))
    assert note(23) in first
    assert note(41) in second


@every_format
def test_parallel_results_are_paired_by_id_in_any_order(wire):
    uses = [Use(f"c{n}", "search", {"q": f"sample-{n}"}, listing()) for n in (23, 41)]
    items = wire.items([Step(uses, "go")])
    blocks = items[-1].get("parts") or items[-1].get("content")
    swapped = blocks if isinstance(blocks, list) else items
    swapped[-2:] = swapped[:-3:-1]
    first, second = map(as_text, wire.results(trim_request(wire.send(items), Policy(300)).body))
    assert note(41) in first
    assert note(23) in second


@every_format
def test_a_request_that_fits_is_the_same_object_and_so_is_a_second_pass(wire):
    body = wire.body(conversation(2))
    short = trim_request(body, Policy(300)).body
    for fitting, policy in [(body, None), (json.loads(body), None), (short, Policy(300))]:
        request = trim_request(fitting, policy)
        assert request.body is fitting
        assert request.notices == []


@every_format
def test_a_dry_run_gives_the_notices_alone(wire):
    raw = wire.body(conversation(2))
    for body in (raw, json.loads(raw)):
        dry = trim_request(body, Policy(300), dry_run=True)
        assert dry.body is body
        assert dry.notices == trim_request(body, Policy(300)).notices != []


@every_format
@pytest.mark.parametrize("budget", [1, 2, 5, 12, 30])
def test_an_object_stays_an_object_at_any_budget(wire, budget):
    body = wire.body(one_call({"items": records()}))
    (after,) = wire.results(trim_request(body, Policy(budget)).body)
    assert type(after) is type(wire.results(body)[0])
    assert count_tokens(as_text(after)) <= budget or after == {"…": "[Trimmed]"}


@every_format
def test_a_failure_in_one_result_leaves_the_others_trimmed(wire):
    def counter(text):
        if "poison" in text:
            raise RuntimeError(text)
        return len(text)

    uses = [Use("a", "search", {}, listing()), Use("b", "lab", {}, "poison " * 900)]
    body = wire.body([Step([*uses, uses[0]._replace(id="c")], "go")])
    request = trim_request(body, Policy(900, tokenizer=counter))
    before, after = wire.results(body), wire.results(request.body)
    assert [new == old for new, old in zip(after, before, strict=True)] == [False, True, False]
    assert request.notices[1] == Notice("failed", "lab", "b", 1, error="RuntimeError")


@every_format
def test_no_value_of_the_wrong_type_raises_or_fails(wire):
    body = json.loads(wire.body(one_call({"items": listing(2)}, arguments={"q": "x"})))
    policy = Policy(20)

    def places(value):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            if isinstance(value[key], dict | list):
                yield from places(value[key])

    kinds = set()
    for holder, key in places(body):
        original = holder[key]
        for holder[key] in (None, 7, "", "x", [], [[]], [{}], {}, {"type": {}}):
            from_dict = trim_request(body, policy)
            assert (
                json.loads(trim_request(json.dumps(body).encode(), policy).body) == from_dict.body
            )
            kinds.update(notice.kind for notice in from_dict.notices)
        holder[key] = original
    assert kinds == {"trimmed", "unknown_format"}


@pytest.mark.parametrize(
    "body", [{}, {"prompt": "hi"}, {"messages": "hi"}, {"contents": [1]}, [], None, b"[]", b"7"]
)
def test_an_unknown_body_comes_back_with_a_notice(body):
    request = trim_request(body)
    assert request.body is body
    assert request.notices == [Notice("unknown_format")]


def test_a_malformed_body_comes_back_with_a_notice():
    good = CHAT.body(conversation(1))
    for body in (b"", good[:-1], good + b"}", good.replace(b"question", b"\xff"), b"[" * 100_000):
        request = trim_request(body, Policy(100))
        assert request.body is body
        assert [notice.kind for notice in request.notices] == ["malformed"]
    assert "line 2, column 1" in str(trim_request(good + b"\n}").notices[0])


def test_a_notice_is_one_line_with_no_content():
    body = CHAT.body(one_call("secret " * 900, "a\nb", {"q": "secret"}))
    (notice,) = trim_request(body, Policy(50)).notices
    assert "secret" not in repr(dataclasses.asdict(notice))
    assert str(notice) == (
        f"trimmed result 0 of 'a\\nb' (call 'c1') "
        f"from 6300 to {notice.bytes_after} bytes (budget 50)"
    )


def test_a_policy_of_the_wrong_type_is_refused():
    with pytest.raises(TypeError, match="policy"):
        trim_request({}, {"budget": 5})
