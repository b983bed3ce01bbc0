"""The `corefscope score --by dataset` command."""

from pathlib import Path
from typing import Any

from corefscope.cli.console import print_json, print_table, say, warn
from corefscope.options import ReadOptions, Scoring
from corefscope.problems import counted

_SHOWN = ("muc", "b_cubed", "ceaf_e", "lea")


def score_suite(
    gold: str,
    system: str | None,
    scoring: Scoring,
    reading: ReadOptions,
    runs: Path | None,
    json: bool,
) -> dict[str, Any]:
    """Print one run's scores on a suite, and return their record."""
    from corefscope.analysis.ranking.records import suite_record
    from corefscope.metrics import METRICS
    from corefscope.store import Store
    from corefscope.store.opening.suites import open_suite

    systems = [] if system is None else [system]
    suite = open_suite(gold, systems, store=Store(runs), options=reading)
    record = suite_record(suite, scoring, Path(gold).resolve().name)
    warn(record["warnings"])
    if json:
        print_json(record)
        return record
    say(f"{record['system']} against {record['gold']}, {counted(len(suite), 'dataset')}\n")
    rows = [
        [
            name,
            "missing" if name in record["missing_datasets"] else figures["singletons"],
            f"{figures['documents']:,}",
            f"{100 * figures['conll_f1']:.2f}",
            *(f"{100 * figures['metrics'][key]['f1']:.2f}" for key in _SHOWN),
        ]
        for name, figures in record["by_dataset"].items()
    ]
    macro = ["Macro CoNLL F1", "", "", f"{100 * record['macro_conll_f1']:.2f}"]
    header = [
        "F1 by dataset",
        "Singletons",
        "Documents",
        "CoNLL",
        *map(METRICS.__getitem__, _SHOWN),
    ]
    print_table(header, [*rows, macro], left=2)
    say(f"\n{record['signature']}")
    return record
