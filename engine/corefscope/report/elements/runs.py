"""How a run is named, described and coloured, wherever it appears."""

from collections.abc import Sequence
from html import escape

from corefscope.documents import Provenance, Run
from corefscope.report.elements import palette


def run_label(run: Run) -> str:
    """The run's name, marked if the gold helped it."""
    return marked(run.name, run.provenance)


def marked(name: str, provenance: Provenance) -> str:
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
    if not parts and provenance.source:
        return f"from {provenance.source}; training unknown"
    return ", ".join(parts) or "training unknown"


def colour_slots(chosen: Sequence[str], available: Sequence[str]) -> list[int]:
    """Each chosen run's place in the palette: its place among all runs, unless that is taken."""
    size = len(palette.RUNS)
    slots: list[int] = []
    for name in chosen:
        wanted = available.index(name)
        free = ((wanted + step) % size for step in range(size))
        slots.append(next((slot for slot in free if slot not in slots), wanted % size))
    return slots


def run_badge(run: Run, slot: int) -> str:
    """HTML: the run's colour and label."""
    colour = f"var(--cs-run-{slot % len(palette.RUNS)})"
    return f'<b class="cs-badge" style="--colour:{colour}"><bdi>{escape(run_label(run))}</bdi></b>'
