import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from corefscope.cli.main import main
from corefscope.store import Store
from support.stores import SPLITS, small_corpus

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """`shared("cases/kitmus")` is a path in the reference material beside the checkout."""

    def find(relative):
        if not SHARED.is_dir():
            pytest.skip("the reference material (../shared) is not beside this checkout")
        path = SHARED / relative
        if not path.exists():
            pytest.fail(f"../shared is there but lacks {relative}")
        return path

    return find


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_folders(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COREFSCOPE_HOME", os.fspath(tmp_path_factory.mktemp("home")))
        patch.setenv("COREFSCOPE_CACHE", os.fspath(tmp_path_factory.mktemp("cache")))
        patch.setenv("COREFSCOPE_MIRROR", os.fspath(tmp_path_factory.mktemp("empty-mirror")))
        patch.setenv("XDG_STATE_HOME", os.fspath(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty store of this test's own."""
    monkeypatch.setenv("COREFSCOPE_HOME", os.fspath(tmp_path / "store"))
    return tmp_path / "store"


@pytest.fixture
def store(home):
    """It holds the corpus `mine`, with a train and a dev split."""
    store = Store()
    store.save_corpus(small_corpus(splits=SPLITS))
    return store


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(home, capsys):
    """`cli("score", gold, system)` runs a command in this process."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run
