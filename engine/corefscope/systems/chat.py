"""Send prompts to an OpenAI-compatible endpoint. No message ever shows the API key."""

import ipaddress
import os
from collections.abc import Mapping
from contextlib import suppress
from importlib.util import find_spec
from threading import Event
from typing import Any, Self
from urllib.parse import urlsplit

from corefscope.formats.reading import shorten
from corefscope.neural.catalog import install_command
from corefscope.problems import CorefscopeError

KEY_VARIABLE = "OPENAI_API_KEY"
RETRIES = 2
"""The client's own, after a lost connection, a server's error or a 429."""
FIRST_WAIT_SECONDS = 5.0
PATIENCE_SECONDS = 900
"""How long one request goes on waiting for a rate limit to lift."""
_FATAL = (401, 403, 404, 429)
"""After one of these, the other requests would fail as well."""
_SMALLEST_CONTEXT = 256
_SHORTEST_SECRET = 12
"""A shorter key is a stand-in, such as "none", which an answer may have as an ordinary word."""


class RequestError(Exception):
    """A request failed. The error's text is worded as the end of a sentence."""

    def __init__(self, cause: str, *, sent: bool = True) -> None:
        super().__init__(cause)
        self.sent = sent


def checked_address(base_url: str, model: str) -> str:
    """Check an endpoint's address, so that it is safe to show and to store."""
    if not base_url:
        raise CorefscopeError(
            f"openai:{model} needs the address of its endpoint. There is no default, so that no"
            " text is sent anywhere by accident.",
            "Give it as --base-url, such as http://localhost:8080/v1.",
        )
    try:
        parts = urlsplit(base_url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not base_url.isprintable():
        raise CorefscopeError("The endpoint's address must be like http://localhost:8080/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise CorefscopeError(
            "The endpoint's address cannot have a user, a password or a query, since it is shown"
            f" and stored. Put a key in the variable {KEY_VARIABLE}."
        )
    if not find_spec("openai"):
        raise CorefscopeError(
            "An openai: model needs the `openai` extra. Install it with:\n"
            + install_command("openai")
        )
    return base_url.rstrip("/")


class Chat:
    """A client for one model at an endpoint. Any number of threads may use it at once."""

    def __init__(self, address: str, model: str, fields: Mapping[str, Any]) -> None:
        import openai

        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise CorefscopeError(
                f"{KEY_VARIABLE} has a character that cannot be part of a key. Set it again."
            )
        # The text goes to the address that was named: not where a redirect points, and not
        # through a proxy if the server is on this machine.
        http = openai.DefaultHttpxClient(follow_redirects=False, trust_env=not _is_local(address))
        self._client = openai.OpenAI(
            base_url=address, api_key=self._key or "none", max_retries=RETRIES, http_client=http
        )
        self._address, self._model, self._fields = address, model, dict(fields)
        self._stopped = Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def stop(self) -> None:
        """Send no more requests."""
        self._stopped.set()

    def ask(self, prompt: str) -> tuple[str, bool]:
        """Send a prompt, and return the answer and whether the token limit cut it off."""
        reply = self._send(prompt)
        try:
            choice = reply.choices[0]
            reason, message = choice.finish_reason, choice.message
            text = message.content or message.refusal or ""
        except (AttributeError, LookupError, TypeError):
            said = getattr(reply, "error", None) or reply
            raise self._error("the server's reply is not a chat completion", said) from None
        # Some servers drop what does not fit, and say nothing. A word is at least one token.
        read, words = getattr(reply.usage, "prompt_tokens", None) or 0, len(prompt.split())
        if _SMALLEST_CONTEXT <= read < words:
            raise RequestError(
                f"the text is too long: the server read only {read:,} tokens of a prompt of"
                f" {words:,} words. Split the text, or give the model a longer context."
            )
        if reason == "length" and not text:
            raise RequestError("the model reached its limit of tokens before it began to answer.")
        if reason in ("error", "abort") or not isinstance(text, str):
            raise self._error("the server did not finish the answer", choice)
        if not text.strip() and reason != "content_filter":
            raise RequestError("the server's answer is empty.")
        if len(self._key) >= _SHORTEST_SECRET and self._key not in prompt:
            text = text.replace(self._key, "[key]")  # The answer is cached.
        return text, reason == "length"

    def _send(self, prompt: str) -> Any:
        import openai

        wait, waited = FIRST_WAIT_SECONDS, 0.0
        while not self._stopped.is_set():
            try:
                return self._client.chat.completions.create(
                    model=self._model,
                    messages=[{"role": "user", "content": prompt}],
                    extra_body=self._fields,
                )
            except openai.APIStatusError as error:
                if error.status_code == 429 and error.code != "insufficient_quota":
                    with suppress(ValueError):
                        wait = max(wait, float(error.response.headers.get("retry-after", "")))
                    if (waited := waited + wait) <= PATIENCE_SECONDS:
                        self._stopped.wait(wait)
                        wait = min(2 * wait, 60)
                        continue
                if error.status_code in _FATAL:
                    self.stop()
                said = error.body.get("message") if isinstance(error.body, dict) else None
                advice = f" The key is read from {KEY_VARIABLE}." * (error.status_code == 401)
                cause = f"the server answered {error.status_code}"
                raise self._error(cause, said or error.body or "", advice) from None
            except openai.APITimeoutError:
                raise RequestError("the server did not answer in time.") from None
            except openai.APIConnectionError as error:
                self.stop()
                cause = f"{self._address} could not be reached"
                raise self._error(cause, error.__cause__ or error) from None
            except (openai.OpenAIError, ValueError) as error:
                raise self._error("the request failed", error) from None
        raise RequestError("no request was sent.", sent=False)

    def _error(self, cause: str, said: object, advice: str = "") -> RequestError:
        words = str(said).replace(self._key, "[key]") if self._key else str(said)
        quoted = shorten(" ".join(words.split()), 300).rstrip(".")
        return RequestError(f"{cause}: {quoted}.{advice}" if quoted else f"{cause}.{advice}")


def _is_local(address: str) -> bool:
    host = urlsplit(address).hostname or ""
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"
