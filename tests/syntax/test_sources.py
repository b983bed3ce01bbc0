from dataclasses import replace

import pytest

from corefscope.documents import Corpus, Document, Span
from corefscope.problems import CorefscopeError
from corefscope.syntax import CorpusSyntax, spacy_parser

PLAIN = Document("doc", tuple("The captain of the ferry said that she met Mara Lind .".split()))
PARSED = replace(
    PLAIN,
    tags=tuple("DT NN IN DT NN VBD IN PRP VBD NNP NNP .".split()),
    tree_bits=tuple(
        "(TOP(S(NP-SBJ(NP* *) (PP* (NP* *))) (VP* (SBAR* (S(NP*) (VP* (NP* *))))) *))".split()
    ),
    governors=(1, 5, 4, 4, 1, -1, 8, 8, 5, 10, 8, 5),
)


def syntax_of(document, choice="auto"):
    return CorpusSyntax(Corpus("gold", (document,)), choice)


@pytest.mark.parametrize("source", ["trees", "dependencies", "spacy", "words"])
def test_every_source_reads_a_plain_sentence(source):
    syntax = syntax_of(PARSED, source)["doc"]
    assert syntax.mention(Span(0, 4))[1:] == ("nominal", "The captain of the ferry", "captain")
    assert syntax.mention(Span(7, 7)).type == "pronoun"
    assert syntax.mention(Span(9, 10))[:2] == (10, "name")
    labels = [syntax.phrase_label(Span(*span)) for span in [(2, 4), (3, 4), (3, 3), (11, 11)]]
    assert labels == ["PP", "NP", "DT", "punctuation"]
    assert syntax.phrase_label(Span(6, 10)) == "SBAR"


def test_auto_takes_the_best_source_at_hand():
    assert syntax_of(PARSED).source == "trees"
    assert syntax_of(replace(PARSED, tree_bits=("*",) * 12)).source == "dependencies"
    assert syntax_of(PLAIN).source == "spacy"
    assert syntax_of(PLAIN).entity_types("doc") == {Span(9, 10): "PERSON"}


def test_without_spacys_model_word_lists_are_used_and_it_says_so(monkeypatch):
    monkeypatch.setattr(spacy_parser, "model_version", lambda *_: None)
    syntax = syntax_of(PLAIN)
    assert syntax.source == "words"
    assert "word lists" in syntax.note and "spacy download en_core_web_sm" in syntax.note
    assert syntax.entity_types("doc") == {}
    with pytest.raises(CorefscopeError, match="spacy download"):
        syntax_of(PLAIN, "spacy")


def test_a_source_that_the_corpus_lacks_is_refused_by_name():
    with pytest.raises(CorefscopeError, match="has no trees"):
        syntax_of(PLAIN, "trees")


def test_a_possessive_marker_is_the_head_but_not_the_head_word():
    document = Document("doc", ("Mara", "'s"), tags=("NNP", "POS"), tree_bits=("(TOP(NP*", "*))"))
    assert syntax_of(document)["doc"].mention(Span(0, 1)) == (1, "nominal", "Mara 's", "mara")


@pytest.mark.parametrize(
    "broken",
    [
        {"tree_bits": ("(NP*",) + ("*)))",) * 11},
        {"tree_bits": ("(NP(*",) * 12},
        {"tree_bits": None, "governors": (1, 0, 3, 2, 99, 6, 5, 8, 7, 10, 9, 11)},
    ],
)
def test_a_broken_parse_still_gives_a_head_inside_the_mention(broken):
    syntax = syntax_of(replace(PARSED, **broken))["doc"]
    for span in (Span(0, 4), Span(1, 2), Span(5, 6), Span(0, 11)):
        assert span.start <= syntax.head(span) <= span.end


def test_other_languages_go_by_their_universal_tags():
    document = Document(
        "doc",
        ("Jana", "opravila", "most", "a", "ona", "odešla"),
        tags=("NNFS1", "VpQW", "NNIS4", "J^", "PPFS1", "VpQW"),
        universal_tags=("PROPN", "VERB", "NOUN", "CCONJ", "PRON", "VERB"),
        governors=(1, -1, 1, 5, 5, 1),
    )
    types = [syntax_of(document)["doc"].mention(Span(i, i)).type for i in (0, 2, 4)]
    assert types == ["name", "nominal", "pronoun"]
    bare = syntax_of(Document("doc", (*document.words, "domů")))
    assert bare.source == "none" and "the text is Czech" in bare.note


def test_spacy_reads_a_long_text_in_parts_and_its_cache_changes_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("COREFSCOPE_CACHE", str(tmp_path))
    long = Document("doc", PLAIN.words * 90, tuple(range(0, 12 * 90, 12)))
    parsed = spacy_parser.parse(long)
    assert [parsed.governors[start] for start in long.sentence_starts] == list(range(1, 1080, 12))
    (cached,) = tmp_path.rglob("*.json")
    assert spacy_parser.parse(long) == parsed
    cached.write_bytes(cached.read_bytes()[:100])
    assert spacy_parser.parse(long) == parsed
