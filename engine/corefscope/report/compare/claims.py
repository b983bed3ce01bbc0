"""The thesis's findings beside what a BERT run and a SpanBERT run show, as a table."""

from collections.abc import Hashable, Sequence

import pandas as pd

from corefscope.analysis.compare.claims import RULE, Claim, tally
from corefscope.analysis.evaluation import Evaluation
from corefscope.report.elements.tables import Table

HERE = "Here"

_PUBLISHED = "Published in the thesis"
_FORMATS = {"score": ".1f", "count": ",d", "share": ".1%"}
_REMARKS = {
    "precision": "The mean of MUC, B³ and CEAF-e. In the thesis, the two models have nearly the"
    " same mean.",
    "recall": "The mean of MUC, B³ and CEAF-e.",
    "conflated_entities": "This follows Table 4.1 of the thesis. Its chapter 5 says the opposite.",
    "long_spans": "From Table 4.3 of the thesis, whose figures cannot be checked and are left out.",
    "pronoun_pieces": "The published shares add up the rows of Table 4.12: they are lower bounds.",
}


def claims_table(tested: Sequence[Claim], roles: Sequence[Evaluation]) -> Table:
    """Make the table of the thesis's claims. `roles` are the BERT run and the SpanBERT run."""
    rows = [
        [
            *((100 if claim.unit == "score" else 1) * x for x in (*claim.published, *claim.here)),
            claim.p_value,
            claim.verdict.capitalize(),
        ]
        for claim in tested
    ]
    columns = [
        *((_PUBLISHED, name) for name in ("BERT-base", "SpanBERT-base")),
        *((HERE, each.run.name) for each in roles),
        ("", "p"),
        ("", "Verdict"),
    ]
    formats: dict[Hashable, str] = {claim.text: _FORMATS[claim.unit] for claim in tested}
    return Table(
        "The thesis's findings, on this pair",
        pd.DataFrame(
            rows,
            pd.Index([claim.text for claim in tested], name="Finding of Pani (2021)"),
            pd.MultiIndex.from_tuples(columns),
        ),
        note=f"{tally(tested)} {RULE} The thesis used a different corpus, so compare the direction"
        " of each difference and not its size.",
        formats=formats | {("", "p"): ".4f"},
        tones={"Holds": "good", "Does not hold": "bad", "Too close to tell": "open"},
        explanations={claim.text: _REMARKS[claim.key] for claim in tested if claim.key in _REMARKS},
        name="Thesis findings",
        unit="scores out of 100, counts of errors, and shares of the errors in question",
    )
