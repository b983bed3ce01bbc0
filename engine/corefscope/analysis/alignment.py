"""How much of a score is lost to the form of a system's output, and how much to its coreference."""

from dataclasses import dataclass
from typing import Any

from corefscope.analysis.scored import ScoredRun
from corefscope.documents import Alignment
from corefscope.metrics import scores
from corefscope.problems import counted

COLUMNS = ("Documents", "Number", "Words changed", "Mentions unplaced", "CoNLL F1")


@dataclass(frozen=True)
class Group:
    """The documents whose output is in one state: unchanged, changed, cut off or refused."""

    state: str
    keys: tuple[str, ...]
    words_changed: int
    mentions_unplaced: int
    conll_f1: float


def alignments(evaluation: ScoredRun) -> dict[str, Alignment]:
    """Give the alignment of each scored document whose text differs from the gold's."""
    predictions = ((key, evaluation.run.predictions.get(key)) for key in evaluation.gold_entities)
    return {key: own.alignment for key, own in predictions if own and own.alignment}


def alignment_record(evaluation: ScoredRun) -> dict[str, Any]:
    """Give the `alignment` of `--json`: how the system's text differed from the gold's.

    A document that was cut off or refused also counts as changed.
    """
    by_key = alignments(evaluation)
    whole = _whole(evaluation)
    return {
        "documents_changed": sum(state_of(own) != "unchanged" for own in by_key.values()),
        "words_changed": sum(len(own.changed) for own in by_key.values()),
        "mentions_unplaced": sum(own.unplaced for own in by_key.values()),
        "cut_off": [key for key, own in by_key.items() if state_of(own) == "cut off"],
        "refused": [key for key, own in by_key.items() if own.refused],
        "documents_whole": len(whole),
        "conll_f1_whole": _conll_f1(evaluation, whole) if whole else None,
    }


def state_of(alignment: Alignment | None) -> str:
    if alignment is None:
        return "unchanged"
    if alignment.refused:
        return "refused"
    if alignment.stops_at is not None:
        return "cut off"
    return "changed" if alignment.changed else "unchanged"


def form_groups(evaluation: ScoredRun) -> list[Group]:
    """Group the documents by the state of their output, and add a group of all of them.

    Empty if every text was the gold's.
    """
    by_key = alignments(evaluation)
    if not by_key:
        return []
    members: dict[str, list[str]] = {s: [] for s in ("unchanged", "changed", "cut off", "refused")}
    for key in evaluation.gold_entities:
        state = state_of(by_key.get(key)) if key in evaluation.run.predictions else "absent"
        members.setdefault(state, []).append(key)
    members["all"] = list(evaluation.gold_entities)
    return [
        Group(
            state,
            tuple(keys),
            sum(len(by_key[key].changed) for key in keys if key in by_key),
            sum(by_key[key].unplaced for key in keys if key in by_key),
            _conll_f1(evaluation, keys),
        )
        for state, keys in members.items()
        if keys
    ]


def form_rows(evaluation: ScoredRun) -> list[list[str]]:
    """`form_groups` as text, under `COLUMNS`."""
    return [
        [
            group.state.capitalize(),
            *(f"{n:,}" for n in (len(group.keys), group.words_changed, group.mentions_unplaced)),
            f"{100 * group.conll_f1:.2f}",
        ]
        for group in form_groups(evaluation)
    ]


def form_summary(evaluation: ScoredRun) -> str:
    """Say in a few sentences how the output's text differed from the gold's.

    Empty if it did not.
    """
    groups = {group.state: group for group in form_groups(evaluation)}
    if not groups:
        return ""
    total = groups["all"]
    verbs = {"refused": "refused", "cut off": "cut off", "changed": "had words changed"}
    faults = [
        f"{number:,} {'' if state == 'changed' else 'was ' if number == 1 else 'were '}{verb}"
        for state, verb in verbs.items()
        if state in groups and (number := len(groups[state].keys))
    ]
    sentences = []
    if faults:
        listed = " and ".join(filter(None, [", ".join(faults[:-1]), faults[-1]]))
        documents = counted(len(total.keys), "document")
        sentences.append(f"Of {documents}, {listed} in the output of {evaluation.run.name}.")
    if number := total.mentions_unplaced:
        first = next(key for key, own in alignments(evaluation).items() if own.unplaced)
        sentences.append(
            f"{counted(number, 'mention')} could not be placed in the gold's text, and "
            f"{'counts' if number == 1 else 'count'} against the system (first in {first})."
        )
    whole = _whole(evaluation)
    if whole and groups.keys() & {"refused", "cut off"}:
        score = _conll_f1(evaluation, whole)
        sentences.append(
            f"On the {counted(len(whole), 'document')} that came back whole, CoNLL F1 is "
            f"{100 * score:.2f}, against {100 * total.conll_f1:.2f} on all."
        )
    return " ".join(sentences)


def _whole(evaluation: ScoredRun) -> list[str]:
    """The documents that are there, and neither refused nor cut off."""
    predictions = evaluation.run.predictions
    return [
        key
        for key in evaluation.gold_entities
        if key in predictions and state_of(predictions[key].alignment) in ("unchanged", "changed")
    ]


def _conll_f1(evaluation: ScoredRun, keys: list[str]) -> float:
    counts, chosen = evaluation.counts, set(keys)
    rows = [index for index, key in enumerate(counts.keys) if key in chosen]
    return float(scores(counts.values[rows].sum(axis=0))["conll"].f1)
