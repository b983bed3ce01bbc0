"""A frozen encoder's features, kept on disk so that each text is read once."""

from dataclasses import replace
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from corefscope.documents import fingerprint
from corefscope.folders import cache_folder
from corefscope.formats.atomic import write_atomic
from corefscope.neural.encoding.encoder import Encoder
from corefscope.neural.encoding.passage import TokenisedPassage

_VERSION = 1


def cached_features(encoder: Encoder, passage: TokenisedPassage) -> Tensor:
    """[n_words, n_layers, size], on the CPU. Computed and stored if they are not there yet."""
    path = feature_file(encoder, passage)
    try:
        return load_file(path)["features"]
    except (OSError, SafetensorError, KeyError):
        features = encoder.features(passage.segments).cpu()
    write_atomic(path, save({"features": features}))
    return features


def feature_file(encoder: Encoder, passage: TokenisedPassage) -> Path:
    """Name the cache file for a passage's features.

    The name depends on the encoder's input, so two annotations of one text share a file.
    """
    settings = replace(encoder.settings, name=_identity(encoder.source), layers=encoder.layers)
    made = repr((_VERSION, settings, encoder.runtime.precision))
    folder = fingerprint([made, *settings.attention])
    text = fingerprint(repr(segment) for segment in passage.segments)
    return cache_folder("features") / folder / f"{text}.safetensors"


def _identity(source: str) -> str:
    """A folder's weights can change under the same name."""
    if not Path(source).is_dir():
        return source
    files = sorted(file.resolve() for file in Path(source).iterdir() if file.is_file())
    return repr([(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files])
