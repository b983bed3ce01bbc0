"""Which documents a model is trained on, and which choose its best epoch."""

import random
from dataclasses import replace

from corefscope.documents import Corpus
from corefscope.problems import CorefscopeError, counted

_DEV_SHARE = 0.1


def part_of(corpus: Corpus, split: str) -> Corpus:
    """Select a split.

    The corpus is returned whole if it has no such split, or is one split already.
    """
    return corpus.select(split) if corpus.split is None and split in corpus.splits else corpus


def training_and_dev(corpus: Corpus, dev: Corpus | None, seed: int) -> tuple[Corpus, Corpus]:
    """Choose the training and dev documents: the corpus's own splits where it has them.

    Without dev, a seeded tenth is held out.
    """
    has_splits = corpus.split is None and "train" in corpus.splits
    if corpus.split is None and not has_splits and corpus.splits.keys() & {"dev", "test"}:
        raise CorefscopeError(
            f"{corpus.name} has no train split, only {', '.join(corpus.splits)}. Fetch or import "
            "it, or name the split to train on as NAME:SPLIT."
        )
    training = part_of(corpus, "train")
    if dev is not None:
        return training, part_of(dev, "dev")
    if has_splits and "dev" in corpus.splits:
        return training, corpus.select("dev")

    # By text, so that two copies of one document fall on the same side.
    texts = sorted({document.fingerprint for document in training.documents if document.words})
    if len(texts) < 2:
        raise CorefscopeError(
            f"{corpus.label} has too few documents to hold one out.",
            "Name separate dev documents with --dev.",
        )
    held_out = set(random.Random(seed).sample(texts, max(1, round(_DEV_SHARE * len(texts)))))
    splits = {
        f"{name}-{seed}": tuple(
            doc.key for doc in training.documents if (doc.fingerprint in held_out) == wanted
        )
        for name, wanted in (("kept", False), ("held-out", True))
    }
    divided = replace(training, splits=splits)
    return divided.select(f"kept-{seed}"), divided.select(f"held-out-{seed}")


def check_usable(training: Corpus, dev: Corpus | None) -> None:
    for corpus in (training, dev):
        if corpus is not None and not any(document.entities for document in corpus.documents):
            raise CorefscopeError(f"{corpus.label} has no entities. Training needs annotated text.")
    seen = {document.fingerprint for document in training.documents if document.words}
    if dev is not None and (both := [d.key for d in dev.documents if d.fingerprint in seen]):
        raise CorefscopeError(
            f"The training data ({training.label}) also holds {counted(len(both), 'dev document')} "
            f"of {dev.label}, such as {both[0]}. Keep each text on one side only."
        )
