import os

import pytest

from .samples import BUDGET, NAMED_POLICIES, POLICY_HEADER
from .servers import OFFLINE, SNUGJSON, Upstream, gateway, start_proxy

os.environ.update(OFFLINE)
pytest.register_assert_rewrite(f"{__package__}.read_back")


@pytest.fixture(scope="session")
def running_upstream():
    with Upstream().running() as upstream:
        yield upstream


@pytest.fixture
def upstream(running_upstream):
    running_upstream.reset()
    return running_upstream


@pytest.fixture(scope="session")
def proxy(running_upstream, tmp_path_factory):
    """The proxy that most tests share, since starting one takes most of a second."""
    directory = tmp_path_factory.mktemp("proxy")
    options = ["--max-body", "1MB", "--log-level", "info", "--policy-header", POLICY_HEADER]
    for name, settings in NAMED_POLICIES.items():
        lines = (f"{key} = {value!r}\n" for key, value in settings.items())
        (directory / f"{name}.toml").write_text("".join(lines))
        options += ["--named-policy", f"{name}={name}.toml"]
    (directory / "netrc").write_text("machine 127.0.0.1 login ana password secret\n")
    env = {"NETRC": "netrc"}
    with start_proxy(directory, running_upstream.url, *options, env=env) as running:
        yield running


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    directory = tmp_path_factory.mktemp("service")
    (directory / "policy.toml").write_text(f"budget = {BUDGET}")
    command = [*SNUGJSON, "serve", "--policy", "policy.toml", "--max-body", "3MB"]
    with gateway(command, directory, health="/health") as running:
        yield running


@pytest.fixture
def anyio_backend():
    return "asyncio"
