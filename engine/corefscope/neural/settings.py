"""Recipes: what a model is and how it is trained. Each preset is a TOML file in presets/."""

import math
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

from corefscope.problems import CorefscopeError, InputError


class SettingError(CorefscopeError):
    def __init__(self, setting: str, fault: str) -> None:
        super().__init__(f"{setting} {fault}")
        self.setting, self.fault = setting, fault


@dataclass(frozen=True)
class EncoderSettings:
    name: str = ""
    """A name on the Hugging Face hub, or a folder."""
    segment_length: int = 128
    frozen: bool = False
    """A frozen encoder gives one vector per word; a fine-tuned one, one per subtoken."""
    layers: tuple[int, ...] = ()
    """The layers that are read from a frozen encoder. 0 is its embeddings; none means the last."""
    context: int = 0
    """Subtokens of the text before that a frozen encoder reads again with each segment."""
    attention: tuple[str, ...] = field(default=(), repr=False)
    """The heads of a frozen encoder that compare spans for the linker: "LAYER:HEAD", from 1."""


@dataclass(frozen=True)
class HeadSettings:
    max_width: int = 30
    """L, in units: words under a frozen encoder, else subtokens."""
    spans_per_word: float = 0.4
    """λ: candidates kept per unit."""
    min_candidates: int = 0
    """Kept whatever λ says, so that a text of one line has some."""
    max_antecedents: int = 50
    """K."""
    window: int = 3900
    """A document with more candidates than this is linked in overlapping windows."""
    hidden_size: int = 3000
    hidden_layers: int = 1
    feature_size: int = 20
    dropout: float = 0.3
    refinements: int = 0
    """Rounds of attended-antecedent refinement."""
    speaker: bool = True
    genre: bool = True
    genres: tuple[str, ...] = ()
    """Any other genre counts as the first. Left empty, it is filled from the training data."""
    segment_distances: int = 0
    """Distances between segments that are told apart; 0 leaves the feature out."""
    word_size: int = 256
    """The size that a frozen encoder's layers are reduced to."""
    convolutions: int = 2
    word_dropout: float = 0.2
    span_size: int = 0
    """The size that spans are reduced to before they are paired; 0 leaves them whole."""
    similarities: bool = False
    """Whether the linker compares two spans' words and frozen vectors directly."""
    members: int = field(default=1, repr=False)
    """Networks that are trained side by side, from other random weights, and vote on each link."""


@dataclass(frozen=True)
class TrainingSettings:
    epochs: int = 24
    seed: int = 0
    segments: int = 11
    """A longer document is cut to a random run of this many segments, anew in each epoch."""
    encoder_rate: float = 1e-5
    head_rate: float = 2e-4
    matrix_rate: float = 0.0
    """Above 0, the head's larger matrices are trained by Muon at this rate, and not by AdamW."""
    head_warmup: float = 0.0
    """The share of all steps over which the head's rate rises. Both rates then fall to 0."""
    encoder_warmup: float = 0.1
    head_weight_decay: float = 0.0
    encoder_weight_decay: float = 0.01
    link_weight: float = 1.0
    """0 trains the detector alone, as a span classifier."""
    mention_weight: float = 0.0
    """The weight of a sigmoid loss on mention scores."""
    mention_spans: float = 1.5
    """That loss covers the gold mentions, and this many of the best-scored spans per unit."""
    averaging: float = 0.0
    """The decay of a moving average of the head's weights, which is what is saved; 0 for none."""
    link_biases: tuple[float, ...] = (0.0,)
    """The one that does best on dev is added to every link's score."""
    gradient_checkpointing: bool = False


@dataclass(frozen=True)
class Recipe:
    name: str
    encoder: EncoderSettings
    head: HeadSettings
    training: TrainingSettings

    def tables(self) -> dict[str, dict[str, Any]]:
        return {section: asdict(getattr(self, section)) for section in _SECTIONS}

    @property
    def outside_repr(self) -> dict[tuple[str, str], object]:
        """The settings in use that no `repr` shows, so that stored jobs keep their fingerprints."""
        values = {(part, key): getattr(getattr(self, part), key) for part, key in _OUTSIDE_REPR}
        return {name: value for name, value in values.items() if value != _OUTSIDE_REPR[name]}

    def changed(self, assignments: Iterable[str]) -> "Recipe":
        """With each `section.key=value` applied. A value is TOML, or else plain text."""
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
        """Over another encoder, if one is named. A folder is made absolute, to be found later."""
        name = encoder or self.encoder.name
        if not name:
            raise CorefscopeError(f"{self.name} names no encoder.", "Add one with --encoder.")
        name = str(Path(name).resolve()) if Path(name).is_dir() else name
        return replace(self, encoder=replace(self.encoder, name=name))


_SECTIONS = ("encoder", "head", "training")
_OUTSIDE_REPR = {("encoder", "attention"): (), ("head", "members"): 1}
_FRACTIONS = {"dropout", "word_dropout", "averaging", "head_warmup", "encoder_warmup"}
_POSITIVE = {
    *("max_width", "spans_per_word", "max_antecedents", "window", "hidden_size", "hidden_layers"),
    *("feature_size", "word_size", "epochs", "segments", "head_rate", "members"),
}
_KINDS = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}
_Section = TypeVar("_Section", EncoderSettings, HeadSettings, TrainingSettings)


def preset_names() -> list[str]:
    folder = files("corefscope.neural") / "presets"
    return sorted(Path(file.name).stem for file in folder.iterdir() if file.name.endswith(".toml"))


def load_recipe(preset: str | Path) -> Recipe:
    """A preset by its name, or a TOML file of the same form."""
    if preset in preset_names():
        data = (files("corefscope.neural") / "presets" / f"{preset}.toml").read_bytes()
    elif Path(preset).is_file():
        data = Path(preset).read_bytes()
    else:
        known = ", ".join(preset_names())
        raise CorefscopeError(f"There is no preset or file {str(preset)!r}. The presets: {known}.")
    try:
        return recipe_from(Path(preset).stem, tomllib.loads(data.decode("utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(preset, None, f"it is not TOML in UTF-8: {error}") from error
    except CorefscopeError as error:
        raise InputError(preset, None, str(error)) from error


def recipe_from(name: str, tables: Mapping[str, Any]) -> Recipe:
    for section, table in tables.items():
        if section not in _SECTIONS or not isinstance(table, Mapping):
            raise CorefscopeError(f"{section!r} is not a section. They are {', '.join(_SECTIONS)}.")
    recipe = Recipe(
        name,
        _section(EncoderSettings, "encoder", tables),
        _section(HeadSettings, "head", tables),
        _section(TrainingSettings, "training", tables),
    )
    _check_together(recipe)
    return recipe


def _section(kind: type[_Section], section: str, tables: Mapping[str, Any]) -> _Section:
    types: dict[str, Any] = {each.name: each.type for each in fields(kind)}
    values: dict[str, Any] = {}
    for key, value in tables.get(section, {}).items():
        if key not in types:
            raise CorefscopeError(f"[{section}] has no {key!r}. It has: {', '.join(types)}.")
        if get_origin(types[key]) is not tuple:
            values[key] = _value(section, key, value, types[key])
        elif isinstance(value, list | tuple):
            values[key] = tuple(_value(section, key, v, get_args(types[key])[0]) for v in value)
        else:
            raise SettingError(f"{section}.{key}", f"must be a list, not {value!r}.")
    return kind(**values)


def _value(section: str, key: str, value: Any, kind: Any) -> Any:
    if kind is float and type(value) is int:
        value = float(value)
    fits = type(value) is kind
    if not fits or (kind is float and not math.isfinite(value)):
        wanted = _KINDS[kind]
    elif key in _POSITIVE and value <= 0:
        wanted = "above 0"
    elif key in _FRACTIONS and not 0 <= value < 1:
        wanted = "at least 0 and below 1"
    elif kind in (int, float) and key != "link_biases" and value < 0:
        wanted = "at least 0"
    else:
        return value
    raise SettingError(f"{section}.{key}", f"must be {wanted}, not {value!r}.")


def _check_together(recipe: Recipe) -> None:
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
