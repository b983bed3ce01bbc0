"""A language model behind an OpenAI-compatible endpoint, as a system."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Lock
from time import perf_counter
from typing import Any, NamedTuple

from corefscope.documents import Corpus, Run
from corefscope.folders import cache_folder
from corefscope.formats.atomic import write_atomic
from corefscope.formats.plain_text import running_text, text_in
from corefscope.formats.reading import Tally, some
from corefscope.formats.source import open_file
from corefscope.options import ReadOptions
from corefscope.problems import CorefscopeError, InputError, Notice, counted
from corefscope.store.names import suggest_name
from corefscope.systems.chat import Chat, RequestError, checked_address
from corefscope.systems.protocol import (
    Progress,
    SystemOptions,
    ignore,
    run_from_records,
    with_words,
)

PLACEHOLDER = "{text}"
PROMPT = """\
Mark the coreference in the text below. Copy the text exactly, and write each mention of an entity \
that is mentioned more than once as a Markdown link: [mention](#cluster_N). Mentions of the same \
entity have the same number. A mention is a whole noun phrase or a pronoun, and mentions may nest. \
Answer with the marked text and nothing else.

For example, "Ida sold her ferry. She missed it." becomes:
[Ida](#cluster_0) sold [[her](#cluster_0) ferry](#cluster_1). [She](#cluster_0) missed \
[it](#cluster_1).

Text:
{text}"""
_TOKEN_LIMITS = ("max_tokens", "max_completion_tokens")


class _Answer(NamedTuple):
    """As the cache holds it."""

    text: str
    cut_off: bool
    token_limits: list[int | None]
    """Those of the request. An answer that was cut off is asked for again under other limits."""
    seconds: float
    """The time since the answer before it, so that a run's add up to the time spent waiting."""


class EndpointSystem:
    def __init__(self, model: str, options: SystemOptions) -> None:
        if not model:
            raise CorefscopeError("openai: needs the name of a model, as in openai:NAME.")
        self._address = checked_address(options.base_url, model)
        if taken := {"model", "messages", "stream"} & options.request.keys():
            raise CorefscopeError(f"A request's {min(taken)!r} cannot be set: corefscope sets it.")
        if options.parallel < 1:
            raise CorefscopeError("At least one request must be sent at a time.")
        self.name = suggest_name(model.rpartition("/")[2])
        self.description = f"a language model at {self._address}, which is sent the text"
        self._model = model
        self._prompt = _read_prompt(options.prompt) if options.prompt else PROMPT
        fields = {"temperature": 0, **options.request}
        self._fields = {name: value for name, value in fields.items() if value is not None}
        self._parallel = options.parallel

    def run(self, corpus: Corpus, progress: Progress = ignore) -> Run:
        prompts = {
            document.key: self._prompt.replace(PLACEHOLDER, running_text(document).text)
            for document in with_words(corpus)
        }
        answers = self._answers(prompts, progress)
        run = run_from_records(
            ({"doc_key": key, "response": answers[p].text} for key, p in prompts.items()),
            corpus,
            name=self.name,
            model=f"openai:{self._model}",
            seconds=sum(answer.seconds for answer in answers.values()),
            options=ReadOptions(format="answers", lenient=True),
        )
        cut = [key for key, prompt in prompts.items() if answers[prompt].cut_off]
        return replace(run, notices=(*([_cut_off(cut)] if cut else []), *run.notices))

    def _answers(self, prompts: dict[str, str], progress: Progress) -> dict[str, _Answer]:
        """An answer to every prompt, or an error: a failed request must not look like a refusal."""
        answers = {p: found for p in prompts.values() if (found := self._cached(p))}
        missing = [prompt for prompt in dict.fromkeys(prompts.values()) if prompt not in answers]
        total, failures = len(answers) + len(missing), dict[str, RequestError]()
        if not missing:
            return answers
        lock, last = Lock(), perf_counter()

        def ask(prompt: str) -> _Answer:
            nonlocal last
            text, cut_off = chat.ask(prompt)
            with lock:
                last, before = perf_counter(), last
                answer = _Answer(text, cut_off, self._token_limits, last - before)
            write_atomic(self._cache_path(prompt), json.dumps(answer._asdict()).encode())
            return answer

        progress("Answers", len(answers), total)
        with (
            Chat(self._address, self._model, self._fields) as chat,
            ThreadPoolExecutor(self._parallel) as pool,
        ):
            last = perf_counter()
            try:
                pending = {pool.submit(ask, prompt): prompt for prompt in missing}
                for finished in as_completed(pending):
                    try:
                        answers[pending[finished]] = finished.result()
                    except RequestError as error:
                        failures[pending[finished]] = error
                    progress("Answers", len(answers), total)
            finally:
                chat.stop()  # Requests that are under way are paid for, so they finish.
        if failures:
            failed = {key: failures[p] for key, p in prompts.items() if p in failures}
            raise _failure(self._model, failed, len(prompts))
        return answers

    @property
    def _token_limits(self) -> list[Any]:
        return [self._fields.get(name) for name in _TOKEN_LIMITS]

    def _cache_path(self, prompt: str) -> Path:
        fields = {name: value for name, value in self._fields.items() if name not in _TOKEN_LIMITS}
        request = json.dumps([self._address, self._model, fields, prompt], sort_keys=True)
        return cache_folder("answers") / f"{hashlib.sha256(request.encode()).hexdigest()}.json"

    def _cached(self, prompt: str) -> _Answer | None:
        with suppress(OSError, ValueError, TypeError):
            answer = _Answer(**json.loads(self._cache_path(prompt).read_bytes()))
            if not answer.cut_off or answer.token_limits == self._token_limits:
                return answer
        return None


def _read_prompt(path: Path) -> str:
    """A prompt that does not say where the text goes is followed by it."""
    prompt = text_in(open_file(path), Tally(path.name))
    if not prompt.strip():
        raise InputError(path, None, "the prompt is empty.")
    return prompt if PLACEHOLDER in prompt else f"{prompt.rstrip()}\n\n{PLACEHOLDER}"


def _cut_off(keys: list[str]) -> Notice:
    return Notice(
        "token_limit",
        f"The model reached its limit of tokens, and its answer was cut off, in"
        f" {counted(len(keys), 'document')} ({some(keys, 3)}). The text is too long for it, or it"
        " repeated itself.",
        len(keys),
        keys[0],
        flags="""Split the text, or raise the limit: --request '{"max_tokens": 8000}'.""",
    )


def _failure(model: str, failed: dict[str, RequestError], documents: int) -> CorefscopeError:
    """Gives the first real cause, and not that of a request which was held back because of it."""
    key, cause = min(failed.items(), key=lambda item: not item[1].sent)
    kept = documents - len(failed)
    resume = (
        f" {counted(kept, 'answer is', 'answers are')} cached, and will not be asked for again."
    )
    return CorefscopeError(
        f"openai:{model} gave no answer for {len(failed):,} of {counted(documents, 'document')},"
        f" so there is no run. For {key}, {cause}{resume if kept else ''}"
    )
