"""An encoder with its head, and the checkpoint folder that holds them.

model.json            settings, provenance and the training curve
weights.safetensors   the head, and the encoder too if it was fine-tuned
encoder/              a fine-tuned encoder's configuration and tokenizer
"""

import copy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn

from corefscope.documents import Document, Provenance
from corefscope.formats.atomic import write_atomic
from corefscope.neural.catalog import WEIGHTS, ModelCard, find_model, write_card
from corefscope.neural.coarse_to_fine.network import CoarseToFine
from corefscope.neural.coarse_to_fine.reader import FeatureShape
from corefscope.neural.devices import Precision, Runtime, choose_runtime, memory_advice
from corefscope.neural.encoding.encoder import Encoder
from corefscope.neural.encoding.passage import TokenisedPassage, passage_of
from corefscope.neural.encoding.pretrained import blank_network, save_description, short_name
from corefscope.neural.kernels.quantisation import calibration_text, has_int8, quantise
from corefscope.neural.settings import Recipe
from corefscope.problems import CorefscopeError, InputError
from corefscope.store import Store
from corefscope.version import VERSION

ENCODER = "encoder"
TO_PREDICT_IN_LESS_MEMORY = (
    "Close other programs, or use a smaller model.",
    "On a GPU, try --device cpu.",
)
_FROZEN_HEADS = torch.float16  # Half the size, for a change in the scores of about a thousandth.


@dataclass(frozen=True)
class Model:
    """An encoder and the network above it, with the card that describes them."""

    card: ModelCard
    encoder: Encoder
    head: CoarseToFine

    @property
    def runtime(self) -> Runtime:
        return self.encoder.runtime

    @property
    def frozen(self) -> bool:
        return self.encoder.settings.frozen

    def passage(self, document: Document) -> TokenisedPassage:
        segments = self.encoder.split(document)
        return passage_of(document, segments, by_word=self.frozen, genres=self.head.settings.genres)

    def adjusted(self, **limits: Any) -> "Model":
        """The same weights under another `max_width`, `spans_per_word` or `max_antecedents`."""
        head = copy.copy(self.head)
        head.settings = replace(self.head.settings, **limits)
        return replace(self, head=head)

    def as_saved(self) -> "Model":
        """Copy the model, with the weights that a checkpoint would give back."""
        if not self.frozen:
            return self
        return replace(self, head=copy.deepcopy(self.head).to(_FROZEN_HEADS).float())

    def trained_parts(self) -> nn.ModuleDict:
        """What training changes, and a checkpoint holds."""
        encoder = {} if self.frozen else {"encoder": self.encoder.network}
        return nn.ModuleDict({"head": self.head, **encoder})


def blank_card(folder: Path, recipe: Recipe, **origin: Any) -> ModelCard:
    """Make the card of a model that is not trained yet. `origin` is the rest of its provenance."""
    about = Provenance(
        encoder=short_name(recipe.encoder.name),
        frozen=recipe.encoder.frozen,
        segment_length=recipe.encoder.segment_length,
        recipe=recipe.name,
        version=VERSION,
        **origin,
    )
    return ModelCard(folder.resolve().name, recipe, about, folder=folder)


def new_model(card: ModelCard, encoder: Encoder) -> Model:
    """Make a model with a random head, on the encoder's device."""
    frozen_layers = len(encoder.layers) if encoder.settings.frozen else 0
    shape = FeatureShape(encoder.size, frozen_layers, encoder.heads.count, encoder.heads.size)
    head = CoarseToFine(card.recipe.head, shape)
    return Model(card, encoder, head.to(encoder.runtime.device).eval())


@memory_advice(*TO_PREDICT_IN_LESS_MEMORY)
def load_model(
    model: str | Path,
    *,
    device: str = "auto",
    precision: Precision = "auto",
    encoder: str = "",
    store: Store | None = None,
) -> Model:
    """Load a model by its name or its folder.

    `encoder` is a copy of a frozen model's encoder, for working offline.
    """
    card = find_model(model, store)
    frozen = card.recipe.encoder.frozen
    if encoder and not frozen:
        raise CorefscopeError(
            f"{card.name} holds its own fine-tuned encoder.", "Leave out --encoder."
        )
    if not frozen and not (card.folder / ENCODER).is_dir():
        raise InputError(card.folder, None, f"{ENCODER}/ is missing. Copy the whole model folder.")
    runtime = choose_runtime(device, precision, frozen=frozen)
    prefers_int8 = precision == "auto" and card.recipe.encoder.int8
    if prefers_int8 and runtime.device.type == "cpu" and has_int8():
        runtime = replace(runtime, precision="int8")
    source = encoder if frozen else str(card.folder / ENCODER)
    loaded = new_model(card, Encoder(card.recipe.encoder, runtime, source))
    if encoder and card.provenance.encoder_parameters != loaded.encoder.n_parameters:
        raise CorefscopeError(
            f"{encoder} is another encoder than {card.provenance.encoder}, which {card.name} was "
            "trained over. Give a copy of that one.",
            "Or leave out --encoder.",
        )

    path = card.folder / WEIGHTS
    try:
        weights = load_file(path)
    except (OSError, SafetensorError) as error:
        raise InputError(path, None, f"it cannot be read ({error}). Copy it again.") from error
    if not frozen:
        loaded.encoder.install(blank_network(loaded.encoder.config))
    fill(loaded.trained_parts(), weights, path)
    if runtime.precision == "int8":
        _to_int8(loaded)
    return loaded


def _to_int8(model: Model) -> None:
    """The compact head is left as it is: it takes a small share of the time."""
    passage = model.passage(calibration_text())
    parts = model.encoder.network if model.frozen else model.trained_parts()
    quantise(parts, lambda: model.head([passage], model.encoder.encode(passage.segments)))


def fill(parts: nn.Module, weights: dict[str, Tensor], source: Path) -> None:
    """Loads weights that fit exactly, or says which one does not."""
    expected = parts.state_dict()
    for name in sorted(expected.keys() | weights.keys()):
        wanted, found = (_shape(tensors.get(name)) for tensors in (expected, weights))
        if wanted != found:
            raise InputError(
                source,
                None,
                f"the checkpoint does not fit: {name} is {found} in it, and {wanted} by the "
                "encoder and the settings. Use the encoder and settings that it was trained with.",
            )
    parts.load_state_dict(weights)


def _shape(tensor: Tensor | None) -> str:
    return "absent" if tensor is None else " × ".join(map(str, tensor.shape)) or "one number"


def check_harmless(folder: Path) -> None:
    """Refuse to save a model where it would overwrite a folder `encoder` of the user's own."""
    if (folder / ENCODER).exists() and not (folder / WEIGHTS).exists():
        raise CorefscopeError(
            f"A model in {folder} could write over {folder / ENCODER}.", "Choose another --out."
        )


def save_model(model: Model) -> None:
    """Save a model in its card's folder.

    The card is written last: with it, the folder is a model.
    """
    folder = model.card.folder
    kind = _FROZEN_HEADS if model.frozen else torch.float32
    weights = {
        name: tensor.to("cpu", kind, memory_format=torch.contiguous_format, copy=True)
        for name, tensor in model.trained_parts().state_dict().items()
    }
    write_atomic(folder / WEIGHTS, save(weights))
    if not model.frozen and not model.card.history[1:]:
        save_description(model.encoder.config, model.encoder.tokenizer, folder / ENCODER)
    write_card(model.card)
