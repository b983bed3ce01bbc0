"""Several files, a folder or a ZIP, as one gold or as any number of runs."""

import json
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from corefscope.formats import ReadOptions, limits
from corefscope.store.opening.proposals import outputs_in, propose
from support.stores import TEXTS, lines_of, small_corpus, write

FIRST, *OTHERS = TEXTS


def zipped(path, files):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def test_a_zip_scores_as_the_files_that_it_holds(cli, tmp_path):
    gold = {"x/a.jsonl": lines_of(FIRST), "x/b.jsonl": lines_of(*OTHERS), "__MACOSX/._a": "\0"}
    output = lines_of(entities=slice(1))
    zips = zipped(tmp_path / "gold.zip", gold), zipped(tmp_path / "big.ZIP", {"out.jsonl": output})
    plain = write(tmp_path / "gold.jsonl", lines_of()), write(tmp_path / "big.jsonl", output)
    first, second = (json.loads(cli("score", *pair, "--json").out) for pair in (zips, plain))
    assert first == second and 0 < first["conll_f1"] < 1


def test_a_zip_has_the_splits_of_its_folders(cli, tmp_path):
    files = {"train/a.jsonl": lines_of(*OTHERS), "dev/a.jsonl": lines_of(FIRST)}
    assert (
        "tales:dev  1 document"
        in cli("import", "corpus", zipped(tmp_path / "tales.zip", files)).out
    )


def test_a_bad_zip_is_named_and_nothing_leaves_its_folder(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    path = zipped(tmp_path / "gold.zip", {"../../out.jsonl": lines_of() + "{]\n"})
    assert f"{path / 'out.jsonl'}, line {len(TEXTS) + 1}" in cli("score", path, path).err
    assert list(tmp_path.iterdir()) == [path]
    monkeypatch.setattr(limits, "FILE_BYTES", 100)
    assert "gold.zip: is over the limit" in cli("score", path, path).err
    path.write_bytes(path.read_bytes()[:-30])
    assert "gold.zip: the ZIP is damaged or cut off" in cli("score", path, path).err


@pytest.mark.parametrize(
    ("files", "runs"),
    [
        ({"a.jsonl": [FIRST], "b.jsonl": OTHERS}, ["."]),
        ({"a.jsonl": TEXTS, "b.jsonl": TEXTS, "README.md": None}, ["a.jsonl", "b.jsonl"]),
        ({f"o/{s}/{key}.jsonl": [key] for s in "xy" for key in TEXTS}, ["o/x", "o/y"]),
    ],
    ids=["parts of one run", "two runs", "two folders of answers"],
)
def test_a_folder_is_one_run_unless_it_answers_a_document_twice(tmp_path, files, runs):
    for name, keys in files.items():
        write(tmp_path / name, lines_of(*keys) if keys else "Our outputs.")
    found = outputs_in(tmp_path, small_corpus(), ReadOptions())
    assert [output.path.relative_to(tmp_path).as_posix() for output in found] == runs
    assert all(output.documents == set(TEXTS) for output in found)


@pytest.mark.parametrize(
    ("paths", "proposed"),
    [
        (
            "out/big/run_1/dev out/small/run_2/dev",
            [("big-seed1", "big", 1), ("small-seed2", "small", 2)],
        ),
        (
            "out/big/seed=7/dev out/big/seed=8/dev",
            [("big-seed7", "big", 7), ("big-seed8", "big", 8)],
        ),
        (
            "big_s1_dev big_s2_dev",
            [("big-dev-seed1", "big-dev", 1), ("big-dev-seed2", "big-dev", 2)],
        ),
        ("big/1 big/2", [("big-seed1", "big", 1), ("big-seed2", "big", 2)]),
        ("gpt-3 gpt-4 s2e", [("gpt-3", "", None), ("gpt-4", "", None), ("s2e", "", None)]),
        ("a/out b/out", [("a", "", None), ("b", "", None)]),
        ("folder/mine", [("mine", "", None)]),
    ],
)
def test_names_systems_and_seeds_come_from_paths(paths, proposed):
    assert propose(list(map(PurePosixPath, paths.split()))) == proposed
