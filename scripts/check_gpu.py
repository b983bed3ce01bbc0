"""Checks the engine on a GPU, with each preset at its full size and with random weights.

    python scripts/check_gpu.py

It compares the GPU's entities with the CPU's, times prediction, and takes training steps. It needs
torch, transformers, Accelerate and safetensors, and neither a network nor a corpus, nor corefscope
installed. The exit status is 1 if a check fails.
"""

import argparse
import gc
import math
import os
import random
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from unittest.mock import patch

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "engine"))

import torch
import transformers

from corefscope.documents import Corpus, Document, Run, clustering
from corefscope.neural.devices import Precision, choose_runtime, memory_advice
from corefscope.neural.encoding.encoder import Encoder
from corefscope.neural.model import Model
from corefscope.neural.prediction import predict_run
from corefscope.neural.settings import Recipe, load_recipe, preset_names
from corefscope.neural.training.learner import Learner, new_card, seeded_model
from corefscope.problems import CorefscopeError

VOCABULARY = [f"w{number}" for number in range(28_000)]
LEAST_AGREEMENT = 0.99  # Random weights leave near ties, which rounding decides.
# By a word in the encoder's name: layers, size and attention heads.
SHAPES = {
    "large": (24, 1024, 16),
    "minilm": (6, 384, 12),
    "distil": (6, 768, 12),
    "": (12, 768, 12),
}


def random_corpus(n_words: int, words_each: int) -> Corpus:
    """Make a corpus of random words by Zipf's law, a fifth of them in two subtokens.

    A repeated word is an entity.
    """
    chance = random.Random(0)
    words = [word + "s" if rank % 5 == 4 else word for rank, word in enumerate(VOCABULARY)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    documents = []
    for number in range(math.ceil(n_words / words_each)):
        text = chance.choices(
            words, cum_weights=weights, k=round(words_each * chance.uniform(0.5, 1.5))
        )
        ends = accumulate(chance.randint(5, 35) for _ in text)
        starts = (0, *(end for end in ends if end < len(text)))
        places = ([(i, i) for i, word in enumerate(text) if word == own] for own in words[3:20])
        entities = clustering(entity for entity in places if entity)
        documents.append(Document(f"random-{number}", tuple(text), starts, entities))
    return Corpus("random", tuple(documents))


def with_random_encoder(recipe: Recipe, root: Path, *, tiny: bool) -> Recipe:
    """Give the recipe a random BERT of the same shape as its own encoder."""
    kind = next(word for word in SHAPES if word in recipe.encoder.name.lower())
    depth, size, heads = (1, 16, 2) if tiny else SHAPES[kind]
    folder = root / f"depth-{depth}-width-{size}"
    if not folder.exists():
        pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "##s", *VOCABULARY]
        ids = {piece: number for number, piece in enumerate(pieces)}
        transformers.BertTokenizer(vocab=ids, do_lower_case=False).save_pretrained(folder)
        shape = {"hidden_size": size, "intermediate_size": 4 * size, "num_attention_heads": heads}
        config = transformers.BertConfig.from_dict(
            {"vocab_size": len(ids), "num_hidden_layers": depth, **shape}
        )
        torch.manual_seed(0)
        transformers.BertModel(config).save_pretrained(folder)
    return (made_tiny(recipe) if tiny else recipe).over(str(folder))


def made_tiny(recipe: Recipe) -> Recipe:
    """Shrink a recipe to fit a tiny encoder. `Recipe.changed` would need pydantic."""
    head = replace(recipe.head, hidden_size=16, word_size=16, max_antecedents=5, max_width=4)
    layers = (0, 1) if recipe.encoder.frozen else ()
    attention = ("1:2",) if recipe.encoder.attention else ()
    encoder = replace(recipe.encoder, layers=layers, attention=attention)
    return replace(recipe, encoder=encoder, head=head)


def random_model(recipe: Recipe, corpus: Corpus, device: str, precision: Precision) -> Model:
    """Make a model with random weights that are the same on any device.

    Every candidate takes its best antecedent.
    """
    encoder = Encoder(
        recipe.encoder, choose_runtime(device, precision, frozen=recipe.encoder.frozen)
    )
    model = seeded_model(new_card(Path(recipe.name), recipe, corpus), encoder)
    model.head.link_bias.fill_(1000)
    return model


def agreement(run: Run, reference: Run) -> tuple[float, str]:
    """Measure how far two runs agree.

    Random weights make a few large entities, so each candidate's link is compared too.
    """
    ours, theirs = (
        {
            (key, candidate.span, prediction.detection.candidates[candidate.antecedent].span)
            for key, prediction in each.predictions.items()
            if prediction.detection
            for candidate in prediction.detection.candidates
            if candidate.antecedent >= 0
        }
        for each in (run, reference)
    )
    same = all(run.entities(key) == reference.entities(key) for key in reference.predictions)
    links = f"{len(ours & theirs):,} of the CPU's {len(theirs):,} links"
    return len(ours & theirs) / len(theirs), f"{links}, {'the same' if same else 'other'} entities"


def peak_memory(device: torch.device) -> str:
    """Report the peak memory used since the last call."""
    if device.type != "cuda":
        return ""
    peak = torch.cuda.max_memory_allocated(device)
    torch.cuda.reset_peak_memory_stats(device)
    return f", peak {peak / 1e9:.1f} GB"


def check(recipe: Recipe, device: str, n_words: int, n_steps: int) -> bool:
    few = random_corpus(min(n_words, 1200), words_each=150)
    reference = predict_run(random_model(recipe, few, "cpu", "float32"), few)
    share, words = agreement(
        predict_run(random_model(recipe, few, device, "float32"), few), reference
    )
    agrees = share >= LEAST_AGREEMENT
    print(f"  float32: {words}{'' if agrees else '  FAILED'}")

    many = random_corpus(n_words, words_each=min(n_words, 1000))
    n_words = sum(len(document.words) for document in many.documents)
    precisions: list[Precision] = ["float32", "mixed"] if device != "cpu" else ["float32"]
    for precision in precisions:
        model = random_model(recipe, few, device, precision)
        gc.collect()
        peak_memory(model.runtime.device)
        if precision == "mixed":
            print(f"  mixed: {agreement(predict_run(model, few), reference)[1]}")
        predict_run(model, replace(many, documents=many.documents[: len(many.documents) // 5 + 1]))
        gc.freeze()  # As `corefscope predict` does.
        started = time.perf_counter()
        predict_run(model, many)
        speed = n_words / (time.perf_counter() - started)
        gc.unfreeze()
        print(f"  predicts in {precision}: {speed:,.0f} words/s{peak_memory(model.runtime.device)}")

    model = random_model(recipe, few, device, "auto")
    learner = Learner(model, random_corpus(min(n_words, 8000), min(n_words, 2000)).documents)
    before = [weight.detach().clone() for weight in model.head.parameters()]
    losses = [learner.step()]
    started = time.perf_counter()
    losses += [learner.step() for _ in range(n_steps)]
    seconds = (time.perf_counter() - started) / n_steps
    learns = all(map(math.isfinite, losses)) and not all(
        map(torch.equal, before, model.head.parameters())
    )
    print(
        f"  trains in {model.runtime.precision}: loss {losses[0]:,.0f} to {losses[-1]:,.0f}, "
        f"{seconds:.2f} s a step{peak_memory(model.runtime.device)}{'' if learns else '  FAILED'}"
    )
    return agrees and learns


def main(words: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--preset", action="append", choices=preset_names(), help="default: all")
    parser.add_argument("--device", default="cuda", help="default: cuda")
    parser.add_argument("--words", type=int, default=200_000, help="to time; default: 200000")
    parser.add_argument("--steps", type=int, default=10, help="of training; default: 10")
    parser.add_argument("--tiny", action="store_true", help="tiny networks, to try the script")
    asked = parser.parse_args(words)
    if min(asked.steps, asked.words - 99) < 1:
        parser.error("it takes at least 1 step and 100 words")

    transformers.utils.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    print(
        choose_runtime(asked.device, "float32", frozen=False).hardware().removesuffix(", float32")
    )
    print(f"torch {torch.__version__}, transformers {transformers.__version__}")
    passed = []
    with tempfile.TemporaryDirectory() as scratch, patch.dict(os.environ, COREFSCOPE_CACHE=scratch):
        for name in asked.preset or preset_names():
            recipe = with_random_encoder(load_recipe(name), Path(scratch), tiny=asked.tiny)
            print(f"\n{name}: {Path(recipe.encoder.name).name.replace('-', ' ')}", flush=True)
            try:
                with memory_advice("This preset needs a larger card."):
                    passed.append(check(recipe, asked.device, asked.words, asked.steps))
            except CorefscopeError as error:
                print(f"  {error.message}  FAILED")
                passed.append(False)
    print("\nAll checks passed." if all(passed) else "\nSome checks FAILED.")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except CorefscopeError as error:
        sys.exit(f"Error: {error}")
