"""Score coreference systems, see each error in its text, and compare them.

The names below are the public Python API. Each is imported when it is first used, so that the
commands start without pandas or torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from corefscope.problems import CorefscopeError, CorefscopeWarning
from corefscope.version import VERSION

if TYPE_CHECKING:
    from corefscope.analysis.compare.comparison import Comparison
    from corefscope.analysis.evaluation import Evaluation
    from corefscope.api.downstream import measure_downstream
    from corefscope.api.inputs import compare, evaluate, evaluate_all, load_corpus
    from corefscope.api.models import confusion_index, lab_results, load_system, predict
    from corefscope.api.notes import agree, open_notes
    from corefscope.api.ranking import Leaderboard, rank
    from corefscope.api.resolving import resolve
    from corefscope.api.results import breakdown, export, show, show_entities, tables
    from corefscope.documents import Corpus, Run
    from corefscope.metrics.scorer import Scorer

__version__ = VERSION
__all__ = [
    "Comparison",
    "CorefscopeError",
    "CorefscopeWarning",
    "Corpus",
    "Evaluation",
    "Leaderboard",
    "Run",
    "Scorer",
    "agree",
    "breakdown",
    "compare",
    "confusion_index",
    "evaluate",
    "evaluate_all",
    "export",
    "lab_results",
    "load_corpus",
    "load_system",
    "measure_downstream",
    "open_notes",
    "predict",
    "rank",
    "resolve",
    "show",
    "show_entities",
    "tables",
]

_HOMES = {
    "analysis.compare.comparison": ("Comparison",),
    "analysis.evaluation": ("Evaluation",),
    "api.downstream": ("measure_downstream",),
    "api.inputs": ("compare", "evaluate", "evaluate_all", "load_corpus"),
    "api.models": ("confusion_index", "lab_results", "load_system", "predict"),
    "api.notes": ("agree", "open_notes"),
    "api.ranking": ("Leaderboard", "rank"),
    "api.resolving": ("resolve",),
    "api.results": ("breakdown", "export", "show", "show_entities", "tables"),
    "documents": ("Corpus", "Run"),
    "metrics.scorer": ("Scorer",),
}


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"corefscope.{home}"), name)
    raise AttributeError(f"module 'corefscope' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
