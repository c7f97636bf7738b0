import pytest
from snugjson._policy import _default_policy


@pytest.fixture(autouse=True)
def _fresh_default_policy():
    """Keeps the default policy's cache from answering for the other backend."""
    _default_policy.cache_clear()
