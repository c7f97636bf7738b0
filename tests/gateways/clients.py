"""Requests from the providers' real clients. Each returns what the model said."""

import anthropic
import httpx2
import openai

from .samples import anthropic_messages, chat_messages, responses_input

KEY = "sk-test-credential-0123456789"


# Each client would otherwise load every root certificate, which takes longer than its request.
def openai_client(url, **options):
    http = httpx2.Client(verify=False)
    return openai.OpenAI(
        base_url=f"{url}/v1", api_key=KEY, max_retries=0, http_client=http, **options
    )


def anthropic_client(url, **options):
    http = httpx2.Client(verify=False)
    return anthropic.Anthropic(
        base_url=url, api_key=KEY, max_retries=0, http_client=http, **options
    )


def chat(url, stream=False):
    with openai_client(url) as client:
        reply = client.chat.completions.create(model="gpt", messages=chat_messages(), stream=stream)
        if not stream:
            return reply.choices[0].message.content
        return "".join(choice.delta.content or "" for chunk in reply for choice in chunk.choices)


def responses(url, stream=False):
    with openai_client(url) as client:
        reply = client.responses.create(model="gpt", input=responses_input(), stream=stream)
        if not stream:
            return reply.output_text
        return "".join(event.delta for event in reply if event.type == "response.output_text.delta")


def messages(url, stream=False, **call):
    with anthropic_client(url) as client:
        reply = client.messages.create(
            model="claude", max_tokens=9, messages=anthropic_messages(**call), stream=stream
        )
        if not stream:
            return reply.content[0].text
        return "".join(event.delta.text for event in reply if event.type == "content_block_delta")


# How to ask, and where the tool result is in the body that arrives.
APIS = {
    "chat": (chat, lambda body: body["messages"][-1]["content"]),
    "responses": (responses, lambda body: body["input"][-1]["output"]),
    "messages": (messages, lambda body: body["messages"][-1]["content"][0]["content"]),
}
