"""How two runs were made, and so what else could explain a difference in their scores."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from corefscope.documents import Corpus, Provenance, Run

NOT_ALIKE = "This is not like for like."

_OTHER_SIZE = 1.5
"""Base models of two families differ by less than this factor; base and large differ by 3."""
_SIZE_IN_NAME = re.compile(r"(?<![a-z])(tiny|small|base|x*large)(?![a-z])")


class Setting(NamedTuple):
    """One fact about how two runs were made, such as their encoders.

    What is not recorded is empty.
    """

    name: str
    a: str
    b: str

    @property
    def status(self) -> str:
        if not (self.a and self.b):
            return "unknown"
        return "same" if self.a == self.b else "differs"


def settings(a: Run, b: Run) -> list[Setting]:
    """What else differs between two runs, and so could explain a difference in their scores."""
    of_a, of_b = _settings(a.provenance), _settings(b.provenance)
    found = [Setting(name, of_a[name], of_b[name]) for name in of_a]
    taught = a.provenance.taught_on, b.provenance.taught_on
    if any(taught):
        found.append(Setting("Taught on", *(texts or "nothing" for texts in taught)))
    helped = a.provenance.oracle, b.provenance.oracle
    if any(helped):
        found.insert(0, Setting("Helped by the gold", *("yes" if how else "no" for how in helped)))
    return found


def settings_summary(a: Run, b: Run) -> str:
    named: dict[str, list[str]] = {"differs": [], "same": [], "unknown": []}
    for setting in settings(a, b):
        named[setting.status].append(setting.name.lower())
    if not (named["differs"] or named["same"]):
        return (
            "The two runs' settings cannot be compared, because at least one has no record of how"
            " it was made."
        )
    labels = {"differs": "Differs", "same": "The same", "unknown": "Not recorded"}
    return " ".join(f"{labels[key]}: {', '.join(names)}." for key, names in named.items() if names)


class Unlikeness(NamedTuple):
    """Why two runs are not like for like, and the test split to use if that helps."""

    text: str
    test_split: str
    """The label of the documents on which neither run was tuned, where that would help."""


def unlikeness(a: Run, b: Run, gold: Corpus) -> Unlikeness | None:
    """Say how two runs are known to differ in size, fine-tuning or training data, if they do."""
    sizes = _sizes(a, b)
    tuned = {a.provenance.frozen, b.provenance.frozen} == {True, False}
    data = {a.provenance.training_data, b.provenance.training_data}
    trained = len(data) == 2 and "" not in data
    one_sided = _tuned_on(a, gold) != _tuned_on(b, gold) and trained
    taught = a.provenance.taught_on != b.provenance.taught_on and "" not in data
    if not (any(sizes) or tuned or trained or taught):
        return None

    def described(run: Run, size: str) -> str:
        about, parts = run.provenance, [size] if size else []
        if tuned:
            parts.append("frozen" if about.frozen else "fine-tuned")
        if trained:
            source = "this corpus" if _at_home(run, gold) else about.training_data
            parts.append(f"trained on {source}")
        if taught:
            parts.append(f"taught on {about.taught_on}" if about.taught_on else "untaught")
        if one_sided and (number := _tuned_on(run, gold)):
            parts.append(f"tuned on {number:,} of these documents (its dev split)")
        return f"{run.name} is {' and '.join(filter(None, (', '.join(parts[:-1]), parts[-1])))}."

    has_test = not gold.by_key.keys().isdisjoint(gold.splits.get("test", ()))
    return Unlikeness(
        " ".join(map(described, (a, b), sizes)),
        f"{gold.name}:test" if one_sided and has_test else "",
    )


def parameters(number: int) -> str:
    """Format a number of parameters in millions."""
    return f"{number / 1e6:,.{0 if number >= 1e7 else 2}f}M parameters"


def credits_of(runs: Sequence[Run]) -> list[str]:
    return [f"{run.name}: {run.provenance.credit}" for run in runs if run.provenance.credit]


def _sizes(a: Run, b: Run) -> tuple[str, str]:
    """Where the encoders differ in size: by their parameters, or else by their names."""
    of_a, of_b = a.provenance.encoder_parameters, b.provenance.encoder_parameters
    if of_a and of_b:
        if max(of_a, of_b) < _OTHER_SIZE * min(of_a, of_b):
            return "", ""
        words = ("smaller", "larger") if of_a < of_b else ("larger", "smaller")
        return f"{words[0]} ({parameters(of_a)})", f"{words[1]} ({parameters(of_b)})"
    x, y = (_SIZE_IN_NAME.search(run.provenance.encoder.lower()) for run in (a, b))
    if not (x and y) or x[0] == y[0]:
        return "", ""
    return x[0].replace("base", "base-sized"), y[0].replace("base", "base-sized")


def _at_home(run: Run, gold: Corpus) -> bool:
    return run.provenance.training_data.partition(":")[0].casefold() == gold.name.casefold()


def _tuned_on(run: Run, gold: Corpus) -> int:
    """A model that was trained on a corpus is taken to have been tuned on its dev split."""
    return len(gold.by_key.keys() & gold.splits.get("dev", ())) if _at_home(run, gold) else 0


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
