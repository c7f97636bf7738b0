"""Records in a Redis or Valkey server, which the replicas of a gateway share."""

import math
from collections.abc import Sequence
from typing import cast

try:
    from redis import Redis
    from redis.backoff import NoBackoff
    from redis.retry import Retry
except ImportError as error:
    raise ImportError("a Redis store needs the extra: pip install 'snugjson[redis]'") from error


class RedisStore:
    def __init__(self, url: str, ttl: float, timeout: float) -> None:
        self._milliseconds = math.ceil(ttl * 1000)
        try:
            self._client = Redis.from_url(
                url,
                socket_timeout=timeout,
                socket_connect_timeout=timeout,
                # Once, for a connection that the server closed while it was idle.
                retry=Retry(NoBackoff(), 1),
            )
            # This opens no socket, and finds an unknown option now and not in each request.
            self._client.connection_pool.make_connection()
        except (TypeError, ValueError):
            # The client's message can quote a part of the password.
            raise ValueError("store: the Redis URL has a bad port or option") from None

    def get_all(self, keys: Sequence[str]) -> list[bytes | None]:
        # No command names two keys, so a proxy in front of a cluster can route each.
        pipeline = self._client.pipeline(transaction=False)
        for key in keys:
            pipeline.get(key)
        return cast("list[bytes | None]", pipeline.execute())

    def put_all(self, records: Sequence[tuple[str, bytes]]) -> list[bytes]:
        pipeline = self._client.pipeline(transaction=False)
        for key, record in records:
            pipeline.set(key, record, nx=True, px=self._milliseconds)
            pipeline.getex(key, px=self._milliseconds)
        return cast("list[bytes]", pipeline.execute()[1::2])
