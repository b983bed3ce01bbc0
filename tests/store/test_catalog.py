from dataclasses import replace

import pytest

from corefscope.problems import CorefscopeError
from corefscope.store import Store, catalog
from support.stores import SPLITS, contents, document, own, small_corpus, small_run


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    """In place of what is shipped: the corpus `tour`, and a run on it and on `mine`."""
    folder = tmp_path / "shipped"
    Store(folder).save(small_corpus("tour"), [small_run("base", "tour"), small_run("base")])
    monkeypatch.setattr(catalog, "shipped_folder", lambda: folder)
    return folder


def test_the_home_is_the_argument_or_else_the_environments(home, tmp_path):
    assert (Store().home, Store(tmp_path).home) == (home, tmp_path)


def test_reading_an_empty_store_writes_nothing(home):
    assert own(Store().corpora()) == own(Store().runs()) == []
    assert not home.exists()


def test_a_listing_counts_documents_words_and_mentions(store):
    info = store.corpus_info("MINE")
    assert (info.name, info.documents, info.words, info.mentions) == ("mine", 3, 28, 13)
    assert info.splits == SPLITS


def test_a_split_loads_alone(store):
    dev = store.load_corpus("mine:dev")
    assert (dev.label, dev.documents) == ("mine:dev", (document("goat"), document("clock")))


@pytest.mark.parametrize(
    ("label", "message"),
    [
        ("mine:test", "has no split 'test'. It has: train, dev."),
        ("yours", "no stored corpus 'yours'. Stored corpora: mine, sample."),
        ("ontogum:dev", "Run: corefscope fetch ontogum:dev"),
    ],
)
def test_an_unknown_corpus_says_what_there_is(store, label, message):
    with pytest.raises(CorefscopeError, match=message):
        store.load_corpus(label)


def test_nothing_is_overwritten_unasked_even_in_another_case(store):
    store.save_run(small_run())
    before = contents(store.home)
    with pytest.raises(CorefscopeError, match="The corpus mine exists already"):
        store.save_corpus(small_corpus("Mine"))
    with pytest.raises(CorefscopeError, match="The run system on mine exists already"):
        store.save_run(small_run("SYSTEM", "Mine"))
    with pytest.raises(CorefscopeError, match="The run system on mine exists already"):
        store.check_free("System", "mine")
    assert contents(store.home) == before

    store.save_run(small_run("SYSTEM", "Mine", keys=["goat"]), overwrite=True)
    assert contents(store.home).keys() == before.keys()
    assert list(store.load_run("system", "mine").predictions) == ["goat"]


def test_a_corpus_and_its_runs_are_stored_together_or_not_at_all(home):
    for second, message in [("../b", "cannot name a run"), ("A", "the same name")]:
        with pytest.raises(CorefscopeError, match=message):
            Store().save(small_corpus(), [small_run("a"), small_run(second)])
        assert contents(home) == {}
    Store().save(small_corpus(), [small_run("a"), small_run("b")])
    assert own(Store().runs("mine")) == ["a", "b"]


def test_a_split_offers_its_own_runs_and_those_on_the_whole_corpus(store):
    runs = [small_run("whole"), small_run("both"), small_run("both", split="dev")]
    store.save(None, [*runs, small_run("other", split="train"), small_run("few", keys=["ferry"])])
    offered = [(run.name, run.split) for run in store.runs("mine:dev")]
    assert offered == [("both", "dev"), ("whole", None)]
    assert store.load_run("both", "mine").split is None


def test_a_name_on_two_splits_is_not_guessed_for_removal(store):
    store.save(None, [small_run(split="dev"), small_run(split="train")])
    with pytest.raises(CorefscopeError, match="a run on mine:dev and on mine:train"):
        store.remove_run("system", "mine")


def test_documents_that_a_training_held_out_become_a_split(store):
    store.save(None, [small_run(split="held-out-0", keys=["goat"]), small_run("whole")])
    assert list(store.load_corpus("mine:held-out-0").by_key) == ["goat"]
    assert own(store.runs("mine:held-out-0")) == ["system", "whole"]


def test_a_run_whose_corpus_has_changed_says_so(store):
    store.save_run(small_run())
    changed = replace(document("goat"), words=("The", *document("goat").words[1:]))
    documents = (document("ferry"), changed, document("clock"))
    store.save_corpus(replace(small_corpus(), documents=documents), overwrite=True)
    with pytest.raises(CorefscopeError, match="its document goat has other words now"):
        store.load_run("system", "mine")


def test_the_stamp_follows_every_change(store):
    stamps = [store.stamp()]
    assert store.stamp() == stamps[0]
    for keys in (["goat"], ["clock"]):
        store.save_run(small_run(keys=keys), overwrite=True)
        stamps.append(store.stamp())
    assert len(set(stamps)) == 3


def test_a_corpus_with_runs_goes_only_with_them(store):
    store.save_run(small_run(split="dev"))
    with pytest.raises(CorefscopeError, match=r"has 1 run of yours \(system\)"):
        store.remove_corpus("mine")
    with pytest.raises(CorefscopeError, match="is a split"):
        store.remove_corpus("mine:dev", with_runs=True)
    assert own(store.remove_corpus("mine", with_runs=True)) == ["system"]
    assert contents(store.home) == {}


def test_naming_a_split_does_not_remove_a_run_on_the_whole_corpus(store):
    store.save_run(small_run())
    with pytest.raises(CorefscopeError, match="a run on all of mine"):
        store.remove_run("system", "mine:dev")
    assert own(store.runs()) == ["system"]


def test_a_shipped_run_appears_once_its_text_is_there(shipped, home):
    store = Store()
    assert [run.corpus for run in store.runs()] == ["tour"]
    store.save_corpus(small_corpus(keys=["goat"]))
    assert [run.corpus for run in store.runs()] == ["tour"]
    store.save_corpus(small_corpus(), overwrite=True)
    assert [run.corpus for run in store.runs()] == ["mine", "tour"]


def test_what_is_shipped_is_never_changed(shipped, home):
    store, before = Store(), contents(shipped)
    for change in (
        lambda: store.save_corpus(small_corpus("tour"), overwrite=True),
        lambda: store.remove_corpus("tour", with_runs=True),
        lambda: store.remove_run("base", "tour"),
    ):
        with pytest.raises(CorefscopeError, match="comes with corefscope"):
            change()
    store.save_run(small_run("base", "tour", keys=["goat"]), overwrite=True)
    assert [(run.shipped, run.documents) for run in store.runs("tour")] == [(False, 1)]
    store.remove_run("base", "tour")
    assert [(run.shipped, run.documents) for run in store.runs("tour")] == [(True, 3)]
    assert contents(shipped) == before
