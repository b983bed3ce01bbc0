"""Compare, without gold: a person says which antecedent is right, not knowing whose it is."""

from corefscope_dashboard import blind_judging
from corefscope_dashboard.views.compare.parts import Rivals


def render(rivals: Rivals) -> None:
    blind_judging.render(rivals.chosen)
