"""Step 1: turns segments into vectors with any Hugging Face encoder."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor
from torch.nn.functional import embedding_bag
from transformers import PreTrainedModel

from corefscope.documents import Document
from corefscope.neural.devices import Runtime, send
from corefscope.neural.encoding import pretrained
from corefscope.neural.encoding.attention import AttentionHeads
from corefscope.neural.encoding.segments import Segment, split_document
from corefscope.neural.kernels.layers import take
from corefscope.neural.settings import EncoderSettings
from corefscope.problems import CorefscopeError

# On a GPU, attention is planned anew for each shape, so a batch is padded to multiples of these.
_LENGTH_STEP, _ROWS_STEP = 64, 8
_CPU_SUBTOKENS = 1024


class Encoder:
    """Gives the *features* of segments, end to end.

    Fine-tuned, they are the last layer's vectors: [n_subtokens, size]. Frozen, they are the chosen
    layers and attention heads, averaged within each word: [n_words, n_rows, size], in float16
    whether or not they pass through the cache.
    """

    def __init__(self, settings: EncoderSettings, runtime: Runtime, source: str = "") -> None:
        """`source` stands in for the encoder's name: a copy of it, or a checkpoint's own."""
        self.settings = settings
        self.runtime = runtime
        self.source = source or settings.name
        self.config = pretrained.load_config(self.source)
        self.tokenizer = pretrained.load_tokenizer(self.source, self.config)
        self.size: int = self.config.hidden_size
        self.layers = settings.layers or (self.config.num_hidden_layers,)
        self._known: dict[str, list[int]] = {}
        self._check()
        self.heads = AttentionHeads(settings.attention, self.config)
        self.config.num_hidden_layers = max(1, *self.layers, *self.heads.by_layer)
        self.config.use_cache = False

    def _check(self) -> None:
        depth = self.config.num_hidden_layers
        if max(self.layers) > depth:
            cause = (
                f"encoder.layers asks for layer {max(self.layers)}, but {self.source} has {depth}."
            )
            if self.source != self.settings.name:
                raise CorefscopeError(f"{cause} Give a copy of {self.settings.name}.")
            raise CorefscopeError(
                cause, f"Choose others, as in --set 'encoder.layers=[1,{depth}]'."
            )
        positions = getattr(self.config, "max_position_embeddings", 0) or float("inf")
        longest = min(positions, self.tokenizer.model_max_length)
        if self.settings.segment_length > longest:
            raise CorefscopeError(
                f"encoder.segment_length is {self.settings.segment_length}, but {self.source} "
                f"reads at most {longest} subtokens."
            )

    @cached_property
    def network(self) -> PreTrainedModel:
        """The pretrained network. It is loaded on first use, and never if features are cached."""
        return self.install(pretrained.load_network(self.source, self.config))

    @cached_property
    def n_parameters(self) -> int:
        """The number of parameters in the whole encoder, however few of its layers are run."""
        with torch.device("meta"):
            return pretrained.blank_network(pretrained.load_config(self.source)).num_parameters()

    def install(self, network: PreTrainedModel) -> PreTrainedModel:
        torch.nn.Module.to(network, self.runtime.device)
        self.network = network
        return network

    def split(self, document: Document) -> tuple[Segment, ...]:
        return split_document(
            document,
            self.tokenizer,
            length=self.settings.segment_length,
            context=self.settings.context,
            detokenise=self.settings.frozen,
            known=self._known,
        )

    def encode(self, segments: Sequence[Segment]) -> Tensor:
        """Encode one batch of segments."""
        device = self.runtime.device
        rows, length = len(segments), max(len(segment.ids) for segment in segments)
        if device.type != "cpu":
            length = min(length + -length % _LENGTH_STEP, self.settings.segment_length)
            rows += 0 if self.network.training else -rows % _ROWS_STEP
        ids = np.full((rows, length), self.tokenizer.pad_token_id or 0, dtype=np.int64)
        mask, wanted = np.zeros_like(ids), np.zeros(ids.shape, dtype=bool)
        mask[:, 0] = 1  # A row of padding must attend to something.
        for row, segment in enumerate(segments):
            n = len(segment.ids)
            ids[row, :n], mask[row, :n] = segment.ids, 1
            wanted[row, slice(1 + segment.context, n - 1) if self.settings.frozen else slice(n)] = 1

        def sent(array: ArrayLike) -> Tensor:
            return send(torch.as_tensor(array), device)

        with self.heads.recorded(self.network) as of_heads:
            output = self.network(
                input_ids=sent(ids),
                attention_mask=sent(mask),
                output_hidden_states=self.settings.frozen,
            )
        places = sent(np.flatnonzero(wanted))
        if not self.settings.frozen:
            return take(output.last_hidden_state.flatten(0, 1), places)
        lengths = np.concatenate([segment.word_lengths for segment in segments])
        starts, divisors = sent(lengths.cumsum() - lengths), sent(lengths)[:, None]
        sums = (
            embedding_bag(places, row.flatten(0, 1).float(), starts, mode="sum")  # [n_words, size]
            for row in (*(output.hidden_states[layer] for layer in self.layers), *of_heads)
        )
        return torch.stack([total.div_(divisors) for total in sums], dim=1).half()

    def features(self, segments: Iterable[Segment]) -> Tensor:
        """Encode any number of segments, without gradients."""
        self.network  # noqa: B018  # Weights loaded under inference mode could not be trained.
        with torch.inference_mode(), self.runtime.autocast():
            parts = list(map(self.encode, self._batches(segments)))
        return torch.cat(parts) if parts[1:] else parts[0]

    @property
    def batches_equal_lengths(self) -> bool:
        """Whether segments of one length share a batch on a CPU.

        A frozen segment's features must not depend on its neighbours. Products of bytes are exact,
        so in int8 they do not, as long as there is no padding.
        """
        return self.settings.frozen and self.runtime.precision == "int8"

    def _batches(self, segments: Iterable[Segment]) -> Iterator[list[Segment]]:
        if self.runtime.device.type != "cpu":
            yield from _padded_batches(segments, 2**15)
        elif self.batches_equal_lengths:
            for _, alike in groupby(segments, lambda segment: len(segment.ids)):
                yield from _padded_batches(alike, _CPU_SUBTOKENS)
        else:
            yield from _padded_batches(segments, 0 if self.settings.frozen else _CPU_SUBTOKENS)


def _padded_batches(segments: Iterable[Segment], subtokens: int) -> Iterator[list[Segment]]:
    batch: list[Segment] = []
    longest = 0
    for segment in segments:
        longest = max(longest, len(segment.ids))
        if batch and longest * (len(batch) + 1) > subtokens:
            yield batch
            batch, longest = [], len(segment.ids)
        batch.append(segment)
    if batch:
        yield batch
