import os

import pytest

from .servers import OFFLINE, Upstream

os.environ.update(OFFLINE)


@pytest.fixture(scope="session")
def running_upstream():
    with Upstream().running() as upstream:
        yield upstream


@pytest.fixture
def upstream(running_upstream):
    running_upstream.reset()
    return running_upstream


@pytest.fixture
def anyio_backend():
    return "asyncio"
