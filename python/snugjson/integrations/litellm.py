"""A callback for the LiteLLM proxy.

    litellm_settings:
      callbacks: [snugjson.integrations.litellm.trimmer]

`trimmer` follows the policy file that the variable SNUGJSON_POLICY names, or the default policy.
SNUGJSON_SHADOW=1 puts it in shadow mode.
"""

import asyncio
import os
from typing import Any

from litellm.integrations.custom_guardrail import CustomGuardrail
from litellm.integrations.custom_logger import CustomLogger

from .._policy import Policy
from ._adapter import Adapter

__all__ = ["TrimCallback", "TrimGuardrail", "trimmer"]


class TrimCallback(Adapter, CustomLogger):
    """Trims each request in the client's own format, before LiteLLM translates it.

    Args:
        policy: The limits, or a function that chooses them. It gets LiteLLM's `data` for the
            request, on the event loop. None means `Policy()`.
        shadow: Send every request on unchanged, and report what would have been cut.
        on_notice: Called on the event loop with each `Notice`.
    """

    def __init_subclass__(cls) -> None:
        # LiteLLM silently skips a callback whose class only inherits the hook.
        super().__init_subclass__()
        cls.async_pre_call_hook = cls.async_pre_call_hook  # type: ignore[method-assign]

    async def async_pre_call_hook(
        self, user_api_key_dict: object, cache: object, data: dict[str, Any], call_type: str
    ) -> dict[str, Any]:
        body = data.get("data") if call_type == "allm_passthrough_route" else data
        if not isinstance(body, dict):
            return data
        outcome = await asyncio.to_thread(self._apply_policy, body, self._policy_for(data))
        body.update(outcome.body)
        # The hook also sees embeddings, images and the like, which have no tool results.
        notices = [notice for notice in outcome.notices if notice.kind != "unknown_format"]
        self._report(outcome._replace(notices=notices))
        return data


def _from_environment() -> TrimCallback:
    file, shadow = os.environ.get("SNUGJSON_POLICY"), os.environ.get("SNUGJSON_SHADOW", "").lower()
    # A typo must not start cutting for an operator who meant only to watch.
    if shadow not in ("", "0", "false", "1", "true"):
        raise ValueError(f"SNUGJSON_SHADOW must be 1 or 0, got {shadow!r}")
    return TrimCallback(Policy.from_toml(file) if file else None, shadow=shadow in ("1", "true"))


trimmer = _from_environment()


class TrimGuardrail(CustomGuardrail):
    """`trimmer` as a guardrail. Callbacks run before guardrails, so only this can follow one."""

    async def async_pre_call_hook(
        self, user_api_key_dict: object, cache: object, data: dict[str, Any], call_type: str
    ) -> dict[str, Any]:
        return await trimmer.async_pre_call_hook(user_api_key_dict, cache, data, call_type)
