"""Step 1: turns segments into vectors with any Hugging Face encoder."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import torch
from torch import Tensor
from transformers import PreTrainedModel

from corefscope.documents import Document
from corefscope.neural.devices import Runtime
from corefscope.neural.encoding import pretrained
from corefscope.neural.encoding.segments import Segment, split_document
from corefscope.neural.settings import EncoderSettings
from corefscope.problems import CorefscopeError


class Encoder:
    """Gives the *features* of each segment.

    Fine-tuned, they are the last layer's vectors: [n_subtokens, size]. Frozen, they are the chosen
    layers, averaged within each word: [n_words, n_layers, size], in float16 whether or not they
    pass through the cache.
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
        self._check()
        self.config.num_hidden_layers = max(1, *self.layers)
        self.config.use_cache = False

    def _check(self) -> None:
        depth = self.config.num_hidden_layers
        if max(self.layers) > depth:
            advice = f"Choose others, as in --set 'encoder.layers=[1,{depth}]'."
            if self.source != self.settings.name:
                advice = f"Give a copy of {self.settings.name}."
            raise CorefscopeError(
                f"encoder.layers asks for layer {max(self.layers)}, but {self.source} has {depth}. "
                + advice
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
        """Loaded on first use: with cached features it is never needed."""
        return self.install(pretrained.load_network(self.source, self.config))

    @cached_property
    def n_parameters(self) -> int:
        """Of the whole encoder, however few of its layers are run."""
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
        )

    def encode(self, segments: Sequence[Segment]) -> list[Tensor]:
        """One batch."""
        longest = max(len(segment.ids) for segment in segments)
        padding = [longest - len(segment.ids) for segment in segments]
        pad = self.tokenizer.pad_token_id or 0
        ids = [segment.ids + (pad,) * n for segment, n in zip(segments, padding, strict=True)]
        mask = [[1] * (longest - n) + [0] * n for n in padding]
        output = self.network(
            input_ids=torch.tensor(ids, device=self.runtime.device),
            attention_mask=torch.tensor(mask, device=self.runtime.device),
            output_hidden_states=self.settings.frozen,
        )
        if not self.settings.frozen:
            return [output.last_hidden_state[i, : len(s.ids)] for i, s in enumerate(segments)]
        states = torch.stack([output.hidden_states[layer] for layer in self.layers], dim=2)
        return [_by_word(states[i].float(), segment) for i, segment in enumerate(segments)]

    def stream(self, segments: Iterable[Segment]) -> Iterator[Tensor]:
        """The features of each segment in turn, computed in batches that run across documents."""
        for batch in _batches(segments, self._batch_subtokens()):
            self.network  # noqa: B018  # Weights loaded under inference mode could not be trained.
            with torch.inference_mode(), self.runtime.autocast():
                features = self.encode(batch)
            yield from features

    def _batch_subtokens(self) -> int:
        if self.runtime.device.type != "cpu":
            return 16384
        # One at a time, a frozen segment's features do not depend on its neighbours in a batch.
        return 0 if self.settings.frozen else 1024


def _by_word(states: Tensor, segment: Segment) -> Tensor:
    lengths = torch.tensor(segment.word_lengths, device=states.device)
    own = states[1 + segment.context : len(segment.ids) - 1]  # [n_subtokens, n_layers, size]
    sums = own.new_zeros(len(lengths), *own.shape[1:])
    sums.index_add_(0, torch.repeat_interleave(lengths), own)
    return sums.div_(lengths[:, None, None]).half()


def _batches(segments: Iterable[Segment], subtokens: int) -> Iterator[list[Segment]]:
    batch: list[Segment] = []
    for segment in segments:
        if batch and max(len(s.ids) for s in (*batch, segment)) * (len(batch) + 1) > subtokens:
            yield batch
            batch = []
        batch.append(segment)
    if batch:
        yield batch
