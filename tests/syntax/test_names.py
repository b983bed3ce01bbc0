import pytest

from corefscope.documents import Span
from corefscope.documents.links import Link, sure_links
from corefscope.formats import text_document
from corefscope.syntax.names import join_by_name


def joined(*entities):
    """Each mention stands in a sentence of its own: "Then MENTION came."."""
    text = " ".join(f"Then {mention} came." for entity in entities for mention in entity)
    document = text_document("d", text)
    spans = (
        sentence._replace(start=sentence.start + 1, end=sentence.end - 2)
        for sentence in document.sentences
    )
    found = join_by_name(document, tuple(tuple(next(spans) for _ in e) for e in entities))
    return [list(map(document.text, entity)) for entity in found]


def test_entities_of_one_name_become_one():
    found = joined(["Mr. Darcy", "he"], ["the lamp", "it"], ["Mr. Darcy's", "his"])
    assert found == [["Mr. Darcy", "he", "Mr. Darcy 's", "his"], ["the lamp", "it"]]


@pytest.mark.parametrize(
    "entities",
    [
        (["Mr. Darcy", "the man"], ["Miss Darcy", "the girl"]),
        (["Smith", "he"], ["Smith", "she"]),
        (["the lamp", "it"], ["the lamp", "it"]),
        (["I", "me"], ["I", "my"]),
    ],
)
def test_what_stays_apart(entities):
    assert joined(*entities) == list(entities)


def test_an_entity_with_two_names_does_not_chain_two_people():
    found = joined(["Darcy"] * 3, ["Bingley"] * 3, ["Darcy", "Bingley"])
    assert sorted(map(len, found)) == [3, 5]


def test_a_threshold_cuts_a_weak_link_and_not_a_join():
    darcy, he, darcy_again, him, his = entity = tuple(Span(word, word) for word in range(5))
    links = {he: Link(darcy, 0.9), him: Link(darcy_again, 0.9), his: Link(him, 0.1)}
    assert sure_links((entity,), links, 0.5)[0] == ((darcy, he, darcy_again, him),)
