"""What the command tells its workers."""

import os
import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ..._policy import Policy

# Workers find their settings in this directory, and keep their counters there.
_DIRECTORY_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
_FILE = "settings.pickle"


class Settings(NamedTuple):
    """Read once by the command, so that a worker started later cannot see an edited policy."""

    upstream: str
    policy: Policy
    timeout: float
    max_body: int | str
    max_in_flight: int | str = "128MB"
    keep_alive: float = 0
    outbound_proxy: str | None = None
    shadow: bool = False
    policy_header: str | None = None
    named_policies: Mapping[str, Policy] = {}


def share_settings(settings: Settings, directory: str) -> None:
    """Leave the settings for the workers that this process starts."""
    Path(directory, _FILE).write_bytes(pickle.dumps(settings))
    os.environ[_DIRECTORY_VARIABLE] = directory


def shared_settings() -> Settings:
    settings: Settings = pickle.loads(Path(os.environ[_DIRECTORY_VARIABLE], _FILE).read_bytes())
    return settings
