import random
from dataclasses import replace

import pytest

from corefscope.documents import Candidate, Corpus, Document, Span
from corefscope.neural.batching import span_scores
from corefscope.neural.coarse_to_fine.decoding import decide, entities_of
from corefscope.neural.encoding.encoder import Encoder
from corefscope.neural.model import load_model
from corefscope.neural.prediction import predict_run
from corefscope.neural.training.loop import train
from corefscope.problems import CorefscopeError
from support.tiny_models import tiny_encoder, tiny_recipe, toy_corpus, toy_document

CORPUS = toy_corpus(3, seed=7)


@pytest.fixture(scope="module")
def model(compact):
    return load_model(compact, device="cpu")


def test_gold_mentions_are_never_read(model):
    bare = replace(CORPUS, documents=tuple(replace(d, entities=None) for d in CORPUS.documents))
    assert predict_run(model, bare).predictions == predict_run(model, CORPUS).predictions


def test_cached_features_give_the_same_run_without_the_encoder(model, monkeypatch):
    direct = predict_run(model, CORPUS)
    predict_run(model, CORPUS, cache=True)
    monkeypatch.delattr(Encoder, "encode")
    assert predict_run(model, CORPUS, cache=True).predictions == direct.predictions


def test_a_long_document_is_linked_through_its_windows_to_the_last_word(model, monkeypatch):
    book = toy_document("book", random.Random(0), n_pairs=150)
    sizes = []
    with model.head.linker.register_forward_pre_hook(lambda _, a: sizes.append(len(a[1].spans))):
        run = predict_run(model.adjusted(window=100), Corpus("books", (book,)))
    assert len(sizes) > 10
    assert max(sizes) < 130
    mentions = {span for entity in run.entities("book") for span in entity}
    gold = {span for entity in book.entities for span in entity}
    assert len(mentions & gold) > 0.8 * len(gold)
    assert max(span.end for span in mentions) == len(book.words) - 2
    assert max(entity[-1].end - entity[0].start for entity in run.entities("book")) > 600


@pytest.mark.parametrize(("window", "joined"), [(20, True), (3900, False)])
def test_names_are_joined_only_beyond_the_window(model, monkeypatch, window, joined):
    monkeypatch.setattr("corefscope.neural.prediction.join_by_name", lambda *_: "joined")
    book = toy_document("book", random.Random(0), n_pairs=10)
    run = predict_run(model.adjusted(window=window), Corpus("books", (book,)))
    assert (run.entities("book") == "joined") == joined


def test_documents_of_no_word_or_one_are_kept(model):
    corpus = Corpus("odd", (Document("empty", ()), Document("one", ("Anna",)), CORPUS.documents[0]))
    run = predict_run(model, corpus)
    assert [bool(found.entities) for found in run.predictions.values()] == [False, False, True]
    assert "No words in 1 document (empty)" in run.warnings[0]
    with pytest.raises(CorefscopeError, match="Give it some text"):
        predict_run(model, Corpus("none", corpus.documents[:1]))


def test_an_oracle_replaces_the_candidates_whatever_their_width(model):
    spans = [Span(0, 0), Span(1, 20), Span(6, 6)]
    run = predict_run(model, CORPUS, oracle=dict.fromkeys(CORPUS.by_key, spans))
    for found in run.predictions.values():
        assert [candidate.span for candidate in found.detection.candidates] == spans


def test_span_scores_are_the_candidates_mention_scores(model):
    scores = next(span_scores(model, CORPUS.documents[:1]))
    found = predict_run(model, CORPUS).predictions[CORPUS.documents[0].key].detection.candidates
    assert [scores[c.span] for c in found] == pytest.approx(
        [c.mention_score for c in found], abs=1e-4
    )


@pytest.mark.parametrize("frozen", [True, False])
def test_int8_gives_nearly_the_same_scores(tmp_path, frozen):
    changes = ("training.epochs=1", "training.encoder_rate=1e-5", "training.head_rate=1e-4")
    wide = tiny_encoder(tmp_path / "encoder", size=256)
    recipe = tiny_recipe(wide, *changes, "head.hidden_size=256", frozen=frozen)
    train(recipe, training=toy_corpus(1), dev=None, folder=tmp_path / "model", device="cpu")
    exact, rounded = (
        next(
            span_scores(load_model(tmp_path / "model", device="cpu", precision=p), CORPUS.documents)
        )
        for p in ("float32", "int8")
    )
    spread = max(exact.values()) - min(exact.values())
    assert 0 < max(abs(rounded[span] - exact[span]) for span in exact) < 0.03 * spread


def test_in_int8_short_texts_share_a_batch_and_get_what_each_gets_alone(tmp_path, monkeypatch):
    wide = tiny_encoder(tmp_path / "wide", size=256)
    recipe = tiny_recipe(wide, "training.epochs=1", "encoder.int8=true")
    train(recipe, training=toy_corpus(1), dev=None, folder=tmp_path, device="cpu")
    model, batches = load_model(tmp_path, device="cpu"), []
    model.head.link_bias.fill_(100)  # So that every best antecedent shows.
    model.encoder.network.register_forward_pre_hook(
        lambda _, __, given: batches.append(given["attention_mask"]), with_kwargs=True
    )
    texts = (*toy_corpus(12, n_pairs=1).documents, *toy_corpus(2, name="long").documents)
    together = predict_run(model, Corpus("all", texts))
    assert together.provenance.hardware.endswith("int8")
    assert max(map(len, batches)) > 2
    assert all(mask.all() for mask in batches)
    for text in texts:
        alone = predict_run(model, Corpus("one", (text,)))
        assert together.entities(text.key) == alone.entities(text.key) != ()

    assert load_model(tmp_path, device="cpu", precision="float32").runtime.precision == "float32"
    monkeypatch.setattr("corefscope.neural.model.has_int8", lambda: False)
    assert load_model(tmp_path, device="cpu").runtime.precision == "float32"


def test_decoding_follows_links_that_beat_the_dummy():
    a, b, c, d = (Span(n, n) for n in range(4))
    best = [
        Candidate(a, 0, -1, 0),
        Candidate(b, 0, 0, -1),
        Candidate(c, 0, 0, 2),
        Candidate(d, 0, 1, 1),
    ]
    assert entities_of(decide(best)) == ((a, c), (b, d))
    assert entities_of(decide(best, link_bias=1.5)) == ((a, b, c, d),)
