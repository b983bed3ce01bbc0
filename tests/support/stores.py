"""Small corpora and runs for a store, and a picture of what a store holds."""

from corefscope.documents import Corpus, Document, Prediction, Run
from support.clusterings import bracketed
from support.format_samples import json_lines, record

TEXTS = {
    "ferry": "[Zoë]1 sold [[her]1 ferry]2 . [She]1 misses [it]2 .",
    "goat": "[A goat]1 ate [the map]2 and [it]1 liked [it]2 .",
    "clock": "[Ida]1 wound [the clock]2 until [it]2 woke [her]1 .",
}
SPLITS = {"train": ("ferry",), "dev": ("goat", "clock")}


def document(key):
    words, entities = bracketed(TEXTS[key])
    return Document(key, words, entities=entities)


def small_corpus(name="mine", keys=tuple(TEXTS), **fields):
    return Corpus(name, tuple(map(document, keys)), **fields)


def small_run(name="system", corpus="mine", split=None, keys=None, **fields):
    """It finds each document's first entity, and misses the second."""
    documents = map(document, keys or SPLITS.get(split, TEXTS))
    found = {doc.key: Prediction(doc.entities[:1], doc.fingerprint) for doc in documents}
    return Run(name, found, corpus, split, **fields)


def lines_of(*keys, entities=slice(None)):
    """These documents as e2e-coref JSON lines."""
    documents = map(document, keys or TEXTS)
    return json_lines(*(record(d.key, " ".join(d.words), d.entities[entities]) for d in documents))


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def contents(folder):
    """Every file's bytes, but for the lock's."""
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def own(listings):
    return [info.name for info in listings if not info.shipped]
