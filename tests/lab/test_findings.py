from dataclasses import replace

import pytest

from corefscope.lab.findings import FINDINGS
from corefscope.lab.published import CONLL_2012, PRECO, PUBLISHED
from corefscope.lab.study.results import OracleRow, by_name

(RETRAINED,) = (f for f in FINDINGS if f.claim == "The same holds with a re-trained linker")


def test_the_paper_s_own_figures_bear_out_each_of_its_findings():
    outcomes = {
        finding.claim: {v.outcome for study in PUBLISHED if (v := finding.verdict(study))}
        for finding in FINDINGS
    }
    assert outcomes.pop("It is more confused on short spans") == set()  # It is only plotted.
    assert all(found == {"holds"} for found in outcomes.values()), outcomes


@pytest.mark.parametrize("study", PUBLISHED)
def test_table_4_follows_from_table_3(study):
    gains = by_name(study.oracles)
    for row in study.operations:  # The paper rounds 0.75 operations to 0.8.
        assert gains[row.name].gain / row.per_document == pytest.approx(row.effect, 0.03, 1e-5)


def test_the_published_conflations_are_the_paper_s_150():
    counts = list(CONLL_2012.conflations[0].counts.values())
    assert (sum(counts[:3]), sum(counts)) == (109, 150)


@pytest.mark.parametrize(
    ("precision", "expected"),
    [
        (0.08, ("holds", "+8.0 vs +5.0")),
        (0.06, ("within noise", "+6.0 vs +5.0")),
        (0.02, ("does not hold", "+2.0 vs +5.0")),
    ],
)
def test_a_verdict_weighs_a_difference_against_the_seeds(precision, expected):
    rows = (
        OracleRow("original", 0.60),
        OracleRow("original-seed-1", 0.62),
        OracleRow("fixed-detector", 0.50),
        OracleRow("re-trained-anaphoric-precision", 0.5 + precision, gain=precision),
        OracleRow("re-trained-anaphoric-recall", 0.55, gain=0.05),
    )
    assert RETRAINED.verdict(replace(PRECO, oracles=rows)) == expected
    assert RETRAINED.verdict(replace(PRECO, oracles=rows[:-1])) is None
