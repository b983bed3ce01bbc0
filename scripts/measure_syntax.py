"""How far error counts and mention types move when the trees are taken away.

corefscope fetch ontogum:dev
python scripts/measure_syntax.py ontogum:dev roberta-base
"""

import sys
from dataclasses import replace
from typing import get_args

from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import Evaluation, evaluate_runs
from corefscope.documents import Corpus
from corefscope.options import Scoring, SyntaxChoice
from corefscope.problems import CorefscopeError
from corefscope.store import open_inputs


def column(evaluation: Evaluation, reference: Evaluation) -> dict[str, str]:
    """One source's counts, and its agreement with the trees."""
    same_errors = 0
    mentions = []
    for key, diagnosis in reference.diagnoses.items():
        found = {error[:2] for error in evaluation.diagnosis(key).errors}
        same_errors += sum(error[:2] in found for error in diagnosis.errors)
        spans = {span for entity in diagnosis.gold + diagnosis.system for span in entity}
        ours, theirs = evaluation.syntax[key], reference.syntax[key]
        mentions += [(ours.mention(span), theirs.mention(span)) for span in spans]
    counts = {kind.label: f"{count:,}" for kind, count in evaluation.error_counts.items()}
    moved = max(abs(evaluation.impacts[kind] - reference.impacts[kind]) for kind in ErrorType)
    types = {
        f"{kind.capitalize()}s": f"{sum(a.type == kind for a, _ in mentions):,}"
        for kind in ("name", "nominal", "pronoun")
    }
    return {
        **counts,
        "Errors unchanged": f"{same_errors / sum(reference.error_counts.values()):.1%}",
        "Largest change in an impact": f"{100 * moved:.2f}",
        **types,
        "Same mention type": f"{sum(a.type == b.type for a, b in mentions) / len(mentions):.1%}",
        "Same head": f"{sum(a.head == b.head for a, b in mentions) / len(mentions):.1%}",
    }


def words_alone(corpus: Corpus) -> Corpus:
    """Strip a corpus to its words, because the word lists would use any tags that were left in."""
    bare = (replace(document, tags=None, universal_tags=None) for document in corpus.documents)
    return replace(corpus, documents=tuple(bare))


def main(gold: str, system: str) -> None:
    corpus, runs = open_inputs(gold, [system])
    (trees,) = evaluate_runs(gold=corpus, systems=runs, scoring=Scoring(syntax="trees"))
    columns = {}
    for source in get_args(SyntaxChoice)[1:]:
        given = words_alone(corpus) if source in ("spacy", "words") else corpus
        try:
            (evaluation,) = evaluate_runs(gold=given, systems=runs, scoring=Scoring(syntax=source))
        except CorefscopeError as error:
            print(f"Left out {source}: {error}", file=sys.stderr)
        else:
            columns[source] = column(evaluation, trees)
    print(f"| | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for row in columns["trees"]:
        print(f"| {row} | {' | '.join(values[row] for values in columns.values())} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
