"""Tables of what people judged: tags' shares, the gold's faults, and the judges' agreement."""

from collections.abc import Sequence

import pandas as pd

from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import Evaluation
from corefscope.documents import Corpus
from corefscope.notes.columns import distinct_mistakes
from corefscope.notes.forgiving import CAVEAT, Forgiven
from corefscope.notes.judgements import GOLD_IS_WRONG, STARTING_TAGS, Judgements
from corefscope.notes.tallies import JudgePair, shares
from corefscope.problems import counted
from corefscope.report.elements.runs import run_label
from corefscope.report.elements.tables import Table

ALL_TAGS = "All tags together"
_INTERVAL = ("95% from", "95% to")
_CORRECTIONS = {
    ErrorType.SPAN_ERROR: "Change the mention “{1}” to “{0}”.",
    ErrorType.CONFLATED_ENTITIES: "Put {all} in one entity with “{anchor}”.",
    ErrorType.EXTRA_MENTION: "Mark {all}, in one entity with “{anchor}”.",
    ErrorType.EXTRA_ENTITY: "Mark {all} as an entity.",
    ErrorType.DIVIDED_ENTITY: "Take {all} out of the entity of “{anchor}”.",
    ErrorType.MISSING_MENTION: "Remove the mention {all} from the entity of “{anchor}”.",
    ErrorType.MISSING_ENTITY: "Remove the entity of {all}.",
}
_MOST_QUOTED = 5
_WHAT_IF = "What-if: F1 if forgiven"


def share_table(errors: pd.DataFrame, *, sampled: bool) -> Table:
    tag_sets = distinct_mistakes(errors)["tags"].tolist()
    rows = [(s.tag, s.errors, *(100 * x for x in s[2:])) for s in shares(tag_sets)]
    judged = sum(map(bool, tag_sets))
    holds = "" if sampled else " They are valid only if the judged errors were picked at random."
    return Table(
        "Shares of the tags",
        pd.DataFrame(rows, columns=["Tag", "Errors", "Share (%)", *_INTERVAL]).set_index("Tag"),
        note=f"{judged:,} of {len(tag_sets):,} mistakes judged. Each counts once, however many runs"
        f" make it, and may have several tags. The intervals are Wilson score intervals.{holds}",
        explanations=dict(STARTING_TAGS.items()),
    )


def forgiven_table(evaluations: Sequence[Evaluation], rescored: Sequence[Forgiven]) -> Table:
    rows = {
        run_label(evaluation.run): (errors, 100 * before, 100 * after, 100 * (after - before))
        for evaluation, (errors, before, after) in zip(evaluations, rescored, strict=True)
    }
    columns = ["Errors forgiven", "CoNLL F1", _WHAT_IF, "Change"]
    return Table(
        "If the gold's faults were forgiven",
        pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("Run"),
        note=CAVEAT,
        formats={"CoNLL F1": ".2f", _WHAT_IF: ".2f", "Change": "+.2f"},
    )


def corrections_table(errors: pd.DataFrame, gold: Corpus, judgements: Judgements) -> Table:
    """A row for each mistake among `errors` that is tagged as the gold's fault."""
    rows = []
    faults = errors.loc[[GOLD_IS_WRONG in tags for tags in errors["tags"]]]
    for error in distinct_mistakes(faults).to_dict("records"):
        texts, anchor = error["texts"], error["anchor"]
        quoted = ", ".join(f"“{text}”" for text in texts[:_MOST_QUOTED])
        quoted += f" and {len(texts) - _MOST_QUOTED:,} more" if texts[_MOST_QUOTED:] else ""
        named = gold.by_key[error["document"]].text(anchor)
        template = _CORRECTIONS[ErrorType(error["type"])]
        judged = judgements.by_subject[error["mistake"]]
        rows.append(
            {
                "Document": error["document"],
                "Sentence": error["sentence"],
                "Correction": template.format(*texts, all=quoted, anchor=named),
                "Context": f"{error['left']} [{error['text']}] {error['right']}".strip(),
                "Word offsets": [f"{start}–{end}" for start, end in error["spans"]],
                "Offsets of the entity": f"{anchor.start}–{anchor.end}",
                "Judged by": [name for name, j in judged.items() if GOLD_IS_WRONG in j.tags],
                "Note": error["note"],
            }
        )
    return Table(
        f"Proposed corrections to {gold.label}",
        pd.DataFrame(rows),
        note="These corrections are for the maintainers of the corpus. Sentences count from 1. Word"
        " offsets count through the document from 0, and include the end.",
        number_format="d",
        name="Corrections",
    )


def kappa_table(pair: JudgePair) -> Table:
    kappas = {ALL_TAGS: pair.kappa, **pair.kappa_by_tag}
    same = pair.both_judged - len(pair.differences)
    return Table(
        f"Agreement of {pair.first} and {pair.second}",
        pd.DataFrame({"Cohen's kappa": kappas}, dtype=float).rename_axis("Tag"),
        note=f"Both tagged {counted(pair.both_judged, 'error')}, and gave {same:,} the same tags."
        " Kappa is 1 for full agreement, and 0 for what chance would give.",
        number_format=".2f",
        totals=(ALL_TAGS,),
        missing="undefined",
    )


def differences_table(pair: JudgePair, errors: pd.DataFrame, judgements: Judgements) -> Table:
    by_mistake = distinct_mistakes(errors).set_index("mistake").loc[pair.differences]
    columns: dict[str, object] = {
        "Document": by_mistake["document"].tolist(),
        "Error": by_mistake["explanation"].tolist(),
    }
    for judge in (pair.first, pair.second):
        columns[f"Tags by {judge}"] = [judgements.of(id, judge).tags for id in pair.differences]
    return Table(f"Where {pair.first} and {pair.second} differ", pd.DataFrame(columns))
