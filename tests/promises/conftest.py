import shutil

import pytest

from promises.recording import HERE, Answers


@pytest.fixture(scope="module")
def promised(request):
    """`promised(name, answer)` fails if the answer has lost anything of the recorded one."""
    return Answers(request.path.stem.removeprefix("test_"))


@pytest.fixture
def released(home, tmp_path, monkeypatch):
    """Work in a copy of `released/`. Its store is this test's `home`."""
    shutil.copytree(HERE / "released", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    assert (home / "corpora").is_dir()
