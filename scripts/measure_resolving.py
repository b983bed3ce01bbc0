"""Measure how many replacements are right on OntoGUM, and choose the least probability on dev.

    corefscope fetch ontogum:dev ontogum:test
    python scripts/measure_resolving.py [RUN ...]

The text is resolved as a user's would be: with spaCy's tags and heads, and none of the gold's. A
replacement is right if the pronoun's gold entity has the mention that gave the name, or one with
the same head word in the same place.
"""

import sys
from dataclasses import replace
from typing import NamedTuple

from corefscope.documents import Document
from corefscope.resolving.replacing import resolve_run
from corefscope.resolving.settings import MIN_PROBABILITY, Resolving
from corefscope.store import open_inputs
from corefscope.syntax import CorpusSyntax

WANTED = 0.9
THRESHOLDS = [step / 20 for step in range(20)]


class Judged(NamedTuple):
    """One replacement's probability, and whether it is right."""

    probability: float
    right: bool


def judged(corpus: str, name: str) -> list[Judged]:
    """Every replacement that the run would make with no threshold."""
    gold, (run,) = open_inputs(corpus, [name])
    bare = tuple(Document(d.key, d.words, d.sentence_starts) for d in gold.documents)
    resolutions, _ = resolve_run(replace(gold, documents=bare), run, Resolving(min_probability=0))
    syntax, found = CorpusSyntax(gold), []
    for document, resolution in zip(gold.documents, resolutions, strict=True):
        head = syntax[document.key].head_to_match
        entity_of = {span: entity for entity in document.entities for span in entity}
        for change in resolution.replacements:
            right = head(change.source) in map(head, entity_of.get(change.mention, ()))
            found.append(Judged(1.0 if change.probability is None else change.probability, right))
    return found


def share_right(replacements: list[Judged], least: float) -> tuple[int, float]:
    kept = [each.right for each in replacements if each.probability >= least]
    return len(kept), sum(kept) / max(1, len(kept))


def main() -> None:
    for name in sys.argv[1:] or ["roberta-base"]:
        dev, test = (judged(f"ontogum:{split}", name) for split in ("dev", "test"))
        enough = (least for least in THRESHOLDS if share_right(dev, least)[1] >= WANTED)
        chosen = next(enough, THRESHOLDS[-1])
        print(f"{name}: dev chooses {chosen}, and the default is {MIN_PROBABILITY}.")
        for least in sorted({0.0, chosen, MIN_PROBABILITY}):
            parts = (share_right(split, least) for split in (dev, test))
            figures = (f"{right:.1%} of {made:,}" for made, right in parts)
            print("  At {:.2f}, {} are right on dev, and {} on test.".format(least, *figures))


if __name__ == "__main__":
    main()
