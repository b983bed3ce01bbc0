"""A tiny random encoder and a toy corpus, so that the real code trains in about a second."""

import random

from corefscope.documents import Corpus, Document, clustering
from corefscope.neural.settings import load_recipe

_PEOPLE = {"Anna": "she", "Maria": "she", "Lena": "she", "Tom": "he", "Omar": "he", "Ivan": "he"}
_THINGS = ("the red boat", "the old map", "the lamp", "the letter")
_VERBS = ("found", "sold", "painted", "wanted")
_PIECES = ("paint", "want", "##ed", "##s", "found", "sold", "Then", "it", "she", "he", ".")
_SMALL = ("head.hidden_size=32", "head.feature_size=4", "head.max_width=5", "training.epochs=2")
_FROZEN = (
    *("encoder.layers=[0,1,2]", "encoder.segment_length=32", "encoder.context=8"),
    *("head.word_size=32", "head.span_size=24", "head.spans_per_word=0.5"),
    *("training.head_rate=5e-3", "training.averaging=0.5"),
)
_FINE_TUNED = ("encoder.segment_length=32", "training.encoder_rate=2e-3", "training.head_rate=5e-3")


def tiny_encoder(folder, size=32):
    """Saves a two-layer BERT that knows the toy corpus's words, and returns its folder."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = sorted({*_PEOPLE, *" ".join(_THINGS).split(), *_PIECES})
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    ids = {word: number for number, word in enumerate(vocabulary)}
    BertTokenizer(vocab=ids, do_lower_case=False).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=size,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=2 * size,
        max_position_embeddings=64,
    )
    BertModel(config).save_pretrained(folder)
    return folder


def tiny_settings(*, frozen=True):
    """What shrinks the `cpu` preset, or the `bert-base` one, to the tiny encoder."""
    return [*_SMALL, *(_FROZEN if frozen else _FINE_TUNED)]


def tiny_recipe(encoder, *changes, frozen=True):
    recipe = load_recipe("cpu" if frozen else "bert-base")
    return recipe.changed([*tiny_settings(frozen=frozen), *changes]).over(str(encoder))


def toy_document(key, chance, n_pairs=4):
    """Pairs of sentences such as "Anna found the lamp . Then she sold it ."."""
    words, starts, entities = [], [], {}

    def add(text, entity=None):
        start = len(words)
        words.extend(text.split())
        if entity:
            entities.setdefault(entity, []).append((start, len(words) - 1))

    for _ in range(n_pairs):
        person, thing = chance.choice(list(_PEOPLE)), chance.choice(_THINGS)
        for opening, subject, object_ in (("", person, thing), ("Then", _PEOPLE[person], "it")):
            starts.append(len(words))
            add(opening)
            add(subject, person)
            add(chance.choice(_VERBS))
            add(object_, thing)
            add(".")
    return Document(key, tuple(words), tuple(starts), clustering(entities.values()))


def toy_corpus(n_documents=4, seed=0, name="toy", n_pairs=4):
    chance = random.Random(seed)
    return Corpus(
        name, tuple(toy_document(f"{name}-{n}_0", chance, n_pairs) for n in range(n_documents))
    )
