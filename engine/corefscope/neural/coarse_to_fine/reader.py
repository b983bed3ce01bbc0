"""The compact head's first part: from a frozen encoder's layers to one small vector per word."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from corefscope.neural.kernels.layers import Dense, Dropout
from corefscope.neural.settings import HeadSettings

_N_REPEATS = 4
_REPEAT_RANGE = 600  # words


class FeatureShape(NamedTuple):
    """What the encoder gives for each unit."""

    size: int
    n_layers: int = 0
    """0 under a fine-tuned encoder."""
    n_heads: int = 0
    head_size: int = 0


class HeadReader(nn.Module):
    """Centres attention heads' queries and keys, and gives their products a spread of a half."""

    mean: Tensor
    scale: Tensor

    def __init__(self, shape: FeatureShape) -> None:
        super().__init__()
        self.n_layers = shape.n_layers
        self.register_buffer("mean", torch.zeros(2, shape.n_heads, shape.head_size))
        self.register_buffer("scale", torch.ones(shape.n_heads, 1))

    def calibrate(self, features: Tensor) -> None:
        heads = self._heads(features)
        self.mean.copy_(heads.mean(0))
        spread = heads.var(0, correction=0).prod(0).sum(1, keepdim=True).sqrt()
        self.scale.copy_((0.5 / spread.clamp(min=1e-2)).sqrt())

    def forward(self, features: Tensor) -> Tensor:
        """Extract each word's queries and keys, as [n_words, 2, n_heads, head_size]."""
        return (self._heads(features) - self.mean).mul_(self.scale)

    def _heads(self, features: Tensor) -> Tensor:
        flat = features[:, self.n_layers :].flatten(1)[:, : self.mean.numel()]
        return torch.unflatten(flat.float(), 1, self.mean.shape)


class WordReader(nn.Module):
    """Standardises the layers, averages the lower and the upper ones, and convolves over words."""

    mean: Tensor
    scale: Tensor

    def __init__(self, settings: HeadSettings, shape: FeatureShape) -> None:
        super().__init__()
        size, n_layers, encoder_size = settings.word_size, shape.n_layers, shape.size
        self.heads = HeadReader(shape) if shape.n_heads else None
        self.register_buffer("mean", torch.zeros(n_layers, encoder_size))
        self.register_buffer("scale", torch.ones(n_layers, encoder_size))
        self.reduce = Dense(min(2, n_layers) * encoder_size, size)
        self.repeats = Dense(_N_REPEATS, size, bias=False)
        self.convolutions = nn.ModuleList(
            Dense(3 * size, size) for _ in range(settings.convolutions)
        )
        self.norm = nn.LayerNorm(size)
        self.dropout = Dropout(settings.word_dropout)

    def calibrate(self, features: Tensor) -> None:
        """Measure how to standardise each dimension.

        A few dimensions of a pretrained encoder are dozens of times larger than the rest.
        """
        layers = features[:, : len(self.mean)].float()  # [n_words, n_layers, encoder_size]
        self.mean.copy_(layers.mean(0))
        self.scale.copy_(1 / layers.std(0, correction=0).clamp(min=1e-2))
        if self.heads:
            self.heads.calibrate(features)

    def standardise(self, features: Tensor) -> Tensor:
        layers = features[:, : len(self.mean)]
        return layers.to(torch.float32, copy=True).sub_(self.mean).mul_(self.scale)

    def forward(self, layers: Tensor, forms: Tensor) -> Tensor:
        halves = torch.cat([half.mean(1) for half in layers.chunk(2, dim=1)], dim=1)
        words = self.reduce(self.dropout(halves)).float()  # [n_words, word_size]
        words = words + self.repeats(repeats(forms))
        for convolution in self.convolutions:
            padded = nn.functional.pad(
                nn.functional.layer_norm(words, words.shape[1:]), (0, 0, 1, 1)
            )
            neighbours = torch.cat([padded[:-2], padded[1:-1], padded[2:]], dim=1)
            words = words + self.dropout(nn.functional.gelu(convolution(neighbours)))
        vectors: Tensor = self.norm(words)
        return vectors


def repeats(forms: Tensor) -> Tensor:
    """Measure how near each word, and each pair of words, is to a repeat, as [n_words, 4].

    0 is never. The encoder sees one segment, and cannot know that a word is taken up again.
    """
    pairs = forms + forms.roll(1) * (forms.max() + 1)
    nearness = torch.zeros(len(forms), _N_REPEATS, device=forms.device)
    for column, values in ((0, forms), (2, pairs)):
        ordered, places = values.sort(stable=True)
        same = (ordered[1:] == ordered[:-1]) & (ordered[1:] > 0)
        near = same * torch.exp(-places.diff() / _REPEAT_RANGE)
        nearness[places[1:], column] = near
        nearness[places[:-1], column + 1] = near
    return nearness
