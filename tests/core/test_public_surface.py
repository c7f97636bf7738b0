"""No public name or argument disappears, and none is added by accident."""

import inspect
from operator import attrgetter

import pytest

import snugjson

pytestmark = pytest.mark.one_backend

OPTIONS = (
    "unit='tokens', tokenizer='o200k_base', layout='auto', related_share=0.5, "
    "keep=(), drop=(), hint=None"
)
# Each signature starts like this. Later arguments are free to come.
SIGNATURES = {
    "compact_json": f"text, budget, query=None, *, {OPTIONS}",
    "compact_text": f"text, budget, query=None, *, {OPTIONS}",
    "compact_stream": f"source, budget, query=None, *, {OPTIONS}",
    "expand": f"text, budget, *, path=None, ids=None, fields=None, query=None, offset=0, {OPTIONS}",
    "count_tokens": "text, tokenizer='o200k_base'",
    "Compactor": f"budget, *, {OPTIONS}",
    "Compactor.compact": "self, text, query=None",
    "Compactor.acompact": "self, text, query=None",
    "Compactor.compact_many": "self, texts, queries=None, *, threads=None",
    "ToolOutputTrimmer": (
        "recent_turns=2, max_output_chars=500, preview_chars=200, trimmable_tools=None, *, "
        "compact=False, recent_steps=None, advance_every=1"
    ),
    "Policy": (
        "budget=8000, size_threshold='256KB', batch_ceiling='2MB', tools=<factory>, *, "
        "unit='tokens', tokenizer='o200k_base', layout='auto', related_share=0.5, keep=(), "
        "drop=(), hint=None, cache_size='64MB'"
    ),
    "trim_request": "body, policy=None, *, dry_run=False",
    "cap_batch": "outputs, ceiling, *, names=None",
    "summary_output_limit": "window, request_tokens, model_limit=None",
    "output_limit": "window, measured_tokens, estimated_tokens=0, model_limit=None",
}
FIELDS = {
    "Result": "text changed size input_bytes items_total items_shown kind reason",
    "Batch": "texts changed size input_bytes items_total items_shown",
    "Trimmed": "body notices",
    "Capped": "outputs notices",
    "Notice": "kind tool call_id index bytes_before bytes_after limit limit_value error",
}


def test_the_public_names_are_these():
    names = {name.partition(".")[0] for name in [*SIGNATURES, *FIELDS]}
    assert set(snugjson.__all__) == names | {"BACKEND", "FORMAT_VERSION", "NoRoomError"}
    assert all(hasattr(snugjson, name) and name in dir(snugjson) for name in snugjson.__all__)
    assert not hasattr(snugjson, "compact")


@pytest.mark.parametrize(("name", "expected"), SIGNATURES.items(), ids=SIGNATURES)
def test_no_argument_disappears_or_changes_its_default(name, expected):
    parameters = inspect.signature(attrgetter(name)(snugjson)).parameters.values()
    bare = inspect.Signature([one.replace(annotation=one.empty) for one in parameters])
    assert f"{str(bare)[1:-1]},".startswith(f"{expected},")


@pytest.mark.parametrize(("name", "expected"), FIELDS.items(), ids=FIELDS)
def test_no_field_disappears(name, expected):
    assert set(expected.split()) <= set(inspect.signature(getattr(snugjson, name)).parameters)


def test_the_constants_have_their_types():
    assert snugjson.BACKEND in ("rust", "python")
    assert type(snugjson.FORMAT_VERSION) is int
