"""The compact head's first part: from a frozen encoder's layers to one small vector per word."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from corefscope.neural.kernels.layers import Dense, Dropout
from corefscope.neural.settings import HeadSettings

_N_REPEATS = 4
_REPEAT_RANGE = 600  # words


class WordReader(nn.Module):
    """Standardises the layers, averages the lower and the upper ones, and convolves over words."""

    mean: Tensor
    scale: Tensor

    def __init__(self, settings: HeadSettings, n_layers: int, encoder_size: int) -> None:
        super().__init__()
        size = settings.word_size
        self.register_buffer("mean", torch.zeros(n_layers, encoder_size))
        self.register_buffer("scale", torch.ones(n_layers, encoder_size))
        self.reduce = Dense(min(2, n_layers) * encoder_size, size)
        self.repeats = Dense(_N_REPEATS, size, bias=False)
        self.convolutions = nn.ModuleList(
            Dense(3 * size, size) for _ in range(settings.convolutions)
        )
        self.norm = nn.LayerNorm(size)
        self.dropout = Dropout(settings.word_dropout)

    def calibrate(self, samples: Iterable[Tensor]) -> None:
        """A few dimensions of a pretrained encoder are dozens of times larger than the rest."""
        features = torch.cat(list(samples)).float()  # [n_words, n_layers, encoder_size]
        self.mean.copy_(features.mean(0))
        self.scale.copy_(1 / features.std(0, correction=0).clamp(min=1e-2))

    def standardise(self, features: Tensor) -> Tensor:
        return features.to(torch.float32, copy=True).sub_(self.mean).mul_(self.scale)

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
    """How near each word, and its pair with the one before, came and comes again: [n_words, 4].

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
