"""Tags and notes, and the agreement of two annotators."""

from pathlib import Path
from typing import Any

import pandas as pd

from corefscope.analysis.compare.disagreement import Disagreement
from corefscope.analysis.evaluation import Evaluation
from corefscope.api.inputs import Gold, Location, System, _gold, _system, open_store, warn
from corefscope.documents import Corpus, Run
from corefscope.formats.atomic import write_output
from corefscope.formats.source import open_file
from corefscope.notes import exchange
from corefscope.notes.annotators import Agreement, open_annotating_runs, open_annotators
from corefscope.notes.columns import errors_of, sample_of, with_notes
from corefscope.notes.disputes import disputes, shuffled
from corefscope.notes.forgiving import Forgiven, forgive, tagged_as_gold_faults
from corefscope.notes.notebook import Notebook
from corefscope.notes.subjects import Subject, mistakes
from corefscope.notes.tallies import JudgePair, Share, judge_pairs, shares
from corefscope.notes.verdict import verdict_on, verdict_record
from corefscope.options import ReadOptions, from_keywords
from corefscope.problems import CorefscopeError, worded
from corefscope.report.errors.judged import corrections_table
from corefscope.report.viewer.cards import document_of


class Notes:
    """A store's tags and notes. `error` is an `id` from an evaluation's error table."""

    def __init__(self, home: Path) -> None:
        self._notebook = Notebook(home)

    def tag(self, evaluation: Evaluation, error: str, tag: str) -> None:
        self._notebook.tag(_mistake(evaluation, error), tag)

    def untag(self, evaluation: Evaluation, error: str, tag: str) -> None:
        self._notebook.tag(_mistake(evaluation, error), tag, on=False)

    def note(self, evaluation: Evaluation, error: str, text: str) -> None:
        self._notebook.note(_mistake(evaluation, error), text)

    def undo(self) -> str:
        """Takes back the last change, and says which it was."""
        return self._notebook.undo()

    def table(self) -> pd.DataFrame:
        """The rows that `export` writes."""
        now = self._notebook.read()
        rows = [cells for _, cells in exchange.notes_rows(now, now.subjects)]
        return pd.DataFrame(rows, columns=list(exchange.COLUMNS))

    def sample(self, errors: pd.DataFrame, size: int, seed: int = 0) -> pd.DataFrame:
        """The rows of an error table that the Errors page would draw."""
        return sample_of(errors, size, seed)

    def shares(self, errors: pd.DataFrame, judge: str = "") -> pd.DataFrame:
        """Each tag's share of the judged mistakes among these rows, with a 95% interval."""
        now = self._notebook.read()
        found = shares(now.of(id, now.known(judge)).tags for id in errors["mistake"].unique())
        return pd.DataFrame(found, columns=list(Share._fields))

    def forgiven(self, evaluation: Evaluation, judge: str = "") -> Forgiven:
        """CoNLL F1 if the errors tagged "the gold is wrong" did not count."""
        now = self._notebook.read()
        return forgive(evaluation, tagged_as_gold_faults(now, now.known(judge)))

    def corrections(self, evaluation: Evaluation, judge: str = "") -> pd.DataFrame:
        """What those errors ask of the corpus's keepers."""
        now = self._notebook.read()
        errors = with_notes(errors_of([evaluation], typed=False), now, now.known(judge))
        return corrections_table(errors, evaluation.gold, now).frame

    def verdict(self, corpus: Corpus, a: Run, b: Run, seed: int = 0) -> dict[str, object]:
        """Which run links better, by the answers given on the Compare page."""
        order = shuffled(disputes(Disagreement(corpus, a, b)), seed)
        return verdict_record(verdict_on(order, self._notebook.read()))

    def agreement(self) -> list[JudgePair]:
        """Cohen's kappa for every two judges, and the mistakes on which they differ."""
        return judge_pairs(self._notebook.read())

    def export(self, path: Location, *, overwrite: bool = False) -> None:
        """As CSV, with no corpus text."""
        target, now = Path(path).expanduser(), self._notebook.read()
        if target.exists() and not overwrite:
            raise CorefscopeError(f"{target} exists. Pass overwrite=True to replace it.")
        write_output(target, exchange.notes_csv(exchange.notes_rows(now, now.subjects)))

    def import_(self, path: Location, judge: str = "", encoding: str | None = None) -> int:
        """Returns how many judgements were new. `judge` replaces the name in the file."""
        source = open_file(Path(path).expanduser(), ReadOptions(encoding=encoding).encoding)
        done = exchange.import_notes(self._notebook, source, judge)
        warn(notice.message for notice in done.notices)
        return done.changed


def open_notes(store: Location | None = None) -> Notes:
    """The tags and notes that the dashboard keeps in that store."""
    return Notes(open_store(store).home)


def agree(
    a: Gold | System,
    b: Gold | System,
    *,
    corpus: Gold | None = None,
    store: Location | None = None,
    **options: Any,
) -> Agreement:
    """Two annotations of the same texts, neither as gold: `.f1`, `.mentions` and `.alpha`.

    With `corpus`, both are runs on it.
    """
    scoring, reading = from_keywords(options)
    opened = open_store(store)
    if corpus is None and not isinstance(a, Run):
        second = b if isinstance(b, Corpus) else _system(b)
        found = open_annotators(_gold(a), second, opened, scoring, reading)
    elif corpus is not None and not isinstance(a, Corpus) and not isinstance(b, Corpus):
        found = open_annotating_runs(
            _gold(corpus), _system(a), _system(b), opened, scoring, reading
        )
    else:
        raise CorefscopeError("Give a corpus and another annotation, or two runs and `corpus=`.")
    warn(worded(found.notices))
    return found


def _mistake(evaluation: Evaluation, error: str) -> Subject:
    key = document_of(error, evaluation.gold.by_key) if isinstance(error, str) else None
    if key is None or error not in mistakes(evaluation, key):
        raise CorefscopeError(
            f"{evaluation.run.name} has no such error. Give an `id` of its table."
        )
    return mistakes(evaluation, key)[error]
