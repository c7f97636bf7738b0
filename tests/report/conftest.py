import pytest

from .recordings import Command


@pytest.fixture
def report(tmp_path, capsys):
    return Command(tmp_path, capsys)
