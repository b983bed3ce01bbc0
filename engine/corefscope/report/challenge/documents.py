"""The Documents page of a challenge set: a passage's versions together, with each run's choice."""

from collections.abc import Iterator, Sequence

from corefscope.analysis.challenge.answers import Answer, Item, Outcome, items_of
from corefscope.analysis.challenge.versions import GENDER_PAIRS, VERSIONS
from corefscope.report.challenge.passages import columns_of, passage_card
from corefscope.report.challenge.runs import evaluations_of
from corefscope.report.elements.links import here
from corefscope.report.pages.blocks import Block, Empty, Text, bar
from corefscope.report.pages.query import Query
from corefscope.report.pages.selection import Selection

_FLIP = "Flips with the gender"
_NO_FLIP = (Outcome.RIGHT, Outcome.NO_ANSWER)


def page(chosen: Selection, query: Query) -> Iterator[Block]:
    evaluations = evaluations_of(chosen)
    items = evaluations[0].items if evaluations else list(items_of(chosen.gold))
    columns = columns_of(evaluations, chosen.slots)
    passages = chosen.remember("challenge.passages", lambda: _passages(items))
    flips = chosen.remember(
        "challenge.flips",
        lambda: {
            name: [_flipped(items, positions, answers) for _, _, answers in columns]
            for name, positions in passages.items()
        },
    )

    def has_a_wrong_answer(name: str) -> bool:
        return any(not answers[at].is_right for _, _, answers in columns for at in passages[name])

    lists = {
        "all": ("All passages", list(passages)),
        "wrong": ("With a wrong answer", list(filter(has_a_wrong_answer, passages))),
        "flips": (_FLIP, [name for name in passages if any(flips[name])]),
    }
    options = {key: f"{label} ({len(names):,})" for key, (label, names) in lists.items() if names}
    if not options:
        yield Empty("No pronouns", f"{chosen.gold.label} links no pronoun to an antecedent.")
        return
    among = query.choice("Passages", "among", options, clears=["document"])
    names = lists[among.value][1]

    passage_of = {item.document.key: item.version.passage for item in items}
    key = next(iter(query.known("document", passage_of, "the document")), "")
    name = passage_of[key] if key else names[0]
    names = names if name in names else list(passages)
    keys = {items[passages[each][0]].document.key: each for each in names}
    if key:  # The list names a passage by whichever version the address has.
        keys = {key if each == name else first: each for first, each in keys.items()}
    labels = {first: f"Passage {each}" for first, each in keys.items()}
    picker = query.choice("Passage", "document", labels, dropdown=True)
    at, order = names.index(name), list(keys)
    steps = [here(document=order[at - 1]).named("Previous")] if at else []
    steps += [here(document=later).named("Next") for later in order[at + 1 : at + 2]]
    yield bar(picker, among, Text(f"{at + 1:,} of {len(names):,}.", "hint", links=steps))

    flipping = [run.name for (run, _, _), own in zip(columns, flips[name], strict=True) if own]
    versions = len({items[at].document.key for at in passages[name]})
    if versions > 1 and columns:
        said = f"For {' and '.join(flipping)}, the answer flips" if flipping else "No answer flips"
        yield Text(f"{said} when the gender changes.", "callout")
    remarks = {(at, column): _FLIP for column, own in enumerate(flips[name]) for at in own}
    yield passage_card(items, passages[name], columns, current=key, remarks=remarks)


def _passages(items: Sequence[Item]) -> dict[str, list[int]]:
    """The positions of each passage's items, version by version."""
    passages: dict[str, list[int]] = {}
    for position, item in enumerate(items):
        passages.setdefault(item.version.passage, []).append(position)
    order = list(VERSIONS)
    for positions in passages.values():
        positions.sort(key=lambda at: order.index(items[at].version.name))
    return passages


def _flipped(
    items: Sequence[Item], positions: Sequence[int], answers: Sequence[Answer]
) -> set[int]:
    """The wrong answers that are right in the version where only the gender differs."""
    flipped = set[int]()
    for pair in GENDER_PAIRS:
        sides = ([at for at in positions if items[at].version.name == name] for name in pair)
        for both in zip(*sides, strict=False):
            one, other = (items[at].gender for at in both)
            if one != other and any(answers[at].is_right for at in both):
                flipped.update(at for at in both if answers[at].outcome not in _NO_FLIP)
    return flipped
