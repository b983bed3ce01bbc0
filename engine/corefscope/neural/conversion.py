"""Turns a checkpoint of coref-hoi (Xu and Choi 2020) into a model of ours with the same outputs."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from corefscope.neural.catalog import CARD, ModelCard
from corefscope.neural.devices import Runtime, memory_advice
from corefscope.neural.encoding.encoder import Encoder
from corefscope.neural.encoding.pretrained import blank_network, short_name
from corefscope.neural.model import blank_card, check_harmless, fill, new_model, save_model
from corefscope.neural.settings import Recipe, SettingError, recipe_from
from corefscope.problems import CorefscopeError, InputError, Notice

Weights = Mapping[str, Tensor]

_GENRES = ("bc", "bn", "mz", "nw", "pt", "tc", "wb")
_KINDS_BY_LAYER = {"span_attn_ffnn": "span_clustering", "cluster_score_ffnn": "cluster_merging"}
_NEEDED = {
    "emb_span_width": "use_features",
    "mention_token_attn": "model_heads",
    "emb_span_width_prior": "use_width_prior",
    "emb_antecedent_distance_prior": "use_distance_prior",
    "coref_score_ffnn": "fine_grained",
}
_RENAMED = {
    "emb_span_width": "detector.embed.width",
    "mention_token_attn": "detector.embed.attention",
    "emb_span_width_prior": "detector.prior_width",
    "span_width_score_ffnn.0": "detector.prior_first",
    "coarse_bilinear": "linker.bilinear",
    "emb_antecedent_distance_prior": "linker.prior_distance",
    "antecedent_distance_score_ffnn": "linker.prior_output",
    "emb_same_speaker": "linker.features.tables.speaker",
    "emb_genre": "linker.features.tables.genre",
    "emb_segment_distance": "linker.features.tables.segments",
    "emb_top_antecedent_distance": "linker.features.tables.distance",
    "gate_ffnn": "linker.gate",
}
_SCORERS = {
    "span_emb_score_ffnn": "detector.scorer",
    "span_width_score_ffnn": "detector.prior_scorer",
    "coref_score_ffnn": "linker.scorer",
}
_KEYS = {
    "encoder.segment_length": "max_segment_len",
    "head.spans_per_word": "top_span_ratio",
    "head.max_antecedents": "max_top_antecedents",
    "head.window": "max_num_extracted_spans",
    "head.refinements": "coref_depth - 1",
    "head.genres": "genres",
}
_UNUSED = ("bert.pooler.", "bert.embeddings.position_ids", "bert.embeddings.token_type_ids")


def convert_checkpoint(
    checkpoint: Path,
    encoder: str,
    folder: Path,
    settings: Path | None = None,
    *,
    overwrite: bool = False,
) -> tuple[ModelCard, list[Notice]]:
    """Writes the model. Also returns what had to be assumed, because weights do not show it."""
    if (folder / CARD).exists() and not overwrite:
        raise CorefscopeError(f"{folder} holds a model.", "Choose another, or pass --overwrite.")
    check_harmless(folder)
    stated = _read_settings(settings) if settings else {}
    with memory_advice("Converting takes about four times the checkpoint's size."):
        weights = _read_weights(checkpoint)
        try:
            _check_kind(checkpoint, weights, stated)
            recipe, assumptions = _recipe(weights, stated, short_name(encoder), settings)
            ours = dict(_translated(weights, recipe))
        except (KeyError, IndexError, RuntimeError) as error:
            cause = f"it is not a whole coref-hoi model ({error}). Download it again."
            raise InputError(checkpoint, None, cause) from error

        reader = Encoder(recipe.encoder, Runtime(torch.device("cpu")), encoder)
        reader.install(blank_network(reader.config))
        card = blank_card(
            folder, recipe, source=checkpoint.name, encoder_parameters=reader.n_parameters
        )
        model = new_model(card, reader)
        fill(model.trained_parts(), ours, checkpoint)
        save_model(model)
    return model.card, assumptions


def _read_settings(path: Path) -> dict[str, Any]:
    try:
        stated = json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(path, None, f"it cannot be read: {error.strerror}.") from error
    except ValueError:
        stated = None
    if not isinstance(stated, dict):
        example = '{"max_segment_len": 512, "coref_depth": 1}'
        raise InputError(path, None, f"it must hold one JSON object, such as {example}.")
    return stated


def _read_weights(path: Path) -> Weights:
    if not path.is_file():
        cause = "it is a folder" if path.is_dir() else "there is no such file"
        raise InputError(path, None, f"{cause}. Give coref-hoi's model_*.bin.")
    try:
        loaded = torch.load(path, map_location="cpu", weights_only=True)
    except MemoryError:
        raise
    except Exception as error:  # What a damaged archive raises is not documented.
        cause = "it is damaged, or holds more than weights, which is unsafe to open. "
        raise InputError(
            path, None, cause + "Give the model_*.bin that coref-hoi saved."
        ) from error
    entries = loaded.items() if isinstance(loaded, dict) else ()
    weights = {str(k).removeprefix("module."): v for k, v in entries if isinstance(v, Tensor)}
    if "coarse_bilinear.weight" not in weights:
        raise InputError(path, None, "it is not a coref-hoi model: it has no coarse_bilinear.")
    return weights


def _check_kind(checkpoint: Path, weights: Weights, stated: Mapping[str, Any]) -> None:
    layers = {name.partition(".")[0] for name in weights}
    kind = stated.get("higher_order") if "gate_ffnn" in layers else None
    kind = next((name for layer, name in _KINDS_BY_LAYER.items() if layer in layers), kind)
    if kind not in (None, "attended_antecedent"):
        cause = (
            f"its higher-order inference is {kind}, which corefscope does not run. "
            "Take a checkpoint with none, or with attended_antecedent."
        )
        raise InputError(checkpoint, None, cause)
    for layer, switch in _NEEDED.items():
        if layer not in layers:
            cause = f"it was trained with {switch} = false, which corefscope does not run."
            raise InputError(checkpoint, None, cause)


def _recipe(
    weights: Weights, stated: Mapping[str, Any], encoder: str, settings: Path | None
) -> tuple[Recipe, list[Notice]]:
    """Sizes come from the weights; the rest from the settings, or from coref-hoi's defaults."""
    max_width, feature_size = weights["emb_span_width.weight"].shape
    n_segments = len(weights.get("emb_segment_distance.weight", ()))
    large = weights["mention_token_attn.weight"].shape[1] >= 1024
    spanbert_large = large and not re.search(r"(?<!span)bert.large", encoder.lower())
    refined, metadata = "gate_ffnn.weight" in weights, "emb_same_speaker.weight" in weights
    usual = {
        "max_segment_len": 512 if spanbert_large else 128 if n_segments == 11 else 384,
        "top_span_ratio": 0.4,
        "max_top_antecedents": 50,
        **({"coref_depth": 2, "higher_order": "attended_antecedent"} if refined else {}),
    }
    assumed = ", ".join(f"{key} = {value}" for key, value in usual.items() if key not in stated)
    chosen: dict[str, Any] = {"coref_depth": 1, **usual, **stated}
    depth = chosen["coref_depth"]
    head = {
        "max_width": max_width,
        "feature_size": feature_size,
        "hidden_size": len(weights["coref_score_ffnn.0.weight"]),
        "hidden_layers": len(_upper_layers(weights, "coref_score_ffnn")),
        "spans_per_word": chosen["top_span_ratio"],
        "max_antecedents": chosen["max_top_antecedents"],
        "window": chosen.get("max_num_extracted_spans", 3900),
        "refinements": depth - 1 if isinstance(depth, int) else depth,
        "speaker": metadata,
        "genre": metadata,
        "genres": chosen.get("genres", _GENRES),
        "segment_distances": n_segments,
    }
    tables = {
        "encoder": {"name": encoder, "segment_length": chosen["max_segment_len"]},
        "head": head,
        "training": {"segments": n_segments or 3},
    }
    try:
        recipe = recipe_from("coref-hoi", tables)
    except SettingError as error:
        cause = f"{_KEYS.get(error.setting, error.setting)} {error.fault}"
        raise InputError(settings or encoder, None, cause) from error
    note = f"The weights do not show these, so they were assumed: {assumed}."
    if refined and "higher_order" not in stated:
        note += " Models with entity_equalization or max_antecedent look the same, but do not work."
    return recipe, [
        Notice("assumed_settings", note, flags="--settings sets them.")
    ] if assumed else []


def _upper_layers(weights: Weights, scorer: str) -> list[str]:
    """A scorer's linear layers after its first: every third, between ReLU and dropout."""
    n_layers = sum(name.startswith(f"{scorer}.") for name in weights) // 2
    return [f"{scorer}.{3 * index}" for index in range(1, n_layers)]


def _translated(weights: Weights, recipe: Recipe) -> Iterator[tuple[str, Tensor]]:
    renamed = dict(_RENAMED)
    if not recipe.head.genre:
        del renamed["emb_genre"]  # coref-hoi makes it whether or not it is used.
    for theirs, ours in _SCORERS.items():
        *hidden, output = _upper_layers(weights, theirs) or [theirs]
        renamed |= {layer: f"{ours}.hidden.{index}" for index, layer in enumerate(hidden)}
        renamed[output] = f"{ours}.output"
    for name, tensor in weights.items():
        layer, _, kind = name.rpartition(".")
        if layer in renamed:
            yield f"head.{renamed[layer]}.{kind}", tensor
        elif name.startswith("bert.") and not name.startswith(_UNUSED):
            yield f"encoder.{name.removeprefix('bert.')}", tensor

    # Each scorer's first layer, cut into one piece for each part of its input.
    unit, feature = weights["mention_token_attn.weight"].shape[1], recipe.head.feature_size
    span = 3 * unit + feature
    pair = weights["coref_score_ffnn.0.weight"].shape[1] - 2 * span
    of_spans = {"first": unit, "last": unit, "width": feature, "attended": unit}
    of_pairs = {"anaphor": span, "antecedent": span, "pair": pair}
    for theirs, ours, pieces, with_bias in (
        ("span_emb_score_ffnn.0", "detector", of_spans, "width"),
        ("coref_score_ffnn.0", "linker", of_pairs, "anaphor"),
    ):
        columns = torch.split(weights[f"{theirs}.weight"], list(pieces.values()), dim=1)
        for piece, tensor in zip(pieces, columns, strict=True):
            yield f"head.{ours}.{piece}.weight", tensor
        yield f"head.{ours}.{with_bias}.bias", weights[f"{theirs}.bias"]
    yield "head.link_bias", torch.zeros(())
