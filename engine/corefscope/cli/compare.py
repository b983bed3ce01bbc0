"""`corefscope compare`."""

import sys
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from corefscope.cli import options
from corefscope.cli.console import print_json, print_table, printable, say, warn
from corefscope.options import DEFAULT_READING, DEFAULT_SCORING, ReadOptions, Scoring
from corefscope.problems import CorefscopeError, counted

if TYPE_CHECKING:
    from corefscope.analysis.compare.comparison import Comparison
    from corefscope.analysis.compare.disagreement import Disagreement
    from corefscope.documents import Run

_DOCUMENTS_SHOWN = 20


@options.with_flags()
def command(
    gold: options.Gold,
    a: Annotated[str, Argument(metavar="A", help="A file, a folder or a run's name.")],
    b: Annotated[str, Argument(metavar="B", help="Another. Differences are B minus A.")],
    samples: Annotated[
        int, Option(min=100, max=1_000_000, help="For the bootstrap, and for the test.")
    ] = 10_000,
    seed: Annotated[int, Option(min=0, help="The same seed gives the same result.")] = 0,
    no_gold: Annotated[
        bool, Option("--no-gold", help="GOLD gives only the words, and may be plain text.")
    ] = False,
    fail_if_worse: Annotated[
        bool,
        Option(
            "--fail-if-worse", help="Exit with 1 if B is significantly below A, or lost documents."
        ),
    ] = False,
    scoring: Scoring = DEFAULT_SCORING,
    json: options.Json = False,
    markdown: Annotated[
        bool, Option("--markdown", help="Print a short summary for a pull request.")
    ] = False,
    reading: ReadOptions = DEFAULT_READING,
    runs: options.Runs = None,
) -> None:
    """Test whether two runs differ, in every metric and each type of error.

    Without gold, rank the documents by how much the two disagree.

    Example: corefscope compare sample bert-base roberta-base
    """
    from corefscope.analysis.compare.comparison import Comparison
    from corefscope.analysis.compare.disagreement import Disagreement
    from corefscope.analysis.compare.records import comparison_record, disagreement_record
    from corefscope.analysis.evaluation import evaluate_runs
    from corefscope.store import Store, open_inputs
    from corefscope.store.opening.texts import open_words

    if json and markdown:
        raise CorefscopeError("Choose one of --json and --markdown.")
    store = Store(runs)
    source = open_words(gold, store, reading) if no_gold else gold
    corpus, pair = open_inputs(source, [a, b], store=store, options=reading)
    found: Comparison | Disagreement
    if any(document.entities for document in corpus.documents):
        first, second = evaluate_runs(gold=corpus, systems=pair, scoring=scoring)
        found = Comparison(first, second, samples, seed)
        record = comparison_record(found)
    elif fail_if_worse or markdown:
        flag = "--fail-if-worse" if fail_if_worse else "--markdown"
        raise CorefscopeError(f"{flag} needs gold entities, to say which run is right.")
    else:
        found = Disagreement(corpus, pair[0], pair[1], scoring)
        record = disagreement_record(found)
    if json:
        warn(record["warnings"])
        print_json(record)
    elif markdown and isinstance(found, Comparison):
        from corefscope.report.compare.summary import markdown_summary

        warn(record["warnings"])
        say(markdown_summary(found))
    else:
        _say_text(found, record)
    if fail_if_worse and isinstance(found, Comparison):
        _gate(found)


def _gate(comparison: "Comparison") -> None:
    sys.stdout.flush()
    if why := comparison.verdict.gate():
        print(printable(f"Failed: {why}"), file=sys.stderr)
        raise Exit(1)


def _say_text(found: "Comparison | Disagreement", record: dict[str, Any]) -> None:
    from corefscope.analysis.compare.comparison import Comparison
    from corefscope.analysis.compare.limits import NOTICE_CODES

    # The limits stand in the result itself, so that they stay with it in a file or a pipe.
    coded = zip(record["notices"], record["warnings"], strict=True)
    warn(text for notice, text in coded if notice["code"] not in NOTICE_CODES)
    if not isinstance(found, Comparison) and found.left_out:
        other = "all" if record["documents_left_out"] else "common"
        say(f"{found.left_out} For the other way, pass --documents {other}.\n")
    say(f"A is {record['a']} and B is {record['b']}, on {record['gold'] or record['text']}.")
    if isinstance(found, Comparison):
        _say_comparison(found, record)
    else:
        _say_disagreement(found)
    say()
    for name, credit in record["credits"].items():
        say(f"{name}: {credit}")
    say(record["signature"])


def _say_comparison(comparison: "Comparison", record: dict[str, Any]) -> None:
    from corefscope.analysis.compare import verdicts
    from corefscope.analysis.compare.same_errors import MAKERS
    from corefscope.analysis.errors.taxonomy import ErrorType
    from corefscope.metrics import METRICS

    a, b = comparison.a, comparison.b
    verdict = comparison.verdict
    say("\n".join([a.singletons_note, "", f"{verdict.headline}.", verdict.figures]))
    say("\n".join([*map(str, verdict.limits), ""]))
    _say_settings(a.run, b.run)
    f1 = {"conll": record["conll_f1"]} | {key: m["f1"] for key, m in record["metrics"].items()}
    print_table(
        ["F1", "A", "B", "B − A", "95% interval", "p"],
        ([METRICS[key], *_cells(found, 100, 2), _p(found["p_value"])] for key, found in f1.items()),
    )
    say()
    print_table(
        ["Errors", "A", "B", "B − A", "95% interval", "Holm's p", "Only A", "Both", "Only B"],
        (
            [ErrorType(kind).label, *_cells(found, 1, 0), _p(found["p_holm"])]
            + [f"{found[made_by]:,}" for made_by in MAKERS]
            for kind, found in record["errors"].items()
        ),
    )
    say(f"\n{comparison.method}")
    say(verdicts.SCOPE)
    if record["thesis_findings"]:
        _say_claims(comparison)


def _say_claims(comparison: "Comparison") -> None:
    from corefscope.analysis.compare.claims import claims, roles
    from corefscope.report.compare.claims import claims_table

    table = claims_table(claims(comparison), roles(comparison) or ())
    say(f"\n{table.note}\n")
    bert, spanbert = (labels[-1] for labels in table.column_labels[2:4])
    print_table(
        ["Finding", "Verdict", "Published: BERT", "SpanBERT", f"Here: {bert}", spanbert, "p"],
        (
            [finding, values[-1], *(table.text(row, at) for at in range(4)), _p(values[-2])]
            for row, ((finding,), values) in enumerate(
                zip(table.row_labels, table.values, strict=True)
            )
        ),
        left=2,
    )


def _say_settings(a: "Run", b: "Run") -> None:
    from corefscope.analysis.compare import basis

    if differing := [setting for setting in basis.settings(a, b) if setting.status == "differs"]:
        print_table(["What else differs", "A", "B"], differing, left=3)
        say()
    say(f"{basis.settings_summary(a, b)}\n")


def _say_disagreement(found: "Disagreement") -> None:
    from corefscope.analysis.compare.disagreement import DEFINITION

    say("There is no gold, so the runs are compared with each other.")
    say(f"Singletons were {'kept' if found.keeps_singletons else 'dropped'}.\n")
    _say_settings(found.a, found.b)
    say(f"Their agreement is {_percent(found.agreement)}. {DEFINITION}\n")
    print_table(
        ["Document", "Words", "Agreement", "Entities in both", "Only A", "Only B"],
        (
            [row.document, f"{row.words:,}", _percent(row.agreement)]
            + [f"{n:,}" for n in (row.same_entities, row.entities_only_a, row.entities_only_b)]
            for row in found.ranked[:_DOCUMENTS_SHOWN]
        ),
    )
    if rest := found.ranked[_DOCUMENTS_SHOWN:]:
        say(f"and {counted(len(rest), 'document')} with no less agreement; --json lists all.")


def _cells(found: dict[str, Any], scale: int, digits: int) -> list[str]:
    from corefscope.analysis.compare.verdicts import signed

    bounds = [signed(scale * bound, digits) for bound in found["interval"] or ()]
    return [
        f"{scale * found['a']:,.{digits}f}",
        f"{scale * found['b']:,.{digits}f}",
        signed(scale * found["difference"], digits),
        " to ".join(bounds) or "none",
    ]


def _p(p_value: float) -> str:
    return "< 0.001" if p_value < 0.001 else f"{p_value:.3f}"


def _percent(fraction: float) -> str:
    return f"{100 * fraction:.1f}" if fraction >= 0 else "undefined"
