"""One step of training, and the state that a stopped job resumes from."""

import copy
import math
import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import torch
from torch import Tensor, nn

from corefscope.documents import Corpus, Document
from corefscope.formats.atomic import write_atomic
from corefscope.neural.catalog import ModelCard
from corefscope.neural.coarse_to_fine.network import Oracle
from corefscope.neural.encoding.encoder import Encoder
from corefscope.neural.encoding.features import cached_features
from corefscope.neural.encoding.passage import TokenisedPassage
from corefscope.neural.model import Model, blank_card, new_model
from corefscope.neural.settings import Recipe
from corefscope.neural.training.labelling import TaughtText
from corefscope.neural.training.loss import Labels, batch_labels, batch_loss
from corefscope.neural.training.optimizers import optimizers, set_rates
from corefscope.neural.training.schedule import Excerpt, Schedule, taught_steps
from corefscope.neural.training.teaching import Teaching
from corefscope.problems import CorefscopeError, InputError

_CALIBRATION_DOCUMENTS = 20


def new_card(
    folder: Path, recipe: Recipe, training: Corpus, teaching: Teaching | None = None
) -> ModelCard:
    if recipe.head.genre and not recipe.head.genres:
        genres = ("", *sorted({document.genre for document in training.documents} - {""}))
        recipe = replace(recipe, head=replace(recipe.head, genres=genres))
    seen = (*training.documents, *(teaching.texts.documents if teaching else ()))
    exact, loose = (sorted({document.fingerprints[kind] for document in seen}) for kind in (0, 1))
    return blank_card(
        folder,
        recipe,
        seed=recipe.training.seed,
        training_data=training.label,
        training_conventions=training.conventions,
        taught_on=teaching.description if teaching else "",
        training_fingerprints=(*exact, *loose),
    )


def seeded_model(card: ModelCard, encoder: Encoder) -> Model:
    about = replace(card.provenance, encoder_parameters=encoder.n_parameters)
    torch.manual_seed(card.recipe.training.seed)
    return new_model(replace(card, provenance=about), encoder)


class Objective(nn.Module):
    """A step's loss as one module, which is what several processes can share."""

    def __init__(self, model: Model, oracle: Oracle | None) -> None:
        super().__init__()
        self.model, self.oracle = model, oracle
        self.parts = model.trained_parts()

    def forward(
        self,
        passages: Sequence[TokenisedPassage],
        features: Tensor | None,
        opinions: Sequence[Labels],
    ) -> Tensor:
        if features is None:
            features = self.model.encoder.encode([s for each in passages for s in each.segments])
        settings = self.model.card.recipe.training
        losses = [
            batch_loss(member, passages, features, opinions, settings, self.oracle)
            for member in self.model.head.members
        ]
        return torch.stack(losses).mean()


class Learner:
    """Trains a model one step at a time.

    Each step is seeded by its number, so no random state has to be saved.
    """

    def __init__(
        self,
        model: Model,
        documents: Sequence[Document],
        oracle: Oracle | None = None,
        taught: Sequence[TaughtText] = (),
    ) -> None:
        self.model = model
        self.settings = settings = model.card.recipe.training
        gold = [
            Excerpt(model.passage(doc), [doc.entities])
            for doc in sorted(documents, key=lambda doc: doc.key)
            if doc.words
        ]
        labelled = (Excerpt(model.passage(text.document), text.entities) for text in taught)
        self.schedule = Schedule(
            [[text] for text in gold],
            list(taught_steps(labelled, settings.segments)),
            settings,
            model.runtime.n_processes,
        )
        self.n_steps = self.schedule.ends[-1]
        if readers := [member.reader for member in model.head.members if member.reader]:
            sample = gold[:: math.ceil(len(gold) / _CALIBRATION_DOCUMENTS)]
            passages = [text.whole for text in sample]
            features = torch.cat([cached_features(model.encoder, p)[:1000] for p in passages])
            for reader in readers:
                reader.calibrate(features)
        self.objective = Objective(model, oracle)
        self.steps_done = 0
        if settings.gradient_checkpointing and not model.frozen:
            _checkpoint_layers(model.encoder)
        self.optimizers = optimizers(self.objective.parts, settings, self.n_steps)
        runtime = model.runtime
        underflows = runtime.precision == "mixed" and runtime.half_type == torch.float16
        self.scaler = torch.amp.GradScaler(runtime.device.type, enabled=underflows)
        self.forward = runtime.shared(self.objective)
        # What is scored on dev and saved: the model itself, or one with the averaged head.
        self.result = (
            replace(model, head=copy.deepcopy(model.head)) if settings.averaging else model
        )

    def step(self) -> float:
        """Take one step in each process, and give this one's loss."""
        model, runtime = self.model, self.model.runtime
        excerpts, weight = self.schedule.step(self.steps_done, runtime.rank)
        chance = random.Random(f"{self.settings.seed} {self.steps_done} {runtime.rank}")
        torch.manual_seed(chance.getrandbits(63))
        passages, cached = [], []
        for whole, _, segments in excerpts:
            if segments is None:
                start = chance.randint(0, max(0, len(whole.segments) - self.settings.segments))
                segments = range(start, start + self.settings.segments)
            passages.append(whole.part(segments.start, segments.stop))
            if model.frozen:
                units = whole.units(segments.start, segments.stop)
                cached.append(cached_features(model.encoder, whole)[units])
        features = torch.cat(cached).to(runtime.device) if cached else None
        by_teacher = zip(*(excerpt.entities for excerpt in excerpts), strict=True)
        opinions = [batch_labels(passages, entities) for entities in by_teacher]

        self.objective.train()
        with runtime.autocast():
            loss = self.forward(passages, features, opinions)
        self.scaler.scale(weight * loss).backward()
        self.objective.eval()
        self._update()
        return weight * float(loss.detach())

    def _update(self) -> None:
        done = self.steps_done
        for optimizer in self.optimizers:
            set_rates(optimizer, done, self.n_steps)
            self.scaler.unscale_(optimizer)
        for part in self.objective.parts.values():
            nn.utils.clip_grad_norm_(part.parameters(), 1.0)
        for optimizer in self.optimizers:
            self.scaler.step(optimizer)
            optimizer.zero_grad()
        self.scaler.update()
        self.steps_done += 1

        if self.result is not self.model:
            share = max(1 - self.settings.averaging, 9 / (done + 9))  # Forgets the random start.
            pairs = zip(self.result.head.parameters(), self.model.head.parameters(), strict=True)
            for average, current in pairs:
                average.data.lerp_(current.data, share)

    def _stateful(self) -> dict[str, Any]:
        return {
            "weights": self.objective.parts,
            "average": self.result.head,
            "scaler": self.scaler,
            **{type(optimizer).__name__: optimizer for optimizer in self.optimizers},
        }

    def save(self, path: Path, notes: dict[str, Any]) -> None:
        state = {name: part.state_dict() for name, part in self._stateful().items()}
        state |= {"steps": self.steps_done, "notes": notes}
        write_atomic(path, partial(_write_state, state))

    def restore(self, state: dict[str, Any]) -> None:
        for name, part in self._stateful().items():
            if state[name]:  # The scaler has none, unless the job ran in float16.
                part.load_state_dict(state[name])
        self.steps_done = state["steps"]


def _checkpoint_layers(encoder: Encoder) -> None:
    network = encoder.network
    if not network.supports_gradient_checkpointing:
        raise CorefscopeError(f"{encoder.source} has no gradient checkpointing.")
    # transformers has renamed it, and warns of the old name.
    enable = getattr(network, "activation_checkpointing_enable", None)
    (enable or network.gradient_checkpointing_enable)({"use_reentrant": False})


def _write_state(state: dict[str, Any], file: BinaryIO) -> None:
    """A tensor at a time, so that no second copy of the state is held in memory."""
    try:
        torch.save(state, file)
    except RuntimeError as error:  # torch hides a full disk behind its failure to end the archive.
        raise error.__context__ or error from None


def read_state(path: Path) -> dict[str, Any]:
    try:
        state: dict[str, Any] = torch.load(path, map_location="cpu", weights_only=True)
    except Exception as error:  # What a damaged archive raises is not documented.
        cause = "the state of the earlier training is damaged."
        raise InputError(path, None, cause, "Start again with --overwrite.") from error
    return state
