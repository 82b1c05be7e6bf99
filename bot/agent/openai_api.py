"""What the two OpenAI adapters share: one request, with every failure as a ModelError."""

import re
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import replace
from typing import Any

import aiohttp
import openai
from httpx2 import Response

from bot.agent.model import ModelError, ModelReply, Prompt

_STATUS_CAUSES = {
    400: "the provider refused the request (400); check KBLI_MODEL and KBLI_MODEL_API",
    401: "OPENAI_API_KEY was refused (401)",
    403: "OPENAI_API_KEY may not use this model (403)",
    404: "the model or API was not found (404); check KBLI_MODEL and KBLI_MODEL_API",
    422: "the provider refused the request (422); check KBLI_MODEL and KBLI_MODEL_API",
    429: "the provider is limiting requests (429)",
}
_NOT_CONNECTED = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError)
_INVALID = (400, 422)
_IDENTIFIER = re.compile(r"[\w.:\[\]-]{1,100}", re.ASCII)


def connect(api_key: str, base_url: str | None) -> openai.AsyncOpenAI:
    # The loop retries, and its deadline cancels the call; the SDK's timeout is no deadline.
    return openai.AsyncOpenAI(
        api_key=api_key,
        base_url=base_url or "https://api.openai.com/v1",
        max_retries=0,
        # In a crowd, the default transport takes much more of the processor.
        http_client=openai.DefaultAioHttpClient(),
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
        self._renamed: dict[str, str | None] = {}

    @abstractmethod
    def _request(self, prompt: Prompt) -> dict[str, Any]: ...

    @abstractmethod
    def _reply(self, body: Any) -> ModelReply: ...

    def _stand_ins(self, refusal: str) -> dict[str, str | None]:
        """For each field that the refusal names and that we can spare: another name, or none."""
        return {}

    async def respond(self, prompt: Prompt) -> ModelReply:
        body = without_nulls({"model": self.name, "store": False} | self._request(prompt))
        response = await self._post(body, self._renamed)
        try:
            answer = response.json()
            if answer.get("status") != "failed":
                request_id = response.headers.get("x-request-id")
                return replace(self._reply(answer), request_id=request_id)
            cause = "the provider failed while answering"
        except (ValueError, LookupError, TypeError, AttributeError):
            cause = "the provider's reply was malformed"
        raise ModelError(cause, retry=True, billed=True, details=_identifiers(response))

    async def _post(self, body: dict[str, Any], renamed: dict[str, str | None]) -> Response:
        sent = {name: value for key, value in body.items() if (name := renamed.get(key, key))}
        try:
            # Plain JSON both ways keeps fields that the SDK's types do not know.
            response = await self._client.post(self.path, cast_to=Response, body=sent)
        except openai.APIStatusError as error:
            refused = self._stand_ins(error.response.text) if error.status_code in _INVALID else {}
            if refused.keys() - renamed.keys():
                return await self._post(body, renamed | refused)
            raise _status_error(error.response) from error
        except openai.APIConnectionError as error:
            unsent = isinstance(error.__cause__ and error.__cause__.__cause__, _NOT_CONNECTED)
            raise ModelError(
                "the provider could not be reached", retry=True, billed=not unsent
            ) from error
        self._renamed = self._renamed | renamed
        return response


def without_nulls(item: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in item.items() if value is not None}


def _status_error(response: Response) -> ModelError:
    status, details = response.status_code, _identifiers(response)
    if "insufficient_quota" in details.values():
        return ModelError("the provider account is out of credit", retry=False, details=details)
    return ModelError(
        _STATUS_CAUSES.get(status, f"the provider failed ({status})"),
        retry=status in (408, 409, 429) or status >= 500,
        wait=_wait(response),
        details=details,
    )


def _wait(response: Response) -> float | None:
    for header, seconds in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", value := response.headers.get(header, "")):
            return float(value) * seconds
    return None


def _identifiers(response: Response) -> dict[str, str]:
    """An error's message is free text, which can quote the request, so it is left out."""
    found = {"status": response.status_code, "request_id": response.headers.get("x-request-id")}
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        body = response.json()
        body = body[0] if isinstance(body, list) else body  # Gemini's comes in a list.
        error = body.get("error", body)
        found |= {name: error.get(name) for name in ("code", "type", "param")}
    return {k: str(v) for k, v in found.items() if v and _IDENTIFIER.fullmatch(str(v))}
