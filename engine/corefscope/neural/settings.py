"""Recipes: what a model is and how it is trained. Each preset is a TOML file in presets/.

pydantic checks a user's settings against the annotations here. It is imported only then, so that a
preset can be trained on a machine that has only the deep-learning libraries.
"""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

from corefscope.problems import CorefscopeError, InputError

if TYPE_CHECKING:
    from pydantic import TypeAdapter
    from pydantic_core import ErrorDetails


class _Strict:
    """Tell pydantic to convert nothing, and which bounds to apply, without importing it."""

    def __init__(self, **bounds: float) -> None:
        self.bounds = bounds

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return {**handler(source), "strict": True, **self.bounds}


Switch = Annotated[bool, _Strict()]
Count = Annotated[int, _Strict(ge=0)]
PositiveCount = Annotated[int, _Strict(gt=0)]
Number = Annotated[float, _Strict()]
NotNegative = Annotated[float, _Strict(ge=0)]
Positive = Annotated[float, _Strict(gt=0)]
Fraction = Annotated[float, _Strict(ge=0, lt=1)]


class SettingError(CorefscopeError):
    """One setting has a value that cannot be used."""

    def __init__(self, setting: str, fault: str) -> None:
        super().__init__(f"{setting} {fault}")
        self.setting, self.fault = setting, fault


@dataclass(frozen=True)
class EncoderSettings:
    name: str = ""
    """A name on the Hugging Face hub, or a folder."""
    segment_length: Count = 128
    frozen: Switch = False
    """A frozen encoder gives one vector per word; a fine-tuned one, one per subtoken."""
    layers: tuple[Count, ...] = ()
    """The layers that are read from a frozen encoder. 0 is its embeddings; none means the last."""
    context: Count = 0
    """Subtokens of the text before that a frozen encoder reads again with each segment."""
    attention: tuple[str, ...] = field(default=(), repr=False)
    """The heads of a frozen encoder that compare spans for the linker: "LAYER:HEAD", from 1."""
    int8: Switch = field(default=False, repr=False)
    """Whether the model predicts in int8 on a CPU, unless another precision is asked for."""


@dataclass(frozen=True)
class HeadSettings:
    """The settings of the network above the encoder: the detector and the linker."""

    max_width: PositiveCount = 30
    """L, in units: words under a frozen encoder, else subtokens."""
    spans_per_word: Positive = 0.4
    """λ: candidates kept per unit."""
    min_candidates: Count = 0
    """Kept whatever λ says, so that a text of one line has some."""
    max_antecedents: PositiveCount = 50
    """K."""
    window: PositiveCount = 3900
    """A document with more candidates than this is linked in overlapping windows."""
    hidden_size: PositiveCount = 3000
    hidden_layers: PositiveCount = 1
    feature_size: PositiveCount = 20
    dropout: Fraction = 0.3
    refinements: Count = 0
    """Rounds of attended-antecedent refinement."""
    speaker: Switch = True
    genre: Switch = True
    genres: tuple[str, ...] = ()
    """Any other genre counts as the first. Left empty, it is filled from the training data."""
    segment_distances: Count = 0
    """Distances between segments that are told apart; 0 leaves the feature out."""
    word_size: PositiveCount = 256
    """The size that a frozen encoder's layers are reduced to."""
    convolutions: Count = 2
    word_dropout: Fraction = 0.2
    span_size: Count = 0
    """The size that spans are reduced to before they are paired; 0 leaves them whole."""
    similarities: Switch = False
    """Whether the linker compares two spans' words and frozen vectors directly."""
    members: PositiveCount = field(default=1, repr=False)
    """Networks that are trained side by side, from other random weights, and vote on each link."""


@dataclass(frozen=True)
class TrainingSettings:
    epochs: PositiveCount = 24
    seed: Count = 0
    segments: PositiveCount = 11
    """A longer document is cut to a random run of this many segments, anew in each epoch."""
    encoder_rate: NotNegative = 1e-5
    head_rate: Positive = 2e-4
    matrix_rate: NotNegative = 0.0
    """Above 0, the head's larger matrices are trained by Muon at this rate, and not by AdamW."""
    head_warmup: Fraction = 0.0
    """The share of all steps over which the head's rate rises. Both rates then fall to 0."""
    encoder_warmup: Fraction = 0.1
    head_weight_decay: NotNegative = 0.0
    encoder_weight_decay: NotNegative = 0.01
    link_weight: NotNegative = 1.0
    """0 trains the detector alone, as a span classifier."""
    mention_weight: NotNegative = 0.0
    """The weight of a sigmoid loss on mention scores."""
    mention_spans: NotNegative = 1.5
    """That loss covers the gold mentions, and this many of the best-scored spans per unit."""
    averaging: Fraction = 0.0
    """The decay of a moving average of the head's weights, which is what is saved; 0 for none."""
    link_biases: tuple[Number, ...] = (0.0,)
    """The one that does best on dev is added to every link's score."""
    gradient_checkpointing: Switch = False
    gold_epochs: Count = field(default=0, repr=False)
    """With a teacher, this many of the last epochs use the gold alone. The first never does."""


@dataclass(frozen=True)
class Recipe:
    """All the settings of a model: its encoder, its head and its training."""

    name: str
    encoder: EncoderSettings
    head: HeadSettings
    training: TrainingSettings

    __pydantic_config__: ClassVar = {"extra": "forbid", "allow_inf_nan": False}

    def tables(self) -> dict[str, dict[str, Any]]:
        return {section: asdict(getattr(self, section)) for section in _SECTIONS}

    @property
    def outside_repr(self) -> dict[tuple[str, str], object]:
        """The settings in use that no `repr` shows, so that stored jobs keep their fingerprints."""
        values = {(part, key): getattr(getattr(self, part), key) for part, key in _OUTSIDE_REPR}
        return {name: value for name, value in values.items() if value != _OUTSIDE_REPR[name]}

    def changed(self, assignments: Iterable[str]) -> "Recipe":
        """Copy the recipe with each `section.key=value` applied.

        A value is TOML, or else plain text.
        """
        tables = self.tables()
        for assignment in assignments:
            path, equals, text = assignment.partition("=")
            section, dot, key = path.strip().partition(".")
            if not (equals and dot):
                raise CorefscopeError(
                    f"{assignment!r} is not SECTION.KEY=VALUE, as in head.max_width=20."
                )
            try:
                value = tomllib.loads(f"value = {text}")["value"]
            except tomllib.TOMLDecodeError:
                value = text.strip()
            tables.setdefault(section, {})[key] = value
        return recipe_from(self.name, tables)

    def over(self, encoder: str = "") -> "Recipe":
        """Copy the recipe with another encoder, if one is named.

        A folder is made absolute, to be found later.
        """
        name = encoder or self.encoder.name
        if not name:
            raise CorefscopeError(f"{self.name} names no encoder.", "Add one with --encoder.")
        name = str(Path(name).resolve()) if Path(name).is_dir() else name
        return replace(self, encoder=replace(self.encoder, name=name))


_SECTIONS = {"encoder": EncoderSettings, "head": HeadSettings, "training": TrainingSettings}
_OUTSIDE_REPR = {
    ("encoder", "attention"): (),
    ("head", "members"): 1,
    ("training", "gold_epochs"): 0,
}
_EXPECTED = {
    "int_type": "a whole number",
    "float_type": "a number",
    "finite_number": "a number",
    "bool_type": "true or false",
    "string_type": "text",
    "tuple_type": "a list",
    "greater_than": "above 0",
    "greater_than_equal": "at least 0",
    "less_than": "at least 0 and below 1",
}
"""What a setting must be, for each type of error that pydantic reports."""


def preset_names() -> list[str]:
    folder = files("corefscope.neural") / "presets"
    return sorted(Path(file.name).stem for file in folder.iterdir() if file.name.endswith(".toml"))


def load_recipe(preset: str | Path) -> Recipe:
    """Load a preset by its name, or a user's TOML file of the same form."""
    if preset in preset_names():
        return _preset(str(preset))
    if not Path(preset).is_file():
        known = ", ".join(preset_names())
        raise CorefscopeError(f"There is no preset or file {str(preset)!r}. The presets: {known}.")
    try:
        tables = tomllib.loads(Path(preset).read_bytes().decode("utf-8-sig"))
        return recipe_from(Path(preset).stem, tables)
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(preset, None, f"it is not TOML in UTF-8: {error}") from error
    except CorefscopeError as error:
        raise InputError(preset, None, str(error)) from error


def _preset(name: str) -> Recipe:
    """Load one of our own presets without pydantic. A test checks their values instead."""
    tables = tomllib.loads(
        (files("corefscope.neural") / "presets" / f"{name}.toml").read_text("utf-8")
    )
    sections = (
        kind(
            **{
                k: tuple(v) if isinstance(v, list) else v
                for k, v in tables.get(section, {}).items()
            }
        )
        for section, kind in _SECTIONS.items()
    )
    return Recipe(name, *sections)


def recipe_from(name: str, tables: Mapping[str, Any]) -> Recipe:
    """Check a table of settings for each section, and make a recipe of them."""
    from pydantic import ValidationError

    for section, table in tables.items():
        if section not in _SECTIONS or not isinstance(table, Mapping):
            raise CorefscopeError(f"{section!r} is not a section. They are {', '.join(_SECTIONS)}.")
    sections = {section: tables.get(section, {}) for section in _SECTIONS}
    try:
        recipe = _validator().validate_python({"name": str(name), **sections})
    except ValidationError as error:
        raise _in_plain_words(error.errors()[0]) from None
    _check_together(recipe)
    return recipe


@cache
def _validator() -> "TypeAdapter[Recipe]":
    from pydantic import TypeAdapter

    return TypeAdapter(Recipe)


def _in_plain_words(error: "ErrorDetails") -> CorefscopeError:
    section, key = map(str, error["loc"][:2])
    if error["type"] == "unexpected_keyword_argument":
        known = ", ".join(each.name for each in fields(_SECTIONS[section]))
        return CorefscopeError(f"[{section}] has no {key!r}. It has: {known}.")
    expected = _EXPECTED.get(error["type"], "another value")
    return SettingError(f"{section}.{key}", f"must be {expected}, not {error['input']!r}.")


def _check_together(recipe: Recipe) -> None:
    """Refuse settings that contradict each other, or that leave nothing to train."""
    encoder, training = recipe.encoder, recipe.training
    if encoder.segment_length < encoder.context + 8:
        raise SettingError("encoder.segment_length", f"must be at least {encoder.context + 8}.")
    if not encoder.frozen and (encoder.layers or encoder.context or recipe.head.similarities):
        raise CorefscopeError(
            "encoder.layers, encoder.context and head.similarities need encoder.frozen = true."
        )
    if not all(re.fullmatch(r"[1-9][0-9]{0,3}:[1-9][0-9]{0,3}", n) for n in encoder.attention):
        raise SettingError("encoder.attention", 'takes layers and heads from 1, as in ["7:10"].')
    if encoder.attention and not recipe.head.similarities:
        raise SettingError("encoder.attention", "needs head.similarities = true.")
    if not training.link_biases:
        raise CorefscopeError("training.link_biases needs at least one value, such as [0].")
    if not (training.link_weight or training.mention_weight):
        raise CorefscopeError("training.link_weight and training.mention_weight are both 0.")
