"""How a request of a batch ended, as OpenAI's, Anthropic's and Google's results report it."""

from collections.abc import Iterator
from typing import Any

from corefscope.formats.reading import NoticeKind, Place, Reading, shorten
from corefscope.formats.records.fields import encodable
from corefscope.problems import InputError

FAILED = NoticeKind(
    "failed_request", "failed request", "left out {}, which the model never answered"
)

_WRAPPERS = ("response", "result", "body", "message", "choices", "candidates", "incomplete_details")
_FAILED = ("errored", "expired", "canceled", "cancelled", "failed", "error", "timeout")
_REASONS = ("finish_reason", "finishReason", "stop_reason", "done_reason", "reason")
_OUT_OF_TOKENS = ("length", "max_tokens", "max_output_tokens", "model_context_window_exceeded")


class Outcomes:
    """Which of a file's requests were answered. One that was sent again has a second row."""

    def __init__(self) -> None:
        self._failures: dict[str, str] = {}
        self._answered: set[str] = set()

    def fail(self, place: Place, cause: str) -> None:
        self._failures[_request(place)] = f"{_request(place)}: {shorten(cause)}"

    def answer(self, place: Place) -> None:
        self._answered.add(_request(place))

    def report(self, file: str, reading: Reading) -> None:
        """Count the requests that were never answered. It is an error if that is all of them."""
        if failed := [text for key, text in self._failures.items() if key not in self._answered]:
            if not self._answered and not reading.in_folder:
                raise InputError(file, None, f"every request failed. The first is {failed[0]}.")
            reading.count(FAILED, failed[0], len(failed))


def _request(place: Place) -> str:
    return place.key or f"line {place.line}"


def _wrappers(fields: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The row and the objects around its answer. Of several choices, the first."""
    yield fields
    for name in _WRAPPERS:
        inner = fields.get(name)
        if isinstance(inner := inner[0] if isinstance(inner, list) and inner else inner, dict):
            yield from _wrappers(inner)


def failure_of(fields: dict[str, Any]) -> str:
    """What the provider says went wrong with the request; empty if it reports no failure."""
    # Google's `status`, a text or an object with a code, is empty unless the request failed.
    status = fields.get("status")
    failed = status.get("code") if isinstance(status, dict) else "request" in fields and status
    return stated_failure(fields) or (_described(status) if failed else "")


def stated_failure(fields: dict[str, Any]) -> str:
    """A row's `error`, or a status that means failure from any system. Empty if it has neither."""
    wrappers = list(_wrappers(fields))
    for wrapper in wrappers:
        if error := wrapper.get("error"):
            return _described(error)
    for wrapper in wrappers:
        for name in ("type", "status"):
            if isinstance(said := wrapper.get(name), str) and said.strip().lower() in _FAILED:
                return said
        if isinstance(code := wrapper.get("status_code"), int) and code >= 400:
            return f"status {code}"
    return ""


def _described(error: Any) -> str:
    while isinstance(error, dict) and isinstance(error.get("error"), dict):
        error = error["error"]
    if isinstance(error, dict):
        said = list(filter(None, map(error.get, ("status", "code", "type", "message"))))
        error = min(said, key=lambda value: not isinstance(value, str), default="error")
    return encodable(str(error))


def hit_token_limit(fields: dict[str, Any]) -> bool:
    reasons = (wrapper.get(name) for wrapper in _wrappers(fields) for name in _REASONS)
    return any(isinstance(reason, str) and reason.lower() in _OUT_OF_TOKENS for reason in reasons)
