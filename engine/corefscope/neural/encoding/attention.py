"""Queries and keys of some of a frozen encoder's own attention heads.

A few heads of a pretrained encoder attend from a mention to its antecedent (Clark et al. 2019).
Their queries and keys follow the layers in a word's features, in rows of the layers' size.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial

import torch
from torch import Tensor, nn
from transformers import PretrainedConfig

from corefscope.neural.settings import SettingError
from corefscope.problems import CorefscopeError

_ROLES = ("query", "key")


class AttentionHeads:
    def __init__(self, names: Sequence[str], config: PretrainedConfig) -> None:
        """Each name is `LAYER:HEAD`, both counted from 1."""
        self.by_layer: dict[int, list[int]] = defaultdict(list)
        self.count, self._encoder_size = len(names), config.hidden_size
        self.size: int = config.hidden_size // config.num_attention_heads if names else 0
        for name in names:
            layer, head = map(int, name.split(":"))
            if layer > config.num_hidden_layers or head > config.num_attention_heads:
                has = f"{config.num_hidden_layers} layers of {config.num_attention_heads} heads"
                raise CorefscopeError(
                    f"encoder.attention asks for {name}; the encoder has {has}.",
                    "Choose others, or none with --set 'encoder.attention=[]'.",
                )
            self.by_layer[layer].append(head - 1)

    @contextmanager
    def recorded(self, network: nn.Module) -> Iterator[list[Tensor]]:
        """Record the heads during a forward pass, as a list of [n_segments, length, size]."""
        found: dict[tuple[str, int], list[Tensor]] = {}

        def keep(role: str, layer: int, _: nn.Module, __: object, output: Tensor) -> None:
            heads = torch.unflatten(output, 2, (-1, self.size))
            found[role, layer] = [heads[:, :, head] for head in self.by_layer[layer]]

        places = [(role, layer) for role in _ROLES for layer in self.by_layer]
        rows: list[Tensor] = []
        with ExitStack() as hooks:
            for place in places:
                hook = partial(keep, *place)
                hooks.enter_context(_projection(network, *place).register_forward_hook(hook))
            yield rows
        if places:
            flat = torch.cat([head for place in places for head in found[place]], dim=2)
            padded = nn.functional.pad(flat, (0, -flat.shape[2] % self._encoder_size))
            rows += torch.split(padded, self._encoder_size, dim=2)


def _projection(network: nn.Module, role: str, layer: int) -> nn.Module:
    try:
        return network.get_submodule(f"encoder.layer.{layer - 1}.attention.self.{role}")
    except AttributeError:
        fault = "needs an encoder that is built as BERT and RoBERTa are. Set it to []."
        raise SettingError("encoder.attention", fault) from None
