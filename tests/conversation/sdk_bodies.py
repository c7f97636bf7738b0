"""Request bodies as the providers' own SDKs write them, caught before they reach a socket."""

import base64
import json
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import anthropic
import botocore.session
import httpx2
import openai
import pytest
from google import genai

from .histories import as_text

URL = "http://127.0.0.1:9"
PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 40
PNG_BASE64 = base64.b64encode(PNG).decode()


class Sent(BaseException):
    """Carries a body out past an SDK's retries, which catch every Exception."""


def caught(send, **request):
    with pytest.raises(Sent) as sent:
        send(**request)
    return sent.value.args[0]


def http_client():
    def catch(request):
        raise Sent(request.read())

    return httpx2.Client(transport=httpx2.MockTransport(catch))


@cache
def openai_client():
    return openai.OpenAI(api_key="none", base_url=URL, http_client=http_client())


@cache
def anthropic_client():
    return anthropic.Anthropic(api_key="none", base_url=URL, http_client=http_client())


@cache
def gemini_client():
    options = {"base_url": URL, "httpx_client": http_client()}
    return genai.Client(vertexai=False, api_key="none", http_options=options)


@cache
def bedrock_client():
    def catch(request, **_):
        raise Sent(request.body)

    client = botocore.session.get_session().create_client(
        "bedrock-runtime",
        region_name="us-east-1",
        endpoint_url=URL,
        aws_access_key_id="none",
        aws_secret_access_key="none",
        config=botocore.config.Config(defaults_mode="legacy"),
    )
    client.meta.events.register("before-send", catch)
    return client


def send_chat(messages):
    return caught(openai_client().chat.completions.create, model="m", messages=messages)


def send_responses(items):
    return caught(openai_client().responses.create, model="m", input=items)


def send_anthropic(messages):
    return caught(anthropic_client().messages.create, model="m", max_tokens=64, messages=messages)


def send_gemini(contents):
    return caught(gemini_client().models.generate_content, model="m", contents=contents)


def send_converse(messages):
    return caught(bedrock_client().converse, modelId="m", messages=messages)


def signature(step):
    return base64.b64encode(step.uses[0].id.encode() * 6).decode()


def chat_step(step):
    if step.question:
        yield {"role": "user", "content": step.question}
    calls = [
        {
            "id": use.id,
            "type": "function",
            "function": {"name": use.name, "arguments": json.dumps(use.arguments)},
        }
        for use in step.uses
    ]
    yield {"role": "assistant", "content": None, "tool_calls": calls}
    for use in step.uses:
        yield {"role": "tool", "tool_call_id": use.id, "content": as_text(use.output)}


def responses_step(step):
    if step.question:
        yield {"role": "user", "content": step.question}
    yield {"type": "reasoning", "id": "rs", "summary": [], "encrypted_content": signature(step)}
    for use in step.uses:
        arguments = json.dumps(use.arguments)
        yield {"type": "function_call", "call_id": use.id, "name": use.name, "arguments": arguments}
    for use in step.uses:
        yield {"type": "function_call_output", "call_id": use.id, "output": as_text(use.output)}


def anthropic_step(step):
    if step.question:
        yield {"role": "user", "content": step.question}
    thinking = {"type": "thinking", "thinking": "look it up", "signature": signature(step)}
    calls = [
        {"type": "tool_use", "id": use.id, "name": use.name, "input": use.arguments}
        for use in step.uses
    ]
    results = [
        {"type": "tool_result", "tool_use_id": use.id, "content": as_text(use.output)}
        for use in step.uses
    ]
    yield {"role": "assistant", "content": [thinking, *calls]}
    yield {"role": "user", "content": results}


def gemini_step(step):
    if step.question:
        yield {"role": "user", "parts": [{"text": step.question}]}
    calls = [
        {"function_call": {"id": use.id, "name": use.name, "args": use.arguments}}
        for use in step.uses
    ]
    calls[0]["thought_signature"] = base64.b64decode(signature(step))
    results = [
        {"function_response": {"id": use.id, "name": use.name, "response": as_object(use.output)}}
        for use in step.uses
    ]
    yield {"role": "model", "parts": calls}
    yield {"role": "user", "parts": results}


def as_object(output):
    return output if isinstance(output, dict) else {"output": output}


def converse_step(step):
    if step.question:
        yield {"role": "user", "content": [{"text": step.question}]}
    thinking = {"reasoningText": {"text": "look it up", "signature": signature(step)}}
    calls = [
        {"toolUse": {"toolUseId": use.id, "name": use.name, "input": use.arguments}}
        for use in step.uses
    ]
    results = [
        {"toolResult": {"toolUseId": use.id, "content": [converse_block(use.output)]}}
        for use in step.uses
    ]
    yield {"role": "assistant", "content": [{"reasoningContent": thinking}, *calls]}
    yield {"role": "user", "content": results}


def converse_block(output):
    return {"json" if isinstance(output, dict) else "text": output}


def inner(history, key):
    return [block for entry in history for block in entry[key] if isinstance(block, dict)]


def chat_places(messages):
    return [(message, "content") for message in messages if message["role"] == "tool"]


def responses_places(items):
    return [(item, "output") for item in items if "output" in item]


def anthropic_places(messages):
    return [(block, "content") for block in inner(messages, "content") if "tool_use_id" in block]


def gemini_places(contents):
    results = filter(None, (part.get("functionResponse") for part in inner(contents, "parts")))
    return [(result, "response") for result in results]


def converse_places(messages):
    results = filter(None, (block.get("toolResult") for block in inner(messages, "content")))
    return [(block, *block) for block in inner(results, "content")]


class Format(NamedTuple):
    history_key: str
    step: Callable
    send: Callable
    places: Callable

    def items(self, steps):
        return [item for step in steps for item in self.step(step)]

    def body(self, steps):
        return self.send(self.items(steps))

    def history(self, body):
        return json.loads(body)[self.history_key]

    def results(self, body):
        return [holder[key] for holder, key in self.places(self.history(body))]

    def without_results(self, body):
        parsed = json.loads(body)
        for holder, key in self.places(parsed[self.history_key]):
            holder[key] = type(holder[key])
        return parsed


FORMATS = {
    "chat": Format("messages", chat_step, send_chat, chat_places),
    "responses": Format("input", responses_step, send_responses, responses_places),
    "anthropic": Format("messages", anthropic_step, send_anthropic, anthropic_places),
    "gemini": Format("contents", gemini_step, send_gemini, gemini_places),
    "converse": Format("messages", converse_step, send_converse, converse_places),
}
CHAT, RESPONSES, ANTHROPIC, GEMINI, CONVERSE = FORMATS.values()

every_format = pytest.mark.parametrize("wire", FORMATS.values(), ids=FORMATS)
