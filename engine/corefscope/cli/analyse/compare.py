"""The `corefscope compare` command."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from corefscope.cli import options
from corefscope.cli.analyse.verdict import print_verdict, repeated_codes
from corefscope.cli.console import print_json, printable, say, warn
from corefscope.options import DEFAULT_READING, DEFAULT_SCORING, ReadOptions, Scoring
from corefscope.problems import CorefscopeError

if TYPE_CHECKING:
    from corefscope.analysis.compare.comparison import Comparison
    from corefscope.analysis.compare.disagreement import Disagreement
    from corefscope.analysis.compare.verdicts import Verdict
    from corefscope.report.compare.sections.parts import Sides
    from corefscope.report.pages.blocks import Block

_DOCUMENTS_SHOWN = 20


@options.with_flags()
def command(
    gold: options.Gold,
    a: Annotated[str, Argument(metavar="A", help="A file, a folder or a run's name.")],
    b: Annotated[
        str, Argument(metavar="B", help="The run to compare with A. Differences are B minus A.")
    ],
    samples: Annotated[
        int,
        Option(
            min=100, max=1_000_000, help="How many random samples the intervals and the test use."
        ),
    ] = 10_000,
    seed: Annotated[int, Option(min=0, help="The same seed gives the same result.")] = 0,
    no_gold: Annotated[
        bool,
        Option(
            "--no-gold",
            help="Show where the runs disagree, without scoring them. GOLD then gives only the"
            " words, and may be plain text.",
        ),
    ] = False,
    fail_if_worse: Annotated[
        bool,
        Option(
            "--fail-if-worse",
            help="Exit with 1 if B scores significantly below A, or lacks documents that A has.",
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
    if corpus.is_partial:
        from corefscope.cli.analyse import challenge

        own = challenge.compare(corpus, pair, scoring, samples, seed, json=json, markdown=markdown)
        if fail_if_worse:
            _gate(own.verdict)
        return
    compared: Comparison | Disagreement
    if any(document.entities for document in corpus.documents):
        first, second = evaluate_runs(gold=corpus, systems=pair, scoring=scoring)
        compared = Comparison(first, second, samples, seed)
        record = comparison_record(compared)
    elif fail_if_worse or markdown:
        flag = "--fail-if-worse" if fail_if_worse else "--markdown"
        raise CorefscopeError(f"{flag} needs gold entities, to say which run is right.")
    else:
        compared = Disagreement(corpus, pair[0], pair[1], scoring)
        record = disagreement_record(compared)
    if json:
        warn(record["warnings"])
        print_json(record)
    elif markdown and isinstance(compared, Comparison):
        from corefscope.report.compare.summary import markdown_summary

        warn(record["warnings"])
        say(markdown_summary(compared))
    else:
        _say_text(compared, record)
    if fail_if_worse and isinstance(compared, Comparison):
        _gate(compared.verdict)


def _gate(verdict: "Verdict") -> None:
    sys.stdout.flush()
    if why := verdict.gate():
        print(printable(f"Failed: {why}"), file=sys.stderr)
        raise Exit(1)


def _blocks(sides: "Sides") -> Iterator["Block"]:
    """The page's Result as tables, after its verdict and its limits."""
    from corefscope.analysis.compare.same_errors import overlap_counts, pairing_frame
    from corefscope.report.compare.cards import verdict_card
    from corefscope.report.compare.sections import result
    from corefscope.report.compare.tables import overlap_table
    from corefscope.report.pages.blocks import Text
    from corefscope.report.pages.query import Query

    comparison = sides.comparison
    yield verdict_card(comparison, sides.pair)
    yield from (Text(limit.text, "caution") for limit in comparison.limits)
    yield Text(comparison.a.singletons_note)
    yield from result.details(sides, Query({"form": "table"}))
    yield overlap_table(overlap_counts(pairing_frame(*sides.evaluations)), sides.pair)


def _blocks_without_gold(sides: "Sides") -> Iterator["Block"]:
    from corefscope.analysis.compare.basis import settings_summary
    from corefscope.report.compare.sections.documents import agreement_sentence
    from corefscope.report.compare.tables import disagreement_table
    from corefscope.report.pages.blocks import Text

    disagreement = sides.disagreement
    policy = "kept" if disagreement.keeps_singletons else "dropped"
    yield Text(f"{agreement_sentence(sides)} Singletons were {policy}.", "answer")
    if disagreement.left_out:
        other = "common" if disagreement.corpus is disagreement.whole else "all"
        yield Text(
            f"{disagreement.left_out} To change which documents count, pass --documents {other}.",
            "caution",
        )
    yield Text(settings_summary(*sides.runs))
    table, size = disagreement_table(disagreement), len(disagreement.ranked)
    cut = f"The first {_DOCUMENTS_SHOWN} of {size:,}; --json lists all." * (size > _DOCUMENTS_SHOWN)
    yield replace(table, frame=table.frame.head(_DOCUMENTS_SHOWN), filter=cut, caution="")


def _say_text(compared: "Comparison | Disagreement", record: dict[str, Any]) -> None:
    from corefscope.analysis.compare.basis import credits_of
    from corefscope.analysis.compare.comparison import Comparison
    from corefscope.report.compare.sections.parts import Sides
    from corefscope.report.pages.blocks import Text, signed

    # The limits stand in the result itself, so that they stay with it in a file or a pipe.
    limits = compared.limits if isinstance(compared, Comparison) else []
    coded = zip(record["notices"], record["warnings"], strict=True)
    warn(text for notice, text in coded if notice["code"] not in repeated_codes(limits))
    sides = Sides.of(compared)
    blocks = _blocks(sides) if isinstance(compared, Comparison) else _blocks_without_gold(sides)
    stamp = sides.stamp._replace(caution="")
    print_verdict([*signed(blocks, stamp), *map(Text, credits_of(sides.runs))], limits)
