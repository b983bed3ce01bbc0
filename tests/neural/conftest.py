import pytest

from corefscope.formats import write_corpus
from corefscope.neural.training.loop import train
from support.tiny_models import tiny_encoder, tiny_recipe, tiny_settings, toy_corpus


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return tiny_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def compact(encoder, tmp_path_factory):
    """The folder of a compact head that has learned the toy language."""
    folder = tmp_path_factory.mktemp("models") / "compact"
    recipe = tiny_recipe(encoder, "training.epochs=12")
    train(recipe, training=toy_corpus(8), dev=None, folder=folder)
    return folder


@pytest.fixture(scope="session")
def committee(encoder, tmp_path_factory):
    """The same with two members, which also read three of the encoder's attention heads."""
    folder = tmp_path_factory.mktemp("models") / "committee"
    changes = ("training.epochs=12", "head.members=2", 'encoder.attention=["1:2", "2:1", "2:2"]')
    train(tiny_recipe(encoder, *changes), training=toy_corpus(8), dev=None, folder=folder)
    return folder


@pytest.fixture
def toy_file(tmp_path):
    write_corpus(toy_corpus(6), tmp_path / "toy.jsonlines")
    return tmp_path / "toy.jsonlines"


@pytest.fixture
def tiny_options(encoder):
    """What makes `corefscope train` tiny."""

    def options(*, frozen=True):
        changes = [word for change in tiny_settings(frozen=frozen) for word in ("--set", change)]
        return ["--preset", "cpu" if frozen else "bert-base", "--encoder", str(encoder), *changes]

    return options
