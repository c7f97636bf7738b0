"""What a command tells its workers."""

import os
import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ..._policy import Policy
from .recording import Recording

# Workers find their settings in this directory, and keep their counters there.
_DIRECTORY_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
_FILE = "settings.pickle"


class Upstream(NamedTuple):
    """Where a proxy sends requests, and how it gets there."""

    url: str
    keep_alive: float
    outbound_proxy: str | None


class Settings(NamedTuple):
    """Read once by the command, so that a worker started later cannot see an edited policy.

    With no `upstream`, the workers answer with the trimmed body and send nothing on.
    """

    policy: Policy
    timeout: float
    max_body: int | str
    max_in_flight: int | str
    upstream: Upstream | None = None
    recording: Recording | None = None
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
