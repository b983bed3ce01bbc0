"""Rank systems that may each have several runs, from Python."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from corefscope.analysis.challenge.ranking import ChallengeRanking
from corefscope.analysis.errors.rows import ErrorRow
from corefscope.analysis.ranking.records import ranking_record
from corefscope.analysis.ranking.suite_runs import SuiteRun, error_row, locate
from corefscope.analysis.ranking.systems import Ranking
from corefscope.analysis.ranking.tallies import Codes
from corefscope.api.inputs import Gold, Location, System, _gold, _system, open_store, warn
from corefscope.documents import Run
from corefscope.options import from_keywords
from corefscope.problems import CorefscopeError, choose_from
from corefscope.store.opening.suites import open_datasets

if TYPE_CHECKING:
    import pandas as pd


class Leaderboard(Ranking):
    """A ranking of systems, with its tests and tables.

    `systems` is in rank order. Each has a `name`, and a `conll_f1` with the `mean`, `sd` and
    `values` of its runs. A leaderboard displays itself in a notebook.
    """

    def to_dict(self) -> dict[str, Any]:
        """Return what `corefscope rank --json` prints."""
        return ranking_record(self)

    def tables(self) -> dict[str, "pd.DataFrame"]:
        """Return every table of the Leaderboard page by name, with scores in points out of 100."""
        from corefscope.report.leaderboard.tables import every_table

        return {table.name: table.frame for table in every_table(self)}

    def latex(self) -> str:
        """Return a table for a paper: by dataset for a suite, and otherwise by metric."""
        from corefscope.report.leaderboard.tables import paper_latex

        return paper_latex(self)

    def persistent_errors(
        self, system: str | None = None, made: Literal["every_run", "some_runs"] = "every_run"
    ) -> "pd.DataFrame":
        """List the errors that a system makes in every run, or only in some.

        With no `system`, list those that every run of every system makes.
        """
        if system is None and made == "every_run":
            return _rows(self.suite_runs, self.hard_cases)
        found = _chosen({each.name: each for each in self.systems}, system, "system")
        return _rows(found.suite_runs, _chosen(found.persistence, made, "persistence"))

    def lost_errors(
        self, curve: str, step: float, since: Literal["previous", "any"] = "previous"
    ) -> "pd.DataFrame":
        """List a checkpoint's errors on mentions that an earlier checkpoint had right."""
        found = _chosen({each.name: each for each in self.curves}, curve, "curve")
        errors = _chosen(_chosen(found.lost, since, "earlier step"), step, "later step")
        return _rows([found.checkpoints[step]], errors)

    def _repr_html_(self) -> str:
        from html import escape

        from corefscope.report.elements.table_html import table_html
        from corefscope.report.leaderboard.tables import stamp, standings_table

        table = replace(standings_table(self), explanations={})
        source = escape(stamp(self).on(table).documents_sentence)
        return f"<p>{escape(self.verdict)}</p>{table_html(table)}<p>{source}</p>"


class ChallengeLeaderboard(ChallengeRanking):
    """A ranking on a partial gold, with its tables. It displays itself in a notebook."""

    def tables(self) -> dict[str, "pd.DataFrame"]:
        """Every table of the Leaderboard page, by name. Scores are in points, as they are shown."""
        from corefscope.report.challenge.leaderboard import every_table

        return {table.name: table.frame for table in every_table(self)}

    def latex(self) -> str:
        """The table for a paper, with the best in bold."""
        from corefscope.report.challenge.leaderboard import paper_table
        from corefscope.report.writers.latex import latex_table

        return latex_table(paper_table(self))

    def _repr_html_(self) -> str:
        from html import escape

        from corefscope.report.challenge.leaderboard import every_table
        from corefscope.report.elements.table_html import table_html

        return f"<p>{escape(self.verdict)}</p>{table_html(every_table(self)[0])}"


def rank(
    *,
    gold: Gold,
    systems: Sequence[System] = (),
    groups: Mapping[str, Location | Run | Sequence[System]] | None = None,
    by: Literal["dataset"] | None = None,
    steps: bool = False,
    samples: int = 2000,
    seed: int = 0,
    store: Location | None = None,
    **options: Any,
) -> Leaderboard | ChallengeLeaderboard:
    """Rank systems that may each have several runs, and return a `Leaderboard`.

    Each of `systems` is a single run. Each of `groups` is one system, whose runs are given by a
    glob or a list. With neither, every run that is stored on the gold is ranked. `by`, `steps` and
    `options` are the options of `corefscope rank`.
    """
    if isinstance(systems, str | PathLike | Run | Mapping):
        raise CorefscopeError(
            "`systems` takes a list. To name systems, give `groups` a dictionary."
        )
    if by not in (None, "dataset"):
        raise CorefscopeError(f"Unknown `by` {by!r}. {choose_from(['dataset'], by)}")
    if not isinstance(groups or {}, Mapping):
        raise CorefscopeError("`groups` takes a dictionary: a glob or a list of runs, by name.")
    scoring, reading = from_keywords(options)
    listed = {str(name): _members(runs) for name, runs in (groups or {}).items()}
    source, own = _gold(gold), list(map(_system, systems))
    suite = open_datasets(source, own, listed, by=by, store=open_store(store), options=reading)
    name = Path(str(source)).resolve().name if by else ""
    corpus, runs = next(iter(suite.values()))
    how: dict[str, Any] = {"numbered": steps, "samples": samples, "seed": seed}
    board: Leaderboard | ChallengeLeaderboard
    if corpus.is_partial and not by:
        board = ChallengeLeaderboard(corpus, runs, scoring, **how)
    else:
        board = Leaderboard(suite, scoring, suite_name=name, **how)
    warn(board.warnings)
    return board


def _members(runs: Location | Run | Sequence[System]) -> list[Any]:
    """Paths become strings, any of which may be a glob."""
    listed = [runs] if isinstance(runs, str | PathLike | Run) else runs
    if any(isinstance(run, Mapping) for run in listed):
        raise CorefscopeError("A group takes a list of runs. Put this run's documents in a list.")
    return [str(run) if isinstance(run, str | PathLike) else _system(run) for run in listed]


def _chosen(options: Mapping[Any, Any], name: object, noun: str) -> Any:
    if name not in options:
        advice = choose_from(list(map(str, options)), name)
        raise CorefscopeError(f"Unknown {noun} {name!r}. {advice}")
    return options[name]


def _rows(suite_runs: Sequence[SuiteRun], errors: Codes) -> "pd.DataFrame":
    import pandas as pd

    rows = [
        (dataset, *error_row(suite_run, dataset, place))
        for dataset, places in locate(suite_runs, errors).items()
        for suite_run, place in places
    ]
    return pd.DataFrame(rows, columns=["dataset", *ErrorRow._fields]).astype({"type": str})
