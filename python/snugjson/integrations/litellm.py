"""A callback for the LiteLLM proxy.

    litellm_settings:
      callbacks: [snugjson.integrations.litellm.trimmer]

`trimmer` follows the policy file that the variable SNUGJSON_POLICY names, or the default policy.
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
        policy: The limits. None means `Policy()`.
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
        trimmed = await asyncio.to_thread(self._apply_policy, body)
        body.update(trimmed.body)
        # The hook also sees embeddings, images and the like, which have no tool results.
        self._report(notice for notice in trimmed.notices if notice.kind != "unknown_format")
        return data


_policy_file = os.environ.get("SNUGJSON_POLICY")
trimmer = TrimCallback(Policy.from_toml(_policy_file) if _policy_file else None)


class TrimGuardrail(CustomGuardrail):
    """`trimmer` as a guardrail. Callbacks run before guardrails, so only this can follow one."""

    async def async_pre_call_hook(
        self, user_api_key_dict: object, cache: object, data: dict[str, Any], call_type: str
    ) -> dict[str, Any]:
        return await trimmer.async_pre_call_hook(user_api_key_dict, cache, data, call_type)
