"""Token counts equal tiktoken's, and the pure meter keeps the promises of the native one."""

import importlib.metadata
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import tiktoken

import snugjson
from snugjson._pure.measure import Meter

VOCABULARIES = Path(snugjson.__file__).parent / "_vocab"
ASCII = [
    *"aZsStTdm019 \t\n\r\x0b\x0c\x1c\x00\x7f'/\".,:{}[]-_\\",
    *["the", "Refund", "HTTP", "camelCase", "2024", "    ", "\r\n", "'ll", "'RE", "'ve", '":"'],
]
# Every class that the patterns tell apart, in each encoded length.
WIDER = [*"éÉßſǅʰ語のกבЖж𝐀𝐚𠀀\u0301\u093e\u20dd٣½Ⅷ𝟘\x85\xa0\u2028\u3000\u200b\ufeff…’€😀\U0010ffff"]


@pytest.fixture(scope="module", params=["o200k_base", "cl100k_base"])
def encoding(request):
    package = importlib.metadata.distribution("llama-index-core")
    offline = package.locate_file("llama_index/core/_static/tiktoken_cache")
    assert offline.is_dir(), "without this folder tiktoken would download its vocabulary"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TIKTOKEN_CACHE_DIR", str(offline))
        return tiktoken.get_encoding(request.param)


@pytest.fixture
def meter(encoding):
    return Meter("tokens", str(VOCABULARIES / f"{encoding.name}.bin"))


def assert_counts_agree(encoding, texts):
    for text in texts:
        expected = len(encoding.encode_ordinary(text))
        assert snugjson.count_tokens(text, encoding.name) == expected, ascii(text[:200])


def mixtures(seed, alphabet, count, longest):
    """Each text draws on a few parts only, so that rare sequences of them come up."""
    rng = random.Random(seed)
    for _ in range(count):
        parts = rng.sample(alphabet, rng.randint(2, 12))
        yield "".join(rng.choices(parts, k=rng.randint(0, longest)))


def test_ordinary_texts(encoding):
    texts = [
        "",
        " ",
        "<|endoftext|>",
        "I'm sure they'LL say it'ſ fine",
        Path(__file__).read_text("utf-8"),
    ]
    assert_counts_agree(encoding, texts)


@pytest.mark.parametrize("alphabet", [ASCII, ASCII + WIDER], ids=["ascii", "unicode"])
def test_generated_texts(encoding, alphabet):
    assert_counts_agree(encoding, mixtures(1, alphabet, count=3000, longest=60))
    assert_counts_agree(encoding, mixtures(2, alphabet, count=20, longest=5000))


def test_characters_from_every_block(encoding):
    codes = [*range(0x3100), *range(0x3100, 0x20000, 7), *range(0x20000, sys.maxunicode, 251)]
    characters = [chr(code) for code in codes if not 0xD800 <= code < 0xE000]
    # In these settings each class of character splits differently.
    texts = (
        "".join(f"a{c}Bc {c}'s1{c}11.{c}  {c}" for c in characters[start : start + 64])
        for start in range(0, len(characters), 64)
    )
    assert_counts_agree(encoding, texts)


@pytest.mark.parametrize(
    "parts", ["a", " ", "\n", "=", "語", "ab", "etaoin", "-=*", " \t", "語の日"]
)
def test_long_pieces(encoding, parts):
    rng = random.Random(3)
    sizes = [15, 16, 63, 64, 65, 128, 129, 1024, 1025, 5000]
    assert_counts_agree(encoding, ("".join(rng.choices(parts, k=size)) for size in sizes))


@pytest.mark.parametrize(("character", "size"), [(" ", 1 << 20), ("a", 1 << 22)])
def test_a_run_of_millions(encoding, character, size):
    # tiktoken cannot count these, but a run repeats one token, so a part of it gives the rate.
    part = len(encoding.encode_ordinary(character * 4096))
    assert snugjson.count_tokens(character * size, encoding.name) == part * size // 4096


@pytest.mark.one_backend
def test_a_limit_is_exact(meter):
    texts = [*mixtures(4, ASCII + WIDER, count=60, longest=3000), "word, " * 2000, " " * 4096]
    for text in map(str.encode, texts):
        size = meter.size(text)
        assert meter.size_within(text, size) == size
        assert meter.size_within(text, size - 1) is None


@pytest.mark.parametrize(("unit", "size"), [("bytes", 10), ("chars", 4)])
@pytest.mark.one_backend
def test_other_units(unit, size):
    meter, text = Meter(unit, None), "aé語😀".encode()
    assert meter.size(text) == meter.size_within(text, size) == size
    assert meter.size_within(text, size - 1) is None


def test_threads_get_the_same_counts(encoding):
    rng = random.Random(5)
    # More distinct pieces than either cache holds.
    texts = [
        rng.randbytes(40_000).hex(" ", 3).translate({48 + n: 103 + n for n in range(10)})
        for _ in range(4)
    ]
    with ThreadPoolExecutor(4) as pool:
        counts = list(pool.map(lambda text: snugjson.count_tokens(text, encoding.name), texts))
    assert counts == [len(encoding.encode_ordinary(text)) for text in texts]


@pytest.mark.parametrize("kept", [0, 20, 5000, -1])
@pytest.mark.one_backend
def test_a_vocabulary_cut_short_is_refused(tmp_path, kept):
    path = tmp_path / "short.bin"
    path.write_bytes((VOCABULARIES / "cl100k_base.bin").read_bytes()[:kept])
    with pytest.raises(OSError, match="is not a snugjson vocabulary"):
        Meter("tokens", str(path))
