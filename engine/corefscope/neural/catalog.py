"""The trained models at hand, and what each says about itself. Nothing here needs torch."""

import hashlib
import json
import re
import sys
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from importlib.metadata import requires
from importlib.util import find_spec
from pathlib import Path

from corefscope.documents import Provenance
from corefscope.formats.atomic import write_atomic
from corefscope.neural.calibration import Calibration, calibration_from
from corefscope.neural.settings import Recipe, recipe_from
from corefscope.problems import CorefscopeError, InputError
from corefscope.store import Store
from corefscope.store.files.envelope import check_version
from corefscope.store.files.run_file import decode_provenance

CARD, WEIGHTS = "model.json", "weights.safetensors"
FORMAT_VERSION = 3
_HOW_TO_MAKE_ONE = (
    "`corefscope train` makes one; `corefscope convert-checkpoint` converts coref-hoi's."
)


@dataclass(frozen=True)
class Epoch:
    """A point of the training curve."""

    epoch: int
    loss: float
    """The mean over its steps. A step is one annotated document, or as much taught text."""
    dev_f1: float | None = None
    """CoNLL F1 as a fraction, singletons dropped."""
    link_bias: float = 0.0
    seconds: float = field(default=0.0, compare=False)


@dataclass(frozen=True)
class ModelCard:
    """What a trained model says about itself: its recipe, its origin and its scores."""

    name: str
    recipe: Recipe
    provenance: Provenance
    history: tuple[Epoch, ...] = ()
    best_epoch: int | None = None
    """The epoch whose weights were saved."""
    scores: Mapping[str, float] = field(default_factory=dict)
    """CoNLL F1 as a fraction, by corpus: `ontogum:test`."""
    signature: str = ""
    """Identifies the training job, so that only the same one resumes it."""
    calibration: Calibration | None = None
    """What turns its link scores into probabilities. None if it had no dev set to fit them on."""
    folder: Path = field(default=Path(), compare=False)

    @property
    def description(self) -> str:
        about = self.provenance
        heads = "a compact head" if (n := self.recipe.head.members) == 1 else f"{n} compact heads"
        state = f"frozen, with {heads}" if about.frozen else "fine-tuned"
        data = f"; trained on {about.training_data}" if about.training_data else ""
        taught = f", and on {about.taught_on}" if about.taught_on else ""
        return f"{about.encoder}, {state}{data}{taught}"

    @property
    def unfinished(self) -> bool:
        """Whether its training was stopped, or is still going. A converted model had none."""
        return 0 < len(self.history) < self.recipe.training.epochs


def models_installed() -> bool:
    """Whether the `models` extra is there, without importing it."""
    return all(find_spec(name) for name in ("torch", "transformers", "safetensors", "accelerate"))


def install_command(extra: str = "models") -> str:
    """Give the command that installs an extra.

    It names the packages, because an installed wheel has no folder to add the extra from.
    """
    lines = (line for line in requires("corefscope") or () if f'"{extra}"' in line)
    words = [sys.executable, "-m", "pip", "install", *(line.partition(";")[0] for line in lines)]
    return " ".join(word if re.fullmatch(r"[\w./:\\-]+", word) else f'"{word}"' for word in words)


def require_models() -> None:
    if not models_installed():
        raise CorefscopeError(
            "Running a model needs the `models` extra, which brings torch. Install it with:\n"
            + install_command()
        )


def model_folder(name: str, store: Store | None = None) -> Path:
    """Where a model that the user trains under this name is kept."""
    return (store or Store()).home / "models" / name


def available_models(store: Store | None = None) -> list[ModelCard]:
    """The user's models and the shipped ones, by name. One that cannot be read is left out."""
    cards = []
    for folder in _folders(store or Store()).values():
        try:
            cards.append(read_card(folder))
        except CorefscopeError:
            continue
    return cards


def find_model(model: str | Path, store: Store | None = None) -> ModelCard:
    """A model by its name or its folder."""
    folders = _folders(store or Store())
    if isinstance(model, str) and model in folders:
        return read_card(folders[model])
    if (Path(model) / CARD).is_file():
        return read_card(Path(model))
    if Path(model).exists():
        raise CorefscopeError(
            f"{model} is not a corefscope model: that is a folder with a {CARD}.", _HOW_TO_MAKE_ONE
        )
    known = ", ".join(folders) or "none"
    raise CorefscopeError(
        f"There is no model or folder {str(model)!r}. The models: {known}.", _HOW_TO_MAKE_ONE
    )


def _folders(store: Store) -> dict[str, Path]:
    cards = [card for root in (store.shipped, store.home) for card in root.glob(f"models/*/{CARD}")]
    return dict(sorted({card.parent.name: card.parent for card in cards}.items()))


def read_card(folder: Path) -> ModelCard:
    path = folder / CARD
    try:
        stored = json.loads(path.read_bytes())
        check_version(path, "model", stored["version"], FORMAT_VERSION)
        return ModelCard(
            name=folder.resolve().name,
            recipe=recipe_from(stored["preset"], stored["settings"]),
            provenance=decode_provenance(stored),
            history=tuple(Epoch(**epoch) for epoch in stored["history"]),
            best_epoch=stored["best_epoch"],
            scores=dict(stored["scores"]),
            signature=stored["signature"],
            calibration=calibration_from(stored.get("calibration")),
            folder=folder,
        )
    except InputError:
        raise
    except CorefscopeError as error:
        raise InputError(path, None, error.message, error.flags) from error
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        cause = f"it is not a model's description ({error!r}). Train or convert the model again."
        raise InputError(path, None, cause) from error


def weights_digest(card: ModelCard) -> str:
    """Hash a model's weights, which identify it where its name can pass to another model."""
    path = card.folder / WEIGHTS
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise CorefscopeError(f"Cannot read {path}: {error.strerror or error}.") from error


def write_card(card: ModelCard) -> None:
    stored = {
        "version": FORMAT_VERSION,
        "preset": card.recipe.name,
        "settings": card.recipe.tables(),
        "scores": dict(card.scores),
        "best_epoch": card.best_epoch,
        "history": [asdict(epoch) for epoch in card.history],
        "signature": card.signature,
        "calibration": card.calibration and card.calibration._asdict(),
        "provenance": asdict(card.provenance),
    }
    write_atomic(card.folder / CARD, (json.dumps(stored, indent=1) + "\n").encode())
