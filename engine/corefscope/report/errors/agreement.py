"""Two annotations, of which neither is the gold: for Documents, and for `corefscope agree`."""

import pandas as pd

from corefscope.metrics import METRICS
from corefscope.notes.annotators import ALPHA, Agreement
from corefscope.problems import counted
from corefscope.report.elements.signing import documents_of
from corefscope.report.elements.tables import Table
from corefscope.report.pages.selection import Selection
from corefscope.report.viewer import View, entities_view


def agreement_of(chosen: Selection, places: tuple[int, ...]) -> Agreement:
    """Measure the agreement of the two runs at these places, or of one run and the corpus."""

    def measure() -> Agreement:
        first, *second = (chosen.systems[place] for place in places)
        if second:
            return Agreement.of_runs(chosen.gold, first, second[0], chosen.scoring)
        return Agreement.between(chosen.gold, first, chosen.scoring)

    return chosen.remember(("agreement", places), measure)


def side_by_side(chosen: Selection, places: tuple[int, ...], key: str) -> View:
    """One document in both annotations. The corpus takes a letter and a colour that no run has."""
    sides = agreement_of(chosen, places).sides
    columns = list(zip((sides.a.name, sides.b.name), sides.entities(key), strict=True))
    slots = [chosen.slots[place] for place in places]
    if len(places) == 1:
        columns.reverse()
        slots.append(min(set(range(len(chosen.slots) + 1)) - set(chosen.slots)))
        places += (len(chosen.systems),)
    return entities_view(chosen.gold.by_key[key], dict(columns), slots=slots, places=places)


def agreement_table(agreement: Agreement) -> Table:
    sides = agreement.sides
    counts = {
        "Mentions in both": agreement.mentions["both"],
        f"Only in {sides.a.name}": agreement.mentions["only_a"],
        f"Only in {sides.b.name}": agreement.mentions["only_b"],
    }
    scores = {f"{METRICS[metric]} F1": f1 and 100 * f1 for metric, f1 in agreement.f1.items()}
    values = {**scores, **counts, "Alpha": agreement.alpha}
    singletons = f"Singletons were {'kept' if sides.keeps_singletons else 'dropped'}."
    return Table(
        f"Agreement of {sides.a.name} and {sides.b.name}",
        pd.DataFrame({"Value": values}, dtype=float).rename_axis("Measure"),
        note=f"Neither side is treated as the gold, and mentions must match exactly. {singletons}"
        f" Alpha is {ALPHA}",
        formats={**dict.fromkeys(counts, ",d"), "Alpha": ".3f"},
        number_format=".2f",
        missing="undefined",
        name="Agreement",
        signature=sides.signature,
        documents=documents_of(sides.corpus),
    )


def agreement_sentence(agreement: Agreement) -> str:
    sides = agreement.sides
    conll, mentions = (agreement.f1[metric] for metric in ("conll", "mentions"))
    parts = [
        f"{name} {'undefined' if value is None else format(scale * value, digits)}"
        for name, value, scale, digits in (
            ("CoNLL F1", conll, 100, ".1f"),
            ("mention F1", mentions, 100, ".1f"),
            ("Krippendorff's alpha", agreement.alpha, 1, ".3f"),
        )
    ]
    documents = counted(len(sides.corpus.documents), "document")
    return f"Agreement of {sides.a.name} and {sides.b.name} over {documents}: {', '.join(parts)}."
