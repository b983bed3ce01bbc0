"""Sentence embeddings: the mean of an encoder's last layer, as sentence-transformers takes it."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from corefscope.neural.devices import choose_runtime
from corefscope.neural.encoding.pretrained import load_config, load_network, load_tokenizer

_BATCH = 32
_LONGEST = 512


class Embedder:
    """Embeds sentences.

    It caches each one, since most are the same however the text was resolved.
    """

    def __init__(self, name: str, device: str = "auto") -> None:
        config = load_config(name)
        self._device = choose_runtime(device, "float32", frozen=True).device
        self._tokenizer = load_tokenizer(name, config)
        self._network = load_network(name, config)
        torch.nn.Module.to(self._network, self._device)
        positions = getattr(config, "max_position_embeddings", _LONGEST)
        self._longest = min(_LONGEST, positions, self._tokenizer.model_max_length)
        self._known: dict[str, NDArray[np.float32]] = {}

    @torch.inference_mode()
    def embed(
        self, sentences: Sequence[str], progress: Callable[[int, int], object]
    ) -> NDArray[np.float32]:
        """Embed the sentences as vectors of length 1, shaped [n_sentences, size]."""
        new = sorted(set(sentences) - self._known.keys(), key=lambda text: (len(text), text))
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            tokens = self._tokenizer(
                batch, padding=True, truncation=True, max_length=self._longest, return_tensors="pt"
            ).to(self._device)
            states = self._network(**tokens).last_hidden_state  # [batch, tokens, size]
            sums = (states * tokens["attention_mask"].unsqueeze(-1)).sum(1)
            vectors = torch.nn.functional.normalize(sums, dim=1).cpu().numpy()
            self._known.update(zip(batch, vectors, strict=True))
            progress(start + len(batch), len(new))
        return np.stack([self._known[sentence] for sentence in sentences])
