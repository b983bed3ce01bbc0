"""Loads an encoder's configuration, tokenizer and weights from the Hugging Face hub or a folder.

No code is ever fetched: neither a model's own, nor the hub's kernels.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from logging import ERROR
from pathlib import Path

import torch
from transformers import (
    AutoConfig,
    AutoModel,
    AutoTokenizer,
    BertConfig,
    PretrainedConfig,
    PreTrainedModel,
    PreTrainedTokenizerBase,
)
from transformers.utils import logging

from corefscope.folders import make_private_folder, restrict
from corefscope.neural.devices import memory_advice
from corefscope.neural.kernels.layers import Dense
from corefscope.problems import CorefscopeError

_BERT_CASED = "google-bert/bert-base-cased"
_BERT_CASED_VOCABULARY = 28996


def load_config(name: str) -> PretrainedConfig:
    with _loading(name):
        stated, _ = PretrainedConfig.get_config_dict(name)
        # SpanBERT's own release is older than `model_type`.
        is_old_bert = "model_type" not in stated and "type_vocab_size" in stated
        kind = BertConfig if is_old_bert else AutoConfig
        config: PretrainedConfig = kind.from_pretrained(name, trust_remote_code=False)
    config._attn_implementation = None  # A configuration can name a kernel on the hub here.
    if getattr(config, "is_encoder_decoder", False) or not hasattr(config, "num_hidden_layers"):
        raise CorefscopeError(f"{name} is not a text encoder like BERT or RoBERTa.")
    return config


def load_tokenizer(name: str, config: PretrainedConfig) -> PreTrainedTokenizerBase:
    """Load an encoder's tokenizer.

    SpanBERT's folders do not say that their vocabulary is cased, and some copies have none.
    """
    load = partial(AutoTokenizer.from_pretrained, config=config, trust_remote_code=False)
    with _loading(name):
        tokenizer: PreTrainedTokenizerBase = load(name)
        if getattr(tokenizer, "do_lower_case", False) and "The" in tokenizer.get_vocab():
            tokenizer = load(name, do_lower_case=False)
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        advice = f"{name} has no tokenizer. Put its vocabulary beside it"
        if config.vocab_size != _BERT_CASED_VOCABULARY:
            raise CorefscopeError(f"{advice}.")
        try:
            return load_tokenizer(_BERT_CASED, load_config(_BERT_CASED))
        except CorefscopeError as error:
            cause = f"vocab.txt of {_BERT_CASED}, which could not be downloaded"
            raise CorefscopeError(f"{advice}: {cause}.") from error
    if tokenizer.vocab_size > getattr(config, "vocab_size", tokenizer.vocab_size):
        raise CorefscopeError(
            f"The vocabulary in {name} is another encoder's: it has {tokenizer.vocab_size:,} "
            f"subtokens, and config.json says {config.vocab_size:,}."
        )
    return tokenizer


def load_network(name: str, config: PretrainedConfig) -> PreTrainedModel:
    with _loading(name), _reading_weights(name):
        network, report = AutoModel.from_pretrained(
            name,
            config=config,
            dtype=torch.float32,
            output_loading_info=True,
            ignore_mismatched_sizes=True,  # So that the report names them.
            use_kernels=False,
            trust_remote_code=False,
        )
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        raise CorefscopeError(f"The weights of {name} do not fit it: they lack {missing[0]}.")
    if misfits := sorted(key for key, *_ in report["mismatched_keys"]):
        raise CorefscopeError(
            f"The weights of {name} do not fit it: config.json gives {misfits[0]} another size."
        )
    return _trimmed(network)


def blank_network(config: PretrainedConfig) -> PreTrainedModel:
    """An encoder that is about to be given a checkpoint's weights."""
    with _loading(config.name_or_path or ""):
        network = AutoModel.from_config(config, dtype=torch.float32, trust_remote_code=False)  # type: ignore[no-untyped-call]
    return _trimmed(network)


def save_description(
    config: PretrainedConfig, tokenizer: PreTrainedTokenizerBase, folder: Path
) -> None:
    """Save an encoder's configuration and tokenizer, without its weights."""
    try:
        make_private_folder(folder)
        config.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        restrict(folder)
    except Exception as error:  # The tokenizer's Rust core raises nothing more specific.
        raise CorefscopeError(f"Cannot write {folder}: {error}.") from error


def short_name(name: str) -> str:
    """Give an encoder's name for a run's provenance.

    A folder loses its path, since runs are shared.
    """
    return Path(name).resolve().name if Path(name).is_dir() else name


def _trimmed(network: PreTrainedModel) -> PreTrainedModel:
    if getattr(network, "pooler", None) is not None and network.config.model_type != "albert":
        network.register_module("pooler", None)
    for path, layer in list(network.named_modules()):
        if type(layer) is torch.nn.Linear:
            network.set_submodule(path, Dense.sharing(layer))
    network.train(False)
    return network


@contextmanager
def _reading_weights(name: str) -> Iterator[None]:
    try:
        with memory_advice("Close other programs, or use a smaller encoder."):
            yield
    except (OSError, ValueError, CorefscopeError):
        raise
    except Exception as error:  # What a damaged archive raises is not documented.
        raise CorefscopeError(
            f"The weights of {name} cannot be read: the file is cut short, or holds something "
            "else, such as a Git LFS pointer. Download it again."
        ) from error


@contextmanager
def _loading(name: str) -> Iterator[None]:
    """Silences the library's reports on unused weights, and turns its failures into advice."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity(ERROR)
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    # Or loading an older format asks the hub to open a pull request on the encoder's repository.
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
    try:
        yield
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        if Path(name).is_dir():
            raise CorefscopeError(f"The encoder in {name} cannot be loaded: {cause}") from error
        if name.startswith((".", "~")) or Path(name).is_absolute() or Path(name).is_file():
            raise CorefscopeError(
                f"There is no folder {name}.", "Pass the encoder's folder as --encoder."
            ) from error
        raise CorefscopeError(
            f"The encoder {name} is not a folder here and could not be downloaded ({cause}) "
            "Check its name and your connection, or copy it from huggingface.co into a folder.",
            "Pass that as --encoder.",
        ) from error
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()  # type: ignore[no-untyped-call]
