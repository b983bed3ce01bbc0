import pytest

from corefscope.store import Store
from support.stores import SPLITS, small_corpus


@pytest.fixture
def store(home):
    """It holds the corpus `mine`, with a train and a dev split."""
    store = Store()
    store.save_corpus(small_corpus(splits=SPLITS))
    return store
