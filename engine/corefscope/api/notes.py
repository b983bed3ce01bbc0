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
    """The tags and notes in a store, as `open_notes` returns them.

    An `error` is an `id` from an evaluation's error table. Where a method takes `judge`, only that
    person's tags count.
    """

    def __init__(self, home: Path) -> None:
        self._notebook = Notebook(home)

    def tag(self, evaluation: Evaluation, error: str, tag: str) -> None:
        """Give an error a tag."""
        self._notebook.tag(_mistake(evaluation, error), tag)

    def untag(self, evaluation: Evaluation, error: str, tag: str) -> None:
        """Take a tag off an error."""
        self._notebook.tag(_mistake(evaluation, error), tag, on=False)

    def note(self, evaluation: Evaluation, error: str, text: str) -> None:
        """Write a note on an error."""
        self._notebook.note(_mistake(evaluation, error), text)

    def undo(self) -> str:
        """Take back the last change, and return a description of it."""
        return self._notebook.undo()

    def table(self) -> pd.DataFrame:
        """Return the rows that `export` writes."""
        now = self._notebook.read()
        rows = [cells for _, cells in exchange.notes_rows(now, now.subjects)]
        return pd.DataFrame(rows, columns=list(exchange.COLUMNS))

    def sample(self, errors: pd.DataFrame, size: int, seed: int = 0) -> pd.DataFrame:
        """Draw the same random sample from an error table as the Errors page would."""
        return sample_of(errors, size, seed)

    def shares(self, errors: pd.DataFrame, judge: str = "") -> pd.DataFrame:
        """Give each tag's share of the judged mistakes among these rows, with a 95% interval."""
        now = self._notebook.read()
        found = shares(now.of(id, now.known(judge)).tags for id in errors["mistake"].unique())
        return pd.DataFrame(found, columns=list(Share._fields))

    def forgiven(self, evaluation: Evaluation, judge: str = "") -> Forgiven:
        """Give the CoNLL F1 as it would be without the errors tagged as the gold's fault."""
        now = self._notebook.read()
        return forgive(evaluation, tagged_as_gold_faults(now, now.known(judge)))

    def corrections(self, evaluation: Evaluation, judge: str = "") -> pd.DataFrame:
        """List the changes to the gold that the errors tagged "the gold is wrong" call for."""
        now = self._notebook.read()
        errors = with_notes(errors_of([evaluation], typed=False), now, now.known(judge))
        return corrections_table(errors, evaluation.gold, now).frame

    def verdict(self, corpus: Corpus, a: Run, b: Run, seed: int = 0) -> dict[str, object]:
        """Say which of two runs links better, going by the answers of blind judging."""
        order = shuffled(disputes(Disagreement(corpus, a, b)), seed)
        return verdict_record(verdict_on(order, self._notebook.read()))

    def agreement(self) -> list[JudgePair]:
        """Give Cohen's kappa for every two judges, and the mistakes on which they differ."""
        return judge_pairs(self._notebook.read())

    def export(self, path: Location, *, overwrite: bool = False) -> None:
        """Write the tags and notes to a CSV file, with no corpus text."""
        target, now = Path(path).expanduser(), self._notebook.read()
        if target.exists() and not overwrite:
            raise CorefscopeError(f"{target} exists. Pass overwrite=True to replace it.")
        write_output(target, exchange.notes_csv(exchange.notes_rows(now, now.subjects)))

    def import_(self, path: Location, judge: str = "", encoding: str | None = None) -> int:
        """Read such a CSV file, and return how many judgements were new.

        `judge` replaces the name in the file.
        """
        source = open_file(Path(path).expanduser(), ReadOptions(encoding=encoding).encoding)
        done = exchange.import_notes(self._notebook, source, judge)
        warn(notice.message for notice in done.notices)
        return done.changed


def open_notes(store: Location | None = None) -> Notes:
    """Open the tags and notes that the dashboard keeps in a store, and return `Notes`."""
    return Notes(open_store(store).home)


def agree(
    a: Gold | System,
    b: Gold | System,
    *,
    corpus: Gold | None = None,
    store: Location | None = None,
    **options: Any,
) -> Agreement:
    """Measure how far two annotations of the same texts agree, taking neither as the gold.

    The result has `f1`, `mentions` and `alpha`. If `corpus` is given, `a` and `b` are runs on it.
    """
    scoring, reading = from_keywords(options)
    opened = open_store(store)
    if corpus is None and not isinstance(a, Run):
        second = b if isinstance(b, Corpus) else _system(b)
        agreement = open_annotators(_gold(a), second, opened, scoring, reading)
    elif corpus is not None and not isinstance(a, Corpus) and not isinstance(b, Corpus):
        agreement = open_annotating_runs(
            _gold(corpus), _system(a), _system(b), opened, scoring, reading
        )
    else:
        raise CorefscopeError("Give a corpus and another annotation, or two runs and `corpus=`.")
    warn(worded(agreement.notices))
    return agreement


def _mistake(evaluation: Evaluation, error: str) -> Subject:
    key = document_of(error, evaluation.gold.by_key) if isinstance(error, str) else None
    if key is None or error not in mistakes(evaluation, key):
        raise CorefscopeError(
            f"{evaluation.run.name} has no such error. Give an `id` of its table."
        )
    return mistakes(evaluation, key)[error]
