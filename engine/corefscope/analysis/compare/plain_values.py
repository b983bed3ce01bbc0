"""The parts that the JSON of every kind of comparison shares."""

import math
from typing import Any

from corefscope.analysis.compare import basis
from corefscope.documents import Run
from corefscope.metrics.significance import Difference


def runs_record(a: Run, b: Run) -> dict[str, Any]:
    settings = {
        setting.name.lower().replace(" ", "_"): {"a": setting.a or None, "b": setting.b or None}
        for setting in basis.settings(a, b)
    }
    credit = {run.name: run.provenance.credit for run in (a, b) if run.provenance.credit}
    return {"a": a.name, "b": b.name, "settings": settings, "credits": credit}


def difference_record(difference: Difference) -> dict[str, Any]:
    return {
        "a": known(difference.a),
        "b": known(difference.b),
        "difference": known(difference.difference),
        "interval": None if math.isnan(difference.low) else [difference.low, difference.high],
        "p_value": known(difference.p_value),
        "significant": difference.significant,
    }


def known(value: float) -> float | None:
    """Turn NaN into None, for JSON."""
    return None if math.isnan(value) else value
