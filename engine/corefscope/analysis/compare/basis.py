"""What a comparison rests on: the documents that were left out, and how unlike the runs are."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from corefscope.analysis.alignment import form_summary
from corefscope.analysis.evaluation import Evaluation
from corefscope.documents import Corpus, Run
from corefscope.problems import Notice, counted

LACKING_CODES = ("documents_left_out", "missing_documents")
NOT_ALIKE = "This is not like for like."

_OTHER_SIZE = 1.5
"""Base models of two families differ by less than this factor; base and large differ by 3."""
_SIZE_IN_NAME = re.compile(r"(?<![a-z])(tiny|small|base|x*large)(?![a-z])")


def about_lacking(notice: Notice) -> bool:
    return notice.code in LACKING_CODES


def lacking(corpus: Corpus, run: Run) -> list[str]:
    return [key for key in corpus.by_key if key not in run.predictions]


def left_out(evaluations: Sequence[Evaluation]) -> str:
    """What a comparison says first. Empty if every run has every document."""
    first = evaluations[0]
    narrowed = first.gold is not first.whole
    scores = {
        each.run.name: f"would score {100 * short.as_empty:.1f} with them as empty"
        if narrowed
        else f"scores {100 * short.on_its_own:.1f} on the rest"
        for each in evaluations
        if (short := each.shortfall)
    }
    return left_out_of(first.whole, first.gold, [each.run for each in evaluations], scores)


def left_out_of(
    whole: Corpus, compared: Corpus, runs: Sequence[Run], scores: Mapping[str, str] | None = None
) -> str:
    """`scores` says, by run, what it would score the other way."""
    size, total = len(compared.documents), len(whole.documents)
    sentences = [
        f"{run.name} lacks {len(keys):,}" + (f", and {scores[run.name]}." if scores else ".")
        for run in runs
        if (keys := lacking(whole, run))
    ]
    if size < total:
        opening = (
            f"Left out: {total - size:,} of the {total:,} documents, leaving the {size:,} that"
            " every run has."
        )
        return " ".join([opening, *sentences])
    opening = f"Of the {counted(total, 'document')}, those that a run lacks count as empty."
    return " ".join([opening, *sentences]) if sentences else ""


def footing(a: Evaluation, b: Evaluation) -> str:
    """`left_out` in short, for the end of any sentence that may be read on its own."""
    size, total = len(a.gold.documents), len(a.whole.documents)
    if size < total:
        return f" This is on the {size:,} of {total:,} documents that every run has."
    gaps = [
        f"the {counted(len(keys), 'document')} that {each.run.name} lacks"
        for each in (a, b)
        if (keys := lacking(a.gold, each.run))
    ]
    return f" This counts as empty {' and '.join(gaps)}." if gaps else ""


def why_unranked(a: Run, b: Run, gold: Corpus) -> str:
    """Why neither run may be called the better, as a clause. Empty where one may."""
    if oracles := [run.name for run in (a, b) if run.provenance.oracle]:
        return f"the gold helped {' and '.join(oracles)}"
    of_a, of_b = lacking(gold, a), lacking(gold, b)
    if of_a == of_b:
        return ""
    gaps = (f"{run.name} lacks {len(keys):,}" for run, keys in ((a, of_a), (b, of_b)) if keys)
    return f"{' and '.join(gaps)} of the {counted(len(gold.documents), 'document')}"


class Unlikeness(NamedTuple):
    text: str
    test_split: str
    """The label of the documents on which neither run was tuned, where that would help."""


def unlikeness(a: Run, b: Run, gold: Corpus) -> Unlikeness | None:
    """Where the runs are known to differ in size, in fine-tuning or in what they learnt from."""
    sizes = _sizes(a, b)
    tuned = {a.provenance.frozen, b.provenance.frozen} == {True, False}
    data = {a.provenance.training_data, b.provenance.training_data}
    trained = len(data) == 2 and "" not in data
    one_sided = _tuned_on(a, gold) != _tuned_on(b, gold) and trained
    if not (any(sizes) or tuned or trained):
        return None

    def described(run: Run, size: str) -> str:
        about, parts = run.provenance, [size] if size else []
        if tuned:
            parts.append("frozen" if about.frozen else "fine-tuned")
        if trained:
            source = "this corpus" if _at_home(run, gold) else about.training_data
            parts.append(f"trained on {source}")
        if one_sided and (number := _tuned_on(run, gold)):
            parts.append(f"tuned on {number:,} of these documents (its dev split)")
        return f"{run.name} is {' and '.join(filter(None, (', '.join(parts[:-1]), parts[-1])))}."

    has_test = not gold.by_key.keys().isdisjoint(gold.splits.get("test", ()))
    return Unlikeness(
        " ".join(map(described, (a, b), sizes)),
        f"{gold.name}:test" if one_sided and has_test else "",
    )


def parameters(number: int) -> str:
    return f"{number / 1e6:,.{0 if number >= 1e7 else 2}f}M parameters"


def form_faults(evaluations: Sequence[Evaluation]) -> list[str]:
    """For each run whose text was not the gold's, what that did to its score."""
    return list(filter(None, map(form_summary, evaluations)))


def credits_of(runs: Sequence[Run]) -> list[str]:
    return [f"{run.name}: {run.provenance.credit}" for run in runs if run.provenance.credit]


def _sizes(a: Run, b: Run) -> tuple[str, str]:
    """Where the encoders differ in size: by their parameters, or else by their names."""
    of_a, of_b = a.provenance.encoder_parameters, b.provenance.encoder_parameters
    if of_a and of_b:
        if max(of_a, of_b) < _OTHER_SIZE * min(of_a, of_b):
            return "", ""
        words = ("smaller", "larger") if of_a < of_b else ("larger", "smaller")
        return f"{words[0]} ({parameters(of_a)})", f"{words[1]} ({parameters(of_b)})"
    x, y = (_SIZE_IN_NAME.search(run.provenance.encoder.lower()) for run in (a, b))
    if not (x and y) or x[0] == y[0]:
        return "", ""
    return x[0].replace("base", "base-sized"), y[0].replace("base", "base-sized")


def _at_home(run: Run, gold: Corpus) -> bool:
    return run.provenance.training_data.partition(":")[0].casefold() == gold.name.casefold()


def _tuned_on(run: Run, gold: Corpus) -> int:
    """A model that was trained on a corpus is taken to have been tuned on its dev split."""
    return len(gold.by_key.keys() & gold.splits.get("dev", ())) if _at_home(run, gold) else 0
