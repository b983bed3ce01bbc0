"""A store that holds the awkward corpus, with every kind of run that a page has to cope with."""

from dataclasses import replace

from corefscope.documents import Prediction, Provenance, Run
from corefscope.store import Store
from support.awkward import awkward_inputs


def fill_store(home):
    """`odd` has the runs good, poor, helped (an oracle) and torn (damaged). `odd-too` has exact."""
    gold, (good, poor) = awkward_inputs()
    gold = replace(gold, name="odd", documents=tuple(map(_parsed, gold.documents)))
    exact = {d.key: Prediction(d.entities, d.fingerprint) for d in gold.documents}
    store = Store(home)
    store.save_corpus(gold)
    store.save_corpus(replace(gold, name="odd-too"))
    store.save_run(replace(good, name="good", corpus="odd"))
    store.save_run(replace(poor, name="poor", corpus="odd"))
    store.save_run(Run("helped", exact, "odd", provenance=Provenance(oracle="gold mentions")))
    store.save_run(Run("exact", exact, "odd-too"))
    torn = store.save_run(Run("torn", exact, "odd"))
    torn.write_bytes(torn.read_bytes().replace(b'"entities":[', b'"entities":?', 1))
    return store


def _parsed(document):
    """With dependencies, so that no test waits for spaCy."""
    sentences = document.sentence_starts
    return replace(
        document,
        governors=tuple(g for at in sentences for g in (at + 1, -1, at + 3, at + 1, at + 1)),
        relations=("nsubj", "root", "nsubj", "ccomp", "punct") * len(sentences),
        named_entities={entity[0]: "PERSON" for entity in document.entities},
    )
