"""What is stored is its owner's alone, unless a team shares the store on purpose."""

import os
import shutil
import stat
import sys
from pathlib import Path

import pytest

import corefscope
from corefscope.store import Store
from support.stores import small_corpus, small_run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's default folders")


@pytest.fixture(autouse=True)
def _usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def modes(folder):
    return {stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.rglob("*"))}


def fill(home):
    Store(home).save(small_corpus(), [small_run()])
    errors = corefscope.evaluate(gold="sample", system="roberta-base", store=home)
    corefscope.open_notes(store=home).tag(errors, errors.errors()["id"].iloc[0], "ambiguous")


def test_the_store_and_the_cache_are_private_but_an_export_is_not(cli, home, tmp_path, monkeypatch):
    monkeypatch.setenv("COREFSCOPE_CACHE", str(tmp_path / "cache"))
    fill(home)
    assert cli("rank", "sample").status == 0
    assert modes(home) == modes(tmp_path / "cache") == {0o700, 0o600}
    assert cli("convert", "mine", "--out", tmp_path / "out" / "mine.conll").status == 0
    assert modes(tmp_path / "out") == {0o755, 0o644}


def test_an_open_default_store_and_cache_are_closed(tmp_path, monkeypatch):
    for ours, platforms in (("HOME", "DATA"), ("CACHE", "CACHE")):
        monkeypatch.delenv(f"COREFSCOPE_{ours}")
        monkeypatch.setenv(f"XDG_{platforms}_HOME", str(tmp_path / platforms))
        shutil.copytree(Path(__file__).parent / "version_1", tmp_path / platforms / "corefscope")
    elsewhere = tmp_path / "elsewhere.txt"
    elsewhere.touch()
    (tmp_path / "DATA" / "corefscope" / "link").symlink_to(elsewhere)
    assert Store().load_corpus("harbour").documents
    (tmp_path / "DATA" / "corefscope" / "link").unlink()
    for folder in ("DATA", "CACHE"):
        assert modes(tmp_path / folder / "corefscope") == {0o700, 0o600}
    assert modes(elsewhere) == {0o644}


@pytest.mark.parametrize(
    ("mode", "marked", "expected"),
    [
        (0o2770, True, {0o2770, 0o660}),
        (0o2770, False, {0o2700, 0o600}),
        (0o777, True, {0o700, 0o600}),
    ],
)
def test_a_store_is_shared_only_on_purpose(home, mode, marked, expected):
    home.mkdir()
    home.chmod(mode)
    if marked:
        (home / "shared-with-group").touch()
    fill(home)
    made = [path for path in home.iterdir() if path.name != "shared-with-group"]
    assert set().union(*map(modes, made)) == expected
