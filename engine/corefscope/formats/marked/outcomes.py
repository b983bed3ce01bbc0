"""How a request of a batch ended, as OpenAI's, Anthropic's and Google's results report it."""

from collections.abc import Iterator
from typing import Any

from corefscope.formats.records.fields import encodable

_WRAPPERS = ("response", "result", "body", "message", "choices", "candidates", "incomplete_details")
_FAILED = ("errored", "expired", "canceled", "cancelled", "failed", "error")
_REASONS = ("finish_reason", "finishReason", "stop_reason", "done_reason", "reason")
_OUT_OF_TOKENS = ("length", "max_tokens", "max_output_tokens", "model_context_window_exceeded")


def _wrappers(fields: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The row and the objects around its answer. Of several choices, the first."""
    yield fields
    for name in _WRAPPERS:
        inner = fields.get(name)
        if isinstance(inner := inner[0] if isinstance(inner, list) and inner else inner, dict):
            yield from _wrappers(inner)


def failure_of(fields: dict[str, Any]) -> str:
    """What the provider says went wrong with the request; empty if it reports no failure."""
    wrappers = list(_wrappers(fields))
    for wrapper in wrappers:
        if error := wrapper.get("error"):
            return _described(error)
    for wrapper in wrappers:
        for name in ("type", "status"):
            if wrapper.get(name) in _FAILED:
                return str(wrapper[name])
        if isinstance(code := wrapper.get("status_code"), int) and code >= 400:
            return f"status {code}"
    # Google's `status`, a text or an object with a code, is empty unless the request failed.
    status = fields.get("status")
    failed = status.get("code") if isinstance(status, dict) else "request" in fields and status
    return _described(status) if failed else ""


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
