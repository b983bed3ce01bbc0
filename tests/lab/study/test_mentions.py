from corefscope.documents import Corpus, Document, clustering
from corefscope.lab.study.mentions import gold_mentions, mention_source, syntactic_mentions

WORDS = tuple("She sold New York maps to the crew .".split())
TAGS = tuple("PRP VBD NNP NNP NNS IN DT NN .".split())
BITS = tuple("(TOP(S(NP-SBJ*) (VP* (NP(NML* *) *) (PP* (NP* *))) *))".split())


def texts(document, spans):
    return {document.text(span) for span in spans}


def test_trees_give_the_phrases_and_words_of_appendix_b():
    document = Document("d", WORDS, tags=TAGS, tree_bits=BITS)
    expected = {"She", "sold", "New", "York", "New York", "New York maps", "the crew"}
    assert texts(document, syntactic_mentions(document)) == expected


def test_dependencies_give_each_noun_s_phrase_without_its_preposition():
    document = Document("d", WORDS, tags=TAGS, governors=(1, -1, 3, 4, 1, 7, 7, 4, 1))
    expected = {"She", "sold", "New", "York", "New York", "New York maps", "the crew"}
    assert texts(document, syntactic_mentions(document)) == expected | {"New York maps to the crew"}


def test_all_mentions_hold_the_anaphoric_ones_that_the_syntax_misses():
    entities = clustering([[(0, 0), (7, 7)]])
    document = Document("d", WORDS, entities=entities, tags=TAGS, tree_bits=BITS)
    corpus = Corpus("c", (document,))
    assert mention_source(corpus) == "trees"
    found = gold_mentions(corpus, "trees")["d"]
    assert texts(document, found.anaphoric) == {"She", "crew"}
    assert found.anaphoric < found.all
    assert "sold" in texts(document, found.singletons)


def test_annotated_singletons_are_taken_as_they_are():
    entities = clustering([[(0, 0), (7, 7)], [(2, 4)]])
    corpus = Corpus("c", (Document("d", WORDS, entities=entities, tags=TAGS, tree_bits=BITS),))
    assert mention_source(corpus) == "annotated"
    assert gold_mentions(corpus, "annotated")["d"].singletons == {(2, 4)}


def test_a_stray_singleton_does_not_count_as_annotating_them():
    pairs = [[(word, word), (word + 1, word + 1)] for word in range(0, 80, 2)]
    document = Document("d", ("a",) * 81, entities=clustering([*pairs, [(80, 80)]]))
    assert mention_source(Corpus("c", (document,))) != "annotated"
