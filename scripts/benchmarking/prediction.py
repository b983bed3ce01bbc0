"""The rows that time our models from raw text to entities, beside each other and F-coref."""

import json
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from subprocess import PIPE, Popen

from benchmarking.timing import Bench, Command, Row
from corefscope.documents import Corpus
from corefscope.formats.plain_text import running_text, text_document
from corefscope.problems import CorefscopeError, counted
from corefscope.store import Store

FAST, DEFAULT = "distilroberta", "roberta-base"
_PREDICTOR = Path(__file__).with_name("predictor.py")
_THREADS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS")
_WARM_UP = ["Ada said that she had read the letter, and that it was hers."]
_TEXTS_PER_TURN = 5

Timer = Callable[[Sequence[str]], float]


def models(bench: Bench) -> Iterator[Row | str]:
    """Time every shipped model on one core, on a third of the documents."""
    texts = _texts(bench.work.gold)[::3]
    names = (FAST, "bert-base", DEFAULT, "roberta-large")
    variants = [(name, precision) for name in names for precision in ("float32", "int8")]
    commands = [_ours(*variant) for variant in variants]
    turns = [[text] for text in texts]
    seconds = dict(zip(variants, _in_turns(bench, commands, turns, cores=1), strict=True))
    fast, default = seconds[FAST, "int8"], seconds[DEFAULT, "float32"]
    yield Row(f"{FAST}, one core", DEFAULT, fast, default, 1 / 3)
    n_words = sum(len(text_document("text", text).words) for text in texts)
    for (name, precision), taken in seconds.items():
        yield f"| {name} in {precision} | | {n_words / taken:,.0f} words a second |"


def beside_fastcoref(bench: Bench) -> Iterator[Row]:
    python, weights = bench.peers["fastcoref"] / "bin" / "python", bench.peers["fastcoref_model"]
    commands: list[Command] = [_ours(FAST, "auto"), [python, _PREDICTOR, "fastcoref", weights, ""]]
    long, short = _texts(bench.work.gold), _texts(Store().load_corpus("gap:test"))
    jobs = {
        f"{len(long)} long documents": [
            long[at : at + _TEXTS_PER_TURN] for at in range(0, len(long), _TEXTS_PER_TURN)
        ],
        f"{len(short):,} short texts": [short],  # In one call, so that each can sort them.
    }
    for cores in (1, 2):
        for name, turns in jobs.items():
            ours, theirs = _in_turns(bench, commands, turns, cores=cores)
            yield Row(f"{FAST}, {name}, {counted(cores, 'core')}", "F-coref", ours, theirs, 1 / 1.5)


def _ours(model: str, precision: str) -> Command:
    return [sys.executable, _PREDICTOR, "corefscope", model, precision]


def _texts(corpus: Corpus) -> list[str]:
    return [running_text(document).text for document in corpus.documents]


def _in_turns(
    bench: Bench, commands: Sequence[Command], turns: Sequence[Sequence[str]], *, cores: int
) -> list[float]:
    """Each command's wall time on all the texts, without loading its model."""
    environment = bench.cold() | dict.fromkeys(_THREADS, str(cores))
    with ExitStack() as stack:
        timers = [stack.enter_context(_loaded(command, environment)) for command in commands]
        rounds = [[timer(texts) for timer in timers] for texts in turns]
    return [sum(seconds) for seconds in zip(*rounds, strict=True)]


@contextmanager
def _loaded(command: Command, environment: dict[str, str]) -> Iterator[Timer]:
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8") as log,
        Popen(command, env=environment, stdin=PIPE, stdout=PIPE, stderr=log, text=True) as process,
    ):

        def timer(texts: Sequence[str]) -> float:
            assert process.stdin is not None
            assert process.stdout is not None
            print(json.dumps(texts), file=process.stdin, flush=True)
            if not (answer := process.stdout.readline()):
                log.seek(0)
                words = " ".join(map(str, command))
                raise CorefscopeError(f"{words} failed:\n{log.read()[-2000:]}")
            return float(answer)

        timer(_WARM_UP)
        yield timer
