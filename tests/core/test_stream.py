"""`compact_stream` gives the text of `compact_json`, whatever the source and its chunks."""

import io
import json

import pytest

from snugjson import compact_json, compact_stream

from .generators import records
from .reader import size

DATA = json.dumps([item | {"港": "🦩\n"} for item in records(12)], ensure_ascii=False).encode()


def expected():
    return compact_json(DATA, 200, "parcel-7").decode()


def test_a_path_and_a_binary_file_are_sources(tmp_path):
    path = tmp_path / "données.json"
    path.write_bytes(DATA)
    assert compact_stream(path, 200, "parcel-7") == expected()
    with path.open("rb") as file:
        assert compact_stream(file, 200, "parcel-7") == expected()
        assert not file.closed


@pytest.mark.parametrize("step", [1, 2, 3, 64, 10_000])
@pytest.mark.parametrize("kind", [bytes, bytearray, memoryview])
def test_it_does_not_matter_where_chunks_split(step, kind):
    chunks = [kind(DATA[at : at + step]) for at in range(0, len(DATA), step)]
    assert compact_stream(iter([b"", *chunks, b""]), 200, "parcel-7") == expected()


def test_a_file_is_read_from_where_it_stands_and_may_give_short_reads():
    class Trickle(io.BytesIO):
        def read(self, _):
            return super().read(5)

    file = Trickle(b"skip" + DATA)
    file.seek(4)
    assert compact_stream(file, 200, "parcel-7") == expected()


@pytest.mark.parametrize("text", ["", '\ufeff{ "é": 1.0 }\r\n'])
def test_a_stream_that_fits_comes_back_as_a_str(text):
    assert compact_stream([text.encode()], 50) == text


def test_invalid_bytes_that_fit_do_not_pass_the_budget_as_a_str():
    assert compact_stream([b"ab\xff"], 5, unit="bytes") == "ab\ufffd"
    assert size(compact_stream([b"\xff" * 40], 40, unit="bytes"), "bytes") <= 40


def test_an_error_of_the_source_reaches_the_caller(tmp_path):
    def failing():
        yield DATA
        raise ConnectionResetError

    with pytest.raises(ConnectionResetError):
        compact_stream(failing(), 200)
    with pytest.raises(FileNotFoundError):
        compact_stream(tmp_path / "absent.json", 200)


@pytest.mark.one_backend
def test_a_file_past_the_limit_is_refused_before_it_is_read(tmp_path):
    with (tmp_path / "sparse").open("w+b") as file:
        file.truncate(2**31 + 1)
        with pytest.raises(ValueError, match="larger than the limit of 2 GiB"):
            compact_stream(file, 100)
        assert file.tell() == 0
