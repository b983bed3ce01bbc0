"""How a run is named, described and coloured, wherever it appears."""

from collections.abc import Mapping, Sequence
from html import escape
from string import ascii_uppercase

from corefscope.documents import Provenance, Run
from corefscope.report.elements import palette


def run_label(run: Run) -> str:
    """The run's name, marked if the gold helped it."""
    return marked(run.name, run.provenance)


def marked(name: str, provenance: Provenance) -> str:
    """Add "(oracle)" to a run's name if it used the gold."""
    return f"{name} (oracle)" if provenance.oracle else name


def run_description(provenance: Provenance) -> str:
    """What a reader must know before trusting a score: "frozen encoder, trained on …"."""
    parts = []
    if provenance.oracle:
        parts.append(f"helped by the gold: {provenance.oracle}")
    if provenance.encoder or provenance.frozen is not None:
        state = {True: "frozen", False: "fine-tuned", None: ""}[provenance.frozen]
        parts.append(" ".join(filter(None, (state, provenance.encoder, "encoder"))))
    if provenance.training_data:
        parts.append(f"trained on {provenance.training_data}")
    if provenance.taught_on:
        parts.append(f"taught on {provenance.taught_on}")
    if not parts and provenance.source:
        return f"from {provenance.source}; training unknown"
    return ", ".join(parts) or "training unknown"


def letter_order(chosen: Mapping[str, Provenance], a: str = "", b: str = "") -> list[str]:
    """The chosen runs as A, B, C and so on. An oracle is A or B only if named so, or needed."""
    named = [name if name in chosen else "" for name in (a, "" if b == a else b)]
    rest = sorted((n for n in chosen if n not in named), key=lambda n: bool(chosen[n].oracle))
    pair = [name or (rest.pop(0) if rest else "") for name in named]
    return [*filter(None, pair), *rest]


def run_letter(place: int) -> str:
    """Give a run's letter, which is the same on every page, from its place in `letter_order`."""
    return ascii_uppercase[place % len(ascii_uppercase)]


def colour_slots(chosen: Sequence[str], available: Sequence[str]) -> list[int]:
    """Each chosen run's place in the palette: its place among all runs, unless that is taken."""
    size = len(palette.RUNS)
    slots: dict[str, int] = {}
    for name in sorted(chosen, key=available.index):  # So that a swap changes no colour.
        wanted = available.index(name)
        free = ((wanted + step) % size for step in range(size))
        slots[name] = next((slot for slot in free if slot not in slots.values()), wanted % size)
    return [slots[name] for name in chosen]


def run_badge(run: Run, slot: int) -> str:
    """Return the HTML of a run's colour and label."""
    colour = f"var(--cs-run-{slot % len(palette.RUNS)})"
    return f'<b class="cs-badge" style="--colour:{colour}"><bdi>{escape(run_label(run))}</bdi></b>'
