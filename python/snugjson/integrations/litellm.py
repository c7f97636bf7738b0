"""A callback for the LiteLLM proxy.

    litellm_settings:
      callbacks: [snugjson.integrations.litellm.trimmer]

`trimmer` follows the policy file that the variable SNUGJSON_POLICY names, or the default policy.
SNUGJSON_SHADOW=1 puts it in shadow mode, and its notices in LiteLLM's log.
"""

import asyncio
import logging
import os
from collections.abc import Mapping
from contextvars import ContextVar
from datetime import datetime
from typing import Any, NamedTuple

import litellm
from litellm.integrations.custom_guardrail import CustomGuardrail
from litellm.integrations.custom_logger import CustomLogger
from litellm.types.utils import CallTypes

from .._policy import Policy
from ._adapter import Adapter, logger

__all__ = ["TrimCallback", "TrimGuardrail", "trimmer"]

# On these routes LiteLLM calls the deployment hook with the request still in the client's format.
_DEPLOYED_ROUTES = ("acompletion", "aresponses", "anthropic_messages")


class _Deferred(NamedTuple):
    """A request that is to be trimmed once its deployment is chosen."""

    route: str
    policy: Policy | None


# For the request that is being served, by the id of the callback that deferred it.
_deferred: ContextVar[Mapping[int, _Deferred | None]] = ContextVar("snugjson_deferred")


class TrimCallback(Adapter, CustomLogger):
    """Trims each request in the client's own format, after LiteLLM's guardrails have seen it.

    A guardrail must see a result whole: a cut can hide a value from the pattern that masks it.

    Args:
        policy: The limits, or a function that chooses them. It gets LiteLLM's `data` for the
            request, on the event loop. None means `Policy()`.
        shadow: Send every request on unchanged, and report what would have been cut.
        on_notice: Called on the event loop with each `Notice`.
    """

    # When it last found a guardrail behind it in LiteLLM's list of callbacks.
    _moved_at: datetime | None = None

    def __init_subclass__(cls) -> None:
        # LiteLLM silently skips a callback whose class only inherits the hook.
        super().__init_subclass__()
        cls.async_pre_call_hook = cls.async_pre_call_hook  # type: ignore[method-assign]

    async def async_pre_call_hook(
        self, user_api_key_dict: Any, cache: object, data: dict[str, Any], call_type: Any
    ) -> dict[str, Any]:
        has_guardrails = any(map(_is_guardrail, litellm.callbacks))
        self._move_behind_guardrails()
        # The guardrails of a fallback model run only once the router has turned to that model.
        is_deferred = has_guardrails and call_type in _DEPLOYED_ROUTES
        deferred = _Deferred(call_type, self._policy_for(data)) if is_deferred else None
        _deferred.set({**_deferred.get({}), id(self): deferred})
        if is_deferred:
            return data
        if has_guardrails and self._began_before_the_move(data):
            # LiteLLM goes through its callbacks in the order that they had when the request began.
            from litellm.proxy.proxy_server import proxy_logging_obj

            data = await proxy_logging_obj.pre_call_hook(
                user_api_key_dict, data, call_type, guardrails_only=True
            )
        return await self._trim_route(data, call_type)

    async def async_pre_call_deployment_hook(
        self, kwargs: dict[str, Any], call_type: CallTypes | None
    ) -> dict[str, Any] | None:
        deferred = _deferred.get({}).get(id(self))
        # Where LiteLLM translates one API into another, it calls this again with the other's type.
        if deferred is None or call_type != deferred.route:
            return None
        return await self._trim(kwargs, deferred.policy)

    def _move_behind_guardrails(self) -> None:
        """LiteLLM lists guardrails after callbacks, and adds more of them while it runs."""
        callbacks = litellm.callbacks
        if self in callbacks and any(map(_is_guardrail, callbacks[callbacks.index(self) :])):
            # A new list, since other requests may be part of the way through this one.
            litellm.callbacks = [*(other for other in callbacks if other is not self), self]
            self._moved_at = datetime.now()

    def _began_before_the_move(self, data: dict[str, Any]) -> bool:
        began = getattr(data.get("litellm_logging_obj"), "start_time", None)
        return self._moved_at is not None and (began is None or began <= self._moved_at)

    async def _trim_route(self, data: dict[str, Any], call_type: str) -> dict[str, Any]:
        body = data.get("data") if call_type == "allm_passthrough_route" else data
        if isinstance(body, dict):
            body.update(await self._trim(body, self._policy_for(data)))
        return data

    async def _trim(self, body: dict[str, Any], policy: Policy | None) -> dict[str, Any]:
        outcome = await asyncio.to_thread(self._apply_policy, body, policy)
        # The hook also sees embeddings, images and the like, which have no tool results.
        notices = [notice for notice in outcome.notices if notice.kind != "unknown_format"]
        self._report(outcome._replace(notices=notices))
        trimmed: dict[str, Any] = outcome.body
        return trimmed


class TrimGuardrail(CustomGuardrail):
    """`trimmer` as a guardrail, which LiteLLM can turn on for some keys, teams or models only."""

    async def async_pre_call_hook(
        self, user_api_key_dict: object, cache: object, data: dict[str, Any], call_type: str
    ) -> dict[str, Any]:
        return await trimmer._trim_route(data, call_type)


def _is_guardrail(callback: object) -> bool:
    return isinstance(callback, CustomGuardrail) and not isinstance(callback, TrimGuardrail)


def _from_environment() -> TrimCallback:
    file, shadow = os.environ.get("SNUGJSON_POLICY"), os.environ.get("SNUGJSON_SHADOW", "").lower()
    # A typo must not start cutting for an operator who meant only to watch.
    if shadow not in ("", "0", "false", "1", "true"):
        raise ValueError(f"SNUGJSON_SHADOW must be 1 or 0, got {shadow!r}")
    if is_shadow := shadow in ("1", "true"):
        _show_notices()
    return TrimCallback(Policy.from_toml(file) if file else None, shadow=is_shadow)


def _show_notices() -> None:
    """Notices are all that shadow mode gives, and LiteLLM sets up no logger but its own."""
    if logger.level == logging.NOTSET:
        logger.setLevel(logging.INFO)
    if not logger.hasHandlers():
        handler = logging.StreamHandler()
        handler.setFormatter(logging.Formatter("%(asctime)s - snugjson:%(levelname)s: %(message)s"))
        logger.addHandler(handler)


trimmer = _from_environment()
