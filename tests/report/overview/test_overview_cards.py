"""The example under a finding."""

import re

from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.findings import findings
from corefscope.report.overview.cards import example_of, headline
from support.clusterings import evaluations_of

# "Mara" and "she" would make the plainest example, but both runs miss them.
GOLD = (
    "[Mara]1 said [she]1 knew . | Then , [the <boat>]2 did n't start , and we all sat about in the"
    " rain for a long , long time until [the ferry]2 left . | [Ivo]3 lost [his]3 hat ."
)
STRONG = GOLD.replace("[Mara]1", "Mara").replace("[she]1", "she")
WEAK = re.sub(r"\[([^]]*)\][12]", r"\1", GOLD)


def test_the_example_of_a_lead_is_an_error_that_the_leader_does_not_make():
    evaluations = evaluations_of(GOLD, WEAK, STRONG)
    _, cause, gain = findings(evaluations)
    assert (cause.run, cause.example.text) == ("a", "the <boat>")
    assert (gain.run, gain.example.text) == ("b", "Mara")
    assert example_of(evaluations, [0, 1], ErrorType.MISSING_ENTITY).error == cause.example


def test_an_example_quotes_both_of_its_mentions_as_they_would_be_typed():
    evaluations = evaluations_of(GOLD, WEAK, STRONG)
    html = headline(evaluations, [0, 1], findings(evaluations))
    assert re.findall('<span dir="auto">(.*?)</span>', html) == [
        "… said she knew. Then, <mark>the &lt;boat&gt;</mark> didn't start, and we …"
        " a long, long time until <b>the ferry</b> left. Ivo lost his hat …",
        "<mark>Mara</mark> said <b>she</b> knew. Then, the &lt;boat&gt; …",
    ]
