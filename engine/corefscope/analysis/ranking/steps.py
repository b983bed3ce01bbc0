"""Which runs are checkpoints of one training, by their provenance or else by their names."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple

from corefscope.documents import Provenance
from corefscope.formats.reading import some
from corefscope.problems import Notice, counted

_NUMBER = r"\d{1,15}(?:\.\d{1,6})?k?"
_WORD = r"(?i:epochs?|ep|steps?|checkpoints?|ckpt|iter(?:ations?|s)?|updates?)"
_WORD_START = r"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))"
_WORDED = re.compile(
    rf"{_WORD_START}{_WORD}[-_=. ]?({_NUMBER})"  # checkpoint-500, bertEpoch3
    rf"|(?<![A-Za-z\d])({_NUMBER}){_WORD}(?![a-z]|[-_=. ]?\d)"  # dev_10epochs
    r"|(?<=[_(])e(\d{1,15})(?![A-Za-z\d])"  # roberta_e5
)
_BARE = re.compile(r"(?<!\d)(?<!\d\.)(?<!seed)(?<!seed[-_=])(\d{1,15}k?)(?!\.?\d)")
_SEED = re.compile(r"(?<![a-z])(?:seed|run|version|fold|trial)[-_=]?\d+", re.IGNORECASE)
_BEST = re.compile(r"(?<![a-z])best(?![a-z])")


class Series(NamedTuple):
    """The runs of one training, by step."""

    system: str
    runs: dict[float, str]


class _Checkpoint(NamedTuple):
    run: str
    step: float
    stem: str
    """Its name less the step."""
    training: str
    """What all checkpoints of its training share. A score or a date after the step is not that."""


def find_series(runs: Mapping[str, Provenance], *, numbered: bool = False) -> dict[str, Series]:
    """Trainings of two or more steps, by name.

    A number in a name may be a seed, so it is a step only beside a word such as `epoch`, unless the
    runs are said to be `numbered`. Of several, it is the first to tell the checkpoints apart.
    """
    left = {name: list(_readings(name, known.step, numbered)) for name, known in runs.items()}
    found = []
    for choice in range(max(map(len, left.values()), default=0)):
        families: dict[tuple[str, int | None, str], list[_Checkpoint]] = {}
        for name, readings in left.items():
            for point in readings[choice : choice + 1]:
                family = runs[name].system or point.stem, runs[name].seed, point.training
                families.setdefault(family, []).append(point)
        for (system, seed, _), points in families.items():
            for part in _trainings(points):
                if len({point.step for point in part}) == len(part) > 1:
                    found.append((system, seed, sorted(part, key=lambda point: point.step)))
                    for point in part:
                        del left[point.run]
    trainings = Counter(system for system, *_ in found)
    series = {}
    for system, seed, part in found:
        apart = part[0].stem if seed is None else f"{part[0].stem}, seed {seed}"
        name = system if trainings[system] == 1 else f"{system}: {apart}"
        series[name] = Series(system, {point.step: point.run for point in part})
    return series


def contenders(runs: Mapping[str, Provenance], series: Iterable[Series]) -> dict[str, list[str]]:
    """The runs that stand for each system: its finished ones, or else its last checkpoints.

    The best checkpoint would flatter it, being chosen on the documents that it is ranked on.
    """
    members: dict[str, list[str]] = {}
    on_curves: set[str] = set()
    for each in series:
        members.setdefault(each.system, []).append(each.runs[max(each.runs)])
        on_curves.update(each.runs.values())
    curved = set(members)
    finished: dict[str, list[str]] = {}
    for name, known in runs.items():
        system = known.system or name
        twins = {_BEST.sub(word, name) for word in ("last", "latest", "final")} - {name}
        if name in on_curves or any(runs[twin].system == system for twin in twins & runs.keys()):
            continue
        members.setdefault(system, []).append(name)
        if known.step is None and not (system in curved and _WORDED.search(name)):
            finished.setdefault(system, []).append(name)
    return members | finished


def choice_notices(
    runs: Mapping[str, Provenance], series: Iterable[Series], members: Mapping[str, list[str]]
) -> Iterator[Notice]:
    """Which runs stand for a system, where that is not simply all of them."""
    trainings = list(series)
    for system, ranked in members.items():
        own = [each.runs for each in trainings if each.system == system]
        ends = [each[max(each)] for each in own]
        if last := [name for name in ends if name in ranked]:
            noun = "checkpoint" if len(last) == 1 else "checkpoints"
            text = f"{system} is ranked by its last {noun}, {some(last, 3)}."
            yield Notice("last_checkpoint", text, sum(map(len, own)), last[0])
        elif len(ranked) < len(own):
            text = (
                f"{system} has checkpoints of {len(own)} trainings, but is ranked by "
                f"{counted(len(ranked), 'finished run')}: {some(ranked, 3)}."
            )
            yield Notice("unfinished_trainings", text, len(own) - len(ranked), ranked[0])
        used = {*ranked, *(name for each in own for name in each.values())}
        if idle := [name for name in runs if runs[name].system == system and name not in used]:
            text = (
                f"{system} is ranked without {some(idle, 3)}: checkpoints of one training do not"
                " count as separate seeds."
            )
            yield Notice("unranked_checkpoints", text, len(idle), idle[0])


def _readings(name: str, step: int | None, numbered: bool) -> Iterator[_Checkpoint]:
    """The likeliest first."""
    worded, bare = list(_WORDED.finditer(name)), list(_BARE.finditer(name))[::-1]
    if step is not None:
        at = [*worded, *bare, None][0]
        stem = _tidy(name[: at.start()] + name[at.end() :] if at else name)
        yield _Checkpoint(name, step, stem, " ".join(_SEED.findall(stem)))
        return
    for at in [*worded, *bare * numbered]:
        before, after = (_WORDED.sub("", part) for part in (name[: at.start()], name[at.end() :]))
        training = [_tidy(re.sub(r"\d\.\d+", "", before)), *_SEED.findall(after)]
        written = "".join(at.groups(""))
        number = Decimal(written.removesuffix("k")) * (1000 if written.endswith("k") else 1)
        value = float(number) if number % 1 else int(number)
        yield _Checkpoint(name, value, _tidy(before + after), " ".join(training))


def _tidy(stem: str) -> str:
    return re.sub(r"([-_. ])[-_. ]+", r"\1", stem).strip("-_. ") or "checkpoints"


def _trainings(points: list[_Checkpoint]) -> list[list[_Checkpoint]]:
    """Where steps repeat, the rest of the names tells the trainings apart."""
    if len({point.step for point in points}) == len(points):
        return [points]
    return [[p for p in points if p.stem == stem] for stem in dict.fromkeys(p.stem for p in points)]
