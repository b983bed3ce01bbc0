"""`corefscope dashboard`: start the dashboard as a process of its own."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import Annotated
from urllib.parse import urlencode

from typer import Exit, Option

from corefscope.cli import model_options, options
from corefscope.cli.analyse.rank import ByDataset, Group
from corefscope.options import DEFAULT_READING, DEFAULT_SCORING, ReadOptions, Scoring
from corefscope.problems import CorefscopeError


@options.with_flags(without=("device", "precision", "encoder"))
def command(
    gold: Annotated[
        str, Option(metavar="FILE", help="The gold: a file, a folder or a stored corpus.")
    ] = "",
    system: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="A system's output, or a run's name. May be repeated."),
    ] = None,
    group: Group = None,
    by: ByDataset = None,
    runs: options.Runs = None,
    port: Annotated[
        int | None,
        Option(
            metavar="N",
            min=0,
            max=65535,
            help="The port to listen on. Default: the first free one from 8501.",
        ),
    ] = None,
    host: Annotated[
        str, Option(metavar="H", help="The address to listen on. By default, this machine only.")
    ] = "127.0.0.1",
    no_browser: Annotated[bool, Option("--no-browser", help="Do not open a browser.")] = False,
    spanbert: Annotated[
        bool,
        Option("--spanbert", help="Fetch the published runs, and open BERT against SpanBERT."),
    ] = False,
    model: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="One more system for the page Your text: openai:NAME, python:MODULE:FUNCTION or a"
            " model's folder. May be repeated.",
        ),
    ] = None,
    flags: model_options.SystemFlags = model_options.DEFAULT_FLAGS,
    scoring: Scoring = DEFAULT_SCORING,
    reading: ReadOptions = DEFAULT_READING,
) -> None:
    """Open the dashboard, on your files or on the stored corpora and runs.

    Example: corefscope dashboard --gold gold.conll --system a.jsonlines --system b.jsonlines
    """
    for flag, given in (("--system", system), ("--group", group), ("--by", by)):
        if given and not gold:
            raise CorefscopeError(f"{flag} needs --gold, the file or corpus to score it against.")
    if not host.strip():
        raise CorefscopeError("--host is empty. Leave it out to listen on this machine only.")
    if runs and runs.exists() and not runs.is_dir():
        raise CorefscopeError(f"--runs needs a folder, and {runs} is a file.")
    if spanbert and gold:
        raise CorefscopeError("--spanbert brings its own gold. Leave out --gold.")
    view = _fetch_spanbert(runs) if spanbert else ""
    settings = {
        "gold": gold,
        "systems": system or [],
        "groups": group or [],
        "by": by,
        "scoring": scoring.chosen,
        "reading": reading.chosen,
        "models": {
            "models": model or [],
            "base_url": flags.base_url,
            "prompt": flags.prompt and os.fspath(flags.prompt),
            "request": flags.request,
            "parallel": flags.parallel,
        },
        "server": {"host": host, "port": port, "browser": not no_browser, "view": view},
    }
    home = {"COREFSCOPE_HOME": os.fspath(runs)} if runs else {}
    # -P keeps the user's own files, such as a streamlit.py, from being imported.
    arguments = [sys.executable, "-P", "-m", "corefscope_dashboard", json.dumps(settings)]
    # NumPy's threads gain nothing on our small matrices, and spin while the browser needs a core.
    environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ, **home}
    raise Exit(_wait_for(subprocess.Popen(arguments, env=environment)))


def _fetch_spanbert(runs: Path | None) -> str:
    """Returns the address of the comparison."""
    from corefscope.cli.data import fetch
    from corefscope.store.public.corpora import COUNTER_GAP, SPANBERT, SPANBERT_VIEW

    fetch.command([COUNTER_GAP, SPANBERT.name], runs=runs)
    sys.stdout.flush()
    return f"compare?{urlencode(SPANBERT_VIEW, doseq=True)}"


def _wait_for(server: "subprocess.Popen[bytes]") -> int:
    """The server's exit status. A signal that would end this process ends the server first."""
    stopped = False

    def stop(*_: object) -> None:
        nonlocal stopped
        stopped = True
        server.terminate()

    before = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        status = server.wait()
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    return 0 if stopped else status
