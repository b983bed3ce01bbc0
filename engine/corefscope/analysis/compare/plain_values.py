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


def difference_record(found: Difference) -> dict[str, Any]:
    return {
        "a": known(found.a),
        "b": known(found.b),
        "difference": known(found.difference),
        "interval": None if math.isnan(found.low) else [found.low, found.high],
        "p_value": known(found.p_value),
        "significant": found.significant,
    }


def known(value: float) -> float | None:
    return None if math.isnan(value) else value
