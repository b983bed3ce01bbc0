"""What limits a verdict: documents that a run lacks or was trained on, oracles, and cautions."""

from collections.abc import Callable, Iterator, Sequence

from corefscope.analysis.alignment import form_summary
from corefscope.analysis.compare.basis import NOT_ALIKE, unlikeness
from corefscope.analysis.compare.verdicts import Limit, Remedy
from corefscope.analysis.coverage import lacking, trained_on
from corefscope.analysis.scored import ScoredRun
from corefscope.documents import Corpus, Run
from corefscope.problems import Notice, counted

ScoreOn = Callable[[int, Sequence[str]], float]
"""A run's score on some of the scored documents, from the run's position and their keys."""

NOTICE_CODES = (
    "documents_left_out",
    "missing_documents",
    "missing_datasets",
    "trained_on_gold",
    "training_documents_left_out",
)
"""The notices that say of one run what a limit says of several."""

_MOST_NAMED = 4


def is_limit(notice: Notice) -> bool:
    return notice.code in NOTICE_CODES


def limits_of(evaluations: Sequence[ScoredRun]) -> list[Limit]:
    """List the limits on a verdict about runs that were evaluated together.

    Those that forbid naming a winner come first.
    """
    first, runs = evaluations[0], [each.run for each in evaluations]
    limits = document_limits(
        first.whole,
        first.gold,
        runs,
        first.asked.documents,
        lambda at, keys: evaluations[at].conll_f1_on(keys),
    )
    limits += _singletons(evaluations)
    limits += unlike_limits(runs, first.gold)
    for each in evaluations:
        if text := form_summary(each):
            limits.append(Limit("changed_text", text, (each.run.name,)))
    return limits


def unlike_limits(runs: Sequence[Run], gold: Corpus) -> Iterator[Limit]:
    """Give a limit if two runs are known to differ in size, fine-tuning or training data."""
    if len(runs) == 2 and (unlike := unlikeness(runs[0], runs[1], gold)):
        remedy = Remedy("Use the test documents alone", {"corpus": unlike.test_split})
        text = f"{NOT_ALIKE} {unlike.text}"
        yield Limit("not_like_for_like", text, remedy=remedy if unlike.test_split else None)


def document_limits(
    whole: Corpus,
    scored: Corpus,
    runs: Sequence[Run],
    documents: str = "auto",
    score_on: ScoreOn | None = None,
) -> list[Limit]:
    """The limits that hold for any measure.

    `scored` is what `documents_to_score` left of `whole`, under the choice `documents`. With
    `score_on`, each limit gives the scores on the documents that are free of it.
    """

    def scores(keys: Sequence[str], which: str) -> str:
        if not (keys and score_on) or len(runs) > _MOST_NAMED:
            return ""
        each = [f"{run.name} scores {100 * score_on(at, keys):.1f}" for at, run in enumerate(runs)]
        return f" On the {len(keys):,} {which}, {_listed(each)}."

    limits = [
        *_oracles(runs),
        *_training(scored, runs, documents, scores),
        *_missing(scored, runs, documents, scores),
        *_left_out(whole, scored, runs, documents),
        *(Limit(n.code, n.text) for n in whole.notices if n.code == "unopened_run"),
    ]
    return sorted(limits, key=lambda limit: not limit.reason)


def _oracles(runs: Sequence[Run]) -> Iterator[Limit]:
    if names := tuple(run.name for run in runs if run.provenance.oracle):
        text = f"The gold helped {_listed(names)}, and an oracle is never ranked."
        yield Limit("oracle", text, names, f"the gold helped {_listed(names)}")


def _training(
    scored: Corpus, runs: Sequence[Run], documents: str, scores: Callable[[list[str], str], str]
) -> Iterator[Limit]:
    seen = {
        run.name: keys for run in runs if (keys := trained_on(scored, run) & run.predictions.keys())
    }
    if not seen:
        return
    each = [f"{name} was trained on {len(keys):,}" for name, keys in seen.items()]
    reason = f"{_listed(each)} of the {counted(len(scored.documents), 'document')}"
    trained = set().union(*(trained_on(scored, run) for run in runs))
    unseen = [key for key in scored.by_key if key not in trained]
    choice = {"documents": "common-unseen" if documents == "common" else "unseen"}
    yield Limit(
        "trained_on_gold",
        f"Scores on training documents are too high, and {reason}.{scores(unseen, 'unseen')}",
        tuple(seen),
        reason,
        Remedy(f"Use the {counted(len(unseen), 'unseen document')}", choice) if unseen else None,
    )


def _missing(
    scored: Corpus, runs: Sequence[Run], documents: str, scores: Callable[[list[str], str], str]
) -> Iterator[Limit]:
    """Runs that all lack the same documents lose alike, and may still be ranked."""
    gaps = [set(lacking(scored, run)) for run in runs]
    if not any(gaps):
        return
    by_all, by_any = set.intersection(*gaps), set.union(*gaps)
    each = [f"{run.name} lacks {len(keys):,}" for run, keys in zip(runs, gaps, strict=True) if keys]
    fact = f"{_listed(each)} of the {counted(len(scored.documents), 'document')}"
    common = [key for key in scored.by_key if key not in by_any]
    which = "that it has" if len(runs) == 1 else "that every run has"
    choice = {"documents": "common-unseen" if documents == "unseen" else "common"}
    yield Limit(
        "missing_documents",
        f"Missing documents are scored as empty, and {fact}.{scores(common, which)}",
        tuple(
            run.name
            for run, keys in zip(runs, gaps, strict=True)
            if keys > by_all or by_all == by_any
        ),
        "" if by_all == by_any else fact,
        Remedy(f"Use the {counted(len(common), 'common document')}", choice) if common else None,
        shared=bool(by_all),
    )


def _left_out(
    whole: Corpus, scored: Corpus, runs: Sequence[Run], documents: str
) -> Iterator[Limit]:
    gone = whole.by_key.keys() - scored.by_key.keys()
    if not gone:
        return
    causes = {}
    for run in runs:
        if "unseen" in documents and (seen := gone & trained_on(whole, run)):
            causes[run.name] = f"{run.name} was trained on {len(seen):,}"
        elif absent := gone - run.predictions.keys():
            causes[run.name] = f"{run.name} lacks {len(absent):,}"
    because = f" Of the others, {_listed(list(causes.values()))}." if causes else ""
    yield Limit(
        "documents_left_out",
        f"These results cover {len(scored.documents):,} of the {len(whole.documents):,}"
        f" documents.{because}",
        tuple(causes),
    )


def _singletons(evaluations: Sequence[ScoredRun]) -> Iterator[Limit]:
    if names := tuple(each.run.name for each in evaluations if each.lacks_singletons):
        verb = "marks" if len(names) == 1 else "mark"
        text = f"The gold annotates singletons, but {_listed(names)} {verb} few or none."
        if len(evaluations) <= _MOST_NAMED:
            each = [
                f"{e.run.name} scores {100 * e.conll_f1_without_singletons:.1f}"
                for e in evaluations
            ]
            text += f" Without singletons, {_listed(each)}."
        remedy = Remedy("Score without singletons", {"singletons": "drop"})
        yield Limit("no_singletons", text, names, remedy=remedy)


def _listed(parts: Sequence[str]) -> str:
    """Join with commas and "and". Of many, name the first few and count the others."""
    if len(parts) > _MOST_NAMED:
        parts = [*parts[: _MOST_NAMED - 1], f"{len(parts) - _MOST_NAMED + 1:,} more"]
    return " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))
