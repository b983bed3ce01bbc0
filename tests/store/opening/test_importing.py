import pytest

from corefscope.formats import ReadOptions
from corefscope.problems import CorefscopeError
from corefscope.store.opening.importing import gather_corpus
from support.format_samples import CONLL
from support.stores import SPLITS, lines_of, write


def gather(folder, files, language=None):
    for name, text in files.items():
        write(folder / name, text)
    return gather_corpus(folder, {}, ReadOptions(language=language))


def conll_2012(*places):
    return {
        f"v4/data/{split}/data/{language}/annotations/nw/{name}.v4_{kind}": CONLL.replace(
            "nw/ferry", f"nw/{name}"
        )
        for split, language, name in places
        for kind in ("gold_conll", "auto_conll", "gold_skel")
    }


ONTONOTES = conll_2012(
    ("train", "english", "a"),
    ("development", "english", "b"),
    ("test", "english", "c"),
    ("train", "chinese", "d"),
)


def test_the_conll_2012_layout_gives_its_splits_from_the_gold_files(tmp_path):
    corpus = gather(tmp_path, ONTONOTES)
    assert corpus.splits == {"train": ("nw/a_0",), "dev": ("nw/b_0",), "test": ("nw/c_0",)}
    assert (len(corpus.documents), corpus.conventions) == (3, "ontonotes")
    assert "took english of english, chinese" in " ".join(corpus.warnings)


def test_another_language_can_be_chosen(tmp_path):
    assert list(gather(tmp_path, ONTONOTES, "chinese").by_key) == ["nw/d_0"]
    with pytest.raises(CorefscopeError, match="no files in arabic, only in english, chinese"):
        gather(tmp_path, {}, "arabic")


def test_skeleton_files_are_explained(tmp_path):
    with pytest.raises(CorefscopeError, match="skeleton2conll"):
        gather(tmp_path, {name: text for name, text in ONTONOTES.items() if name.endswith("skel")})


@pytest.mark.parametrize(
    "names",
    [
        ("train.english.jsonlines", "dev.english.jsonlines"),
        ("en_x-train.jsonl", "en_x-validation.jsonl"),
        ("Training/all.jsonl", "Development/all.jsonl"),
    ],
)
def test_splits_are_told_by_file_or_folder_names(tmp_path, names):
    files = {name: lines_of(*keys) for name, keys in zip(names, SPLITS.values(), strict=True)}
    corpus = gather(tmp_path, {**files, "README.md": "About this corpus."})
    assert corpus.splits == SPLITS


def test_a_document_about_a_train_makes_no_split(tmp_path):
    corpus = gather(tmp_path, {"night_train.jsonl": lines_of("ferry"), "b.jsonl": lines_of("goat")})
    assert (len(corpus.documents), corpus.splits) == (2, {})


def test_a_training_document_in_dev_gets_a_warning(tmp_path):
    corpus = gather(tmp_path, {"train.jsonl": lines_of(), "dev.jsonl": lines_of("goat")})
    assert len(corpus.documents) == 3
    assert corpus.warnings == ("dev and train share 1 document.",)


def test_two_texts_with_one_key_are_both_kept(tmp_path):
    other = lines_of("ferry").replace('"ferry", "s', '"goat", "s', 1)
    corpus = gather(tmp_path, {"dev.jsonl": lines_of("goat"), "train.jsonl": other})
    assert corpus.splits == {"dev": ("goat",), "train": ("train/goat",)}
    assert corpus.by_key["train/goat"].words[0] == "Zoë"
