"""What the two OpenAI adapters share: one request, with every failure as a ModelError."""

import json
from abc import ABC, abstractmethod
from typing import Any

import openai

from bot.agent.model import ModelError, ModelReply, Prompt

_STATUS_CAUSES = {
    400: "the provider refused the request (400); check KBLI_MODEL and KBLI_MODEL_API",
    401: "OPENAI_API_KEY was refused (401)",
    403: "OPENAI_API_KEY may not use this model (403)",
    404: "the model or API was not found (404); check KBLI_MODEL and KBLI_MODEL_API",
    429: "the provider is limiting requests (429)",
}


def connect(api_key: str, base_url: str | None) -> openai.AsyncOpenAI:
    # The loop retries, and its deadline cancels the call; the SDK's timeout is no deadline.
    return openai.AsyncOpenAI(
        api_key=api_key,
        base_url=base_url or "https://api.openai.com/v1",
        max_retries=0,
        timeout=openai.Timeout(None, connect=5),
    )


class OpenAIModel(ABC):
    path: str

    def __init__(
        self, client: openai.AsyncOpenAI, name: str, effort: str | None, max_output_tokens: int
    ) -> None:
        self.name = name
        self._client = client
        self._effort = effort
        self._max_output_tokens = max_output_tokens

    @abstractmethod
    def _request(self, prompt: Prompt) -> dict[str, Any]: ...

    @abstractmethod
    def _reply(self, body: Any) -> ModelReply: ...

    async def respond(self, prompt: Prompt) -> ModelReply:
        body = without_nulls({"model": self.name, "store": False} | self._request(prompt))
        try:
            # Plain JSON both ways keeps fields that the SDK's types do not know.
            text = await self._client.post(self.path, cast_to=str, body=body)
        except openai.APIStatusError as error:
            raise _status_error(error) from error
        except openai.APIConnectionError as error:
            unsent = type(error.__cause__).__name__.startswith("Connect")
            raise ModelError(
                "the provider could not be reached", retry=True, billed=not unsent
            ) from error
        try:
            return self._reply(json.loads(text))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise ModelError(
                "the provider's reply was malformed", retry=True, billed=True
            ) from error


def without_nulls(item: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in item.items() if value is not None}


def _status_error(error: openai.APIStatusError) -> ModelError:
    status = error.status_code
    if "insufficient_quota" in (error.type, error.code):
        return ModelError("the provider account is out of credit", retry=False)
    after = error.response.headers.get("retry-after", "")
    return ModelError(
        _STATUS_CAUSES.get(status, f"the provider failed ({status})"),
        retry=status in (408, 409, 429) or status >= 500,
        wait=float(after) if after.replace(".", "", 1).isdecimal() else None,
    )
