"""A comparison in plain words."""

from typing import NamedTuple

from corefscope.analysis.compare.basis import footing, parameters, why_unranked
from corefscope.analysis.compare.comparison import FEWEST_TO_TELL, Comparison, Difference
from corefscope.documents import Provenance, Run
from corefscope.problems import counted

SCOPE = (
    "The test is about these two runs on documents like these. It says nothing about their"
    " training methods: another seed could give another result."
)


class Setting(NamedTuple):
    """Something about how two runs were made. What is not recorded is empty."""

    name: str
    a: str
    b: str

    @property
    def status(self) -> str:
        if not (self.a and self.b):
            return "unknown"
        return "same" if self.a == self.b else "differs"


def p_text(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def signed(value: float, digits: int) -> str:
    """With a plus or a true minus sign, unless it rounds to zero."""
    text = f"{value:+,.{digits}f}".replace("-", "−")
    return text if round(value, digits) else text[1:]


def headline(comparison: Comparison) -> str:
    """An oracle is never ranked with a real system, nor a run with one that has more documents."""
    found = comparison.conll_f1
    ahead, behind = comparison.a.run, comparison.b.run
    if found.difference > 0:
        ahead, behind = behind, ahead
    if abs(found.difference) < 5e-5:
        return f"{comparison.a.run.name} and {comparison.b.run.name} are level"
    if reason := why_unranked(ahead, behind, comparison.a.gold):
        return f"The runs are {100 * abs(found.difference):.2f} points apart, but {reason}"
    lead = f"{ahead.name} is ahead of {behind.name}"
    if comparison.too_few_documents:
        return f"{lead}, but on too few documents to tell it from chance"
    if found.significant:
        return f"{lead}, and the difference is significant"
    return f"{lead}, but the difference is not significant"


def evidence(comparison: Comparison, found: Difference, score: str = "CoNLL F1") -> str:
    """The figures behind a difference in a score, and the documents that they rest on."""
    return figures(comparison, found, score) + footing(comparison.a, comparison.b)


def figures(comparison: Comparison, found: Difference, score: str = "CoNLL F1") -> str:
    """`evidence`, for where what was left out stands just above."""
    documents = len(comparison.a.gold.documents)
    text = (
        f"{comparison.b.run.name} minus {comparison.a.run.name} is"
        f" {_points(found.difference)} points of {score}"
    )
    if documents == 1:
        return f"{text}. One document allows no interval, and no significant result."
    text += (
        f" (95% interval {_points(found.low)} to {_points(found.high)};"
        f" {p_text(found.p_value)}; {counted(documents, 'document')})."
    )
    if comparison.too_few_documents:
        return f"{text} With fewer than {FEWEST_TO_TELL}, no difference can be significant."
    if (found.low > 0 or found.high < 0) and not found.significant:
        return f"{text} The interval leaves out 0, but go by the p-value: it is the stricter."
    return text


def method(comparison: Comparison) -> str:
    a, b = comparison.a, comparison.b
    match = a.match_note
    if b.match_note != match:
        match = " ".join(f"For {side.run.name}: {side.match_note}" for side in (a, b))
    return (
        "Intervals come from a paired bootstrap over documents, and p-values from paired"
        f" randomisation: {comparison.samples:,} samples, seed {comparison.seed}. {match}"
    ).strip()


def settings(a: Run, b: Run) -> list[Setting]:
    """What else differs between two runs, and so could explain a difference in their scores."""
    of_a, of_b = _settings(a.provenance), _settings(b.provenance)
    found = [Setting(name, of_a[name], of_b[name]) for name in of_a]
    helped = a.provenance.oracle, b.provenance.oracle
    if any(helped):
        found.insert(0, Setting("Helped by the gold", *("yes" if how else "no" for how in helped)))
    return found


def settings_summary(a: Run, b: Run) -> str:
    named: dict[str, list[str]] = {"differs": [], "same": [], "unknown": []}
    for setting in settings(a, b):
        named[setting.status].append(setting.name.lower())
    if not (named["differs"] or named["same"]):
        return "How the runs were made is not recorded, or only for one, so anything may differ."
    labels = {"differs": "Differs", "same": "The same", "unknown": "Not recorded"}
    return " ".join(f"{labels[key]}: {', '.join(names)}." for key, names in named.items() if names)


def _points(fraction: float) -> str:
    return signed(100 * fraction, 2)


def _settings(provenance: Provenance) -> dict[str, str]:
    size, length = provenance.encoder_parameters, provenance.segment_length
    return {
        "Encoder": provenance.encoder,
        "Encoder size": parameters(size) if size else "",
        "Encoder training": {True: "frozen", False: "fine-tuned", None: ""}[provenance.frozen],
        "Training data": provenance.training_data,
        "Segment length": f"{length:,} subtokens" if length else "",
        "Recipe": provenance.recipe,
        "Seed": "" if provenance.seed is None else str(provenance.seed),
    }
