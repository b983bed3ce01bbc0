from pathlib import PurePosixPath, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefscope.problems import CorefscopeError
from corefscope.store.names import check_name, suggest_name
from support.stores import contents, own, small_corpus, small_run, write

REFUSED = [
    *("", ".", "..", "../outside", "..\\outside", "a/b", "C:outside", "~", "*"),
    *("a\0b", "a\nb", "a@dev", ".hidden", "-x", "end.", "end ", "NUL", "com1.txt", "é" * 51),
]


@pytest.mark.parametrize("name", REFUSED)
def test_a_name_cannot_reach_outside_the_store(store, tmp_path, name):
    write(tmp_path / "outside.json", "kept")
    before = contents(tmp_path)
    for attempt in (
        lambda: store.save_corpus(small_corpus(name), overwrite=True),
        lambda: store.save_corpus(small_corpus("new", splits={name: ("goat",)})),
        lambda: store.save_run(small_run(name), overwrite=True),
        lambda: store.save_run(small_run(corpus=name)),
        lambda: store.save_run(small_run(split=name)),
        lambda: store.load_corpus(name),
        lambda: store.load_run(name, "mine"),
        lambda: store.remove_corpus(name),
        lambda: store.remove_run(name, "mine"),
    ):
        with pytest.raises(CorefscopeError):
            attempt()
    assert contents(tmp_path) == before


def test_a_path_to_a_stored_file_is_not_its_name(store):
    for name in ("../corpora/mine", str(store.home / "corpora" / "mine")):
        with pytest.raises(CorefscopeError, match="no stored corpus"):
            store.remove_corpus(name)


@pytest.mark.parametrize(
    "name", ["c2f (lr=2e-5, v1.2)", "Zoë", "模型", "हिन्दी", "a.json", "é" * 50]
)
def test_an_ordinary_name_in_any_script_is_kept(store, name):
    store.save(
        small_corpus(name, splits={name: ("goat",)}), [small_run(name, name, name, ["goat"])]
    )
    assert own(store.runs(f"{name}:{name}")) == [name]


def test_composed_and_decomposed_accents_are_one_name(store):
    store.save_run(small_run("Zo\u00eb"))
    with pytest.raises(CorefscopeError, match="exists already"):
        store.save_run(small_run("Zoe\u0308"))


@given(st.text(max_size=120) | st.sampled_from(REFUSED))
def test_a_suggested_name_is_one_file_name_on_every_system(text):
    name = suggest_name(text)
    check_name(name, "run")
    assert PurePosixPath(name).parts == PureWindowsPath(name).parts == (name,)
