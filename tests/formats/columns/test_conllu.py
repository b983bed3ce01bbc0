import pytest

from corefscope.documents import EmptyNode, Mention, Span
from corefscope.formats import ReadOptions, read_corpus
from corefscope.problems import InputError
from support.format_samples import COREFUD, STANZA, TEXTS, texts


def sentence(*rows, fields="eid-etype-head-other"):
    """From "index word brackets" rows."""
    lines = ["# newdoc id = d", f"# global.Entity = {fields}"]
    for index, word, *brackets in map(str.split, rows):
        lines.append("\t".join([index, word, *"_______", *(f"Entity={b}" for b in brackets)]))
    return "\n".join(line if line.count("\t") != 8 else line + "\t_" for line in lines) + "\n"


def test_the_layers(saved):
    (document,) = read_corpus(saved(COREFUD)).documents
    assert (document.key, document.genre) == ("nw/ferry", "memoir")
    assert document.governors == (2, 0, -1, 4, 2, 2, 7, -1, 7, 7)
    assert (document.universal_tags[3], document.tags[3]) == ("PRON", "PRP$")
    assert document.relations[3] == "nmod:poss"
    assert document.speakers == ("Ann",) * 6 + ("-",) * 4
    assert document.named_entities[Span(3, 4)] == "object"


def test_the_header_names_the_fields(saved):
    path = saved(sentence("1 a (place-7", "2 b 7)", "3 c (place-7)", fields="etype-GRP"))
    (document,) = read_corpus(path).documents
    assert texts(document) == [["a b", "c"]]
    assert set(document.named_entities.values()) == {"place"}


def test_multiword_tokens_and_empty_nodes_are_not_words(saved):
    path = saved(sentence("1-2 du", "1 de", "2 le (e1", "2.1 ø", "3 port e1)"))
    (document,) = read_corpus(path).documents
    assert (document.words, texts(document)) == (("de", "le", "port"), [["le port"]])


def test_zeros_gaps_and_heads(saved):
    rows = ["0.1 ø (e1)", "1 a (e2[1/2]--2)", "1.1 ø (e3--2", "2 b", "2.1 ø e3)"]
    text = sentence(*rows, "3 c (e2[2/2]--2)(e1--1)")
    corpus = read_corpus(saved(text.replace("_\tEntity=(e1)", "2:nsubj|1.1:obj\tEntity=(e1)")))
    (document,) = corpus.documents
    first, second, third = EmptyNode(0, False), EmptyNode(0), EmptyNode(1)
    zero = Mention(0, 0, (), (first,))
    gapped = Mention(0, 2, (Span(0, 0), Span(2, 2)))
    covering = Mention(1, 1, (Span(1, 1),), (second, third))
    assert document.entities == ((zero, Span(2, 2)), (gapped,), (covering,))
    assert document.heads == {gapped: 2, covering: 1, Span(2, 2): 2}
    head = document.entities[0][0].zero
    assert (head, head.form, head.dependencies) == (first, "ø", ((1, "nsubj"), (second, "obj")))
    assert not corpus.notices


@pytest.mark.parametrize("piece", ["1/2", "2/2"])
def test_a_piece_alone_is_broken(piece, saved):
    with pytest.raises(InputError, match=r"line 4: .*entity e2 has .*piece"):
        read_corpus(saved(sentence("1 a (e1)", f"2 b (e2[{piece}])")))


def test_corefud_0_lists_mentions_on_their_heads(saved):
    old = sentence("1 a", "2 b X", "2.1 ø Y", "3 c", "4 d").replace("# global", "# no")
    old = old.replace(
        "Entity=X", "ClusterId[1]=c1|ClusterId[2]=c2|MentionSpan[1]=1-2,4|MentionSpan[2]=2"
    ).replace("Entity=Y", "ClusterId=c2|MentionSpan=2.1")
    new = sentence(
        "1 a (c1[1/2]--2", "2 b (c2--1)c1[1/2])", "2.1 ø (c2)", "3 c", "4 d (c1[2/2]--2)"
    )
    assert read_corpus(saved(old)).documents == read_corpus(saved(new)).documents


@pytest.mark.parametrize("header", ["# global.Entity = entity-GRP-identity", "# none"])
def test_gums_older_labels_have_the_type_first(header, saved):
    text = sentence("1 a (person-1-Al", "2 b person-1-Al)", "3 c (person-2)", "4 d (person-1-Al)")
    path = saved(text.replace("# global.Entity = eid-etype-head-other", header))
    assert texts(read_corpus(path).documents[0]) == [["a b", "d"], ["c"]]


def test_gum_once_put_a_bar_between_brackets(saved):
    text = sentence("1 a (event-8", "2 b (place-3|event-8)|SpaceAfter=No", "3 c place-3)")
    path = saved(text.replace("# global", "# no"))
    assert texts(read_corpus(path).documents[0]) == [["a b"], ["b c"]]


def test_stanzas_chains_under_the_name_ner(saved):
    corpus = read_corpus(saved(STANZA.replace("coref_chains=", "NamedEntity=No|ner=O|ner=")))
    assert (corpus.format, texts(corpus.documents[0])) == ("stanza", TEXTS)


@pytest.mark.parametrize(
    ("name", "comment", "asked", "language"),
    [
        ("x.conllu", "", None, ""),
        ("cs_pdt-corefud-dev.conllu", "", None, "cs"),
        ("dev.chinese.conllu", "", None, "zh"),
        ("cs_pdt-corefud-dev.conllu", "# language = French\n", None, "fr"),
        ("x.conllu", "# lang = fr\n", "Hebrew", "he"),
        ("x.conllu", "", "pt-BR", "pt"),
    ],
)
def test_the_language(name, comment, asked, language, saved):
    path = saved(COREFUD.replace("# sent_id = 1", f"{comment}# sent_id = 1"), name=name)
    assert read_corpus(path, ReadOptions(language=asked)).documents[0].language == language


def test_an_entity_may_close_and_open_on_one_word(saved):
    path = saved(sentence("1 a (e1", "2 b e1)(e1", "3 c e1)"))
    assert texts(read_corpus(path).documents[0]) == [["a b", "b c"]]


def test_spaces_for_tabs(saved):
    assert texts(read_corpus(saved(COREFUD.replace("\t", "    "))).documents[0]) == TEXTS


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Entity=e1)", "_", "line 6: in document nw/ferry, entity e1 has an opening bracket"),
        ("Entity=e1)", "Entity=e1", "line 7: .*not a series of brackets"),
        ("3\tsold\t_\tVERB\tVBD\t_\t0\troot\t_\t_\n", "", "line 8: .*word 4 is out of order"),
        ("sold\t_\tVERB", "sold", "line 8: .*the row has 8 columns"),
    ],
)
def test_damage_is_located(old, new, message, saved):
    with pytest.raises(InputError, match=message):
        read_corpus(saved(COREFUD.replace(old, new)))


def test_stanzas_stand_in_heads_are_no_parse(saved):
    rows = [f"{n}\tw\t_\t_\t_\t_\t{n - 1}\t_\t_\tcoref_chains=unit-id0\n" for n in (1, 2, 3)]
    assert read_corpus(saved("".join(rows))).documents[0].governors is None


@pytest.mark.parametrize("named", [False, True])
def test_stanzas_documents_are_apart_without_newdoc(named, saved):
    def document(name, first):
        label = f"# doc_id = {name}\n" * named
        numbered = STANZA.replace("sent_id = 1\n", f"sent_id = {first}\n{label}")
        return numbered.replace("sent_id = 2\n", f"sent_id = {first + 1}\n{label}")

    corpus = read_corpus(saved(document("a", 0) + document("b", 2 * named), name="x"))
    assert list(corpus.by_key) == (["a", "b"] if named else ["x#1", "x#2"])
    assert [texts(document) for document in corpus.documents] == [TEXTS, TEXTS]


@pytest.mark.parametrize("head", ["7", "x", "_"])
def test_a_head_outside_its_sentence_is_told(head, saved):
    lines = COREFUD.split("\n")
    at = next(number for number, line in enumerate(lines) if line.startswith("2\t"))
    cells = lines[at].split("\t")
    lines[at] = "\t".join([*cells[:6], head, *cells[7:]])
    corpus = read_corpus(saved("\n".join(lines)))
    assert [(n.code, n.example) for n in corpus.notices] == [("bad_head", f"line {at + 1}")]
    assert corpus.documents[0].governors is None


@pytest.mark.parametrize("rest", ["# sent_id = 3\n", "# text = She le", "# text = She left.\n#"])
def test_a_file_that_stops_in_a_sentences_comments_is_cut_off(rest, saved):
    whole = COREFUD.rstrip("\n") + "\n\n"
    assert read_corpus(saved(whole + "# the end\n")).documents
    with pytest.raises(InputError, match="cut off") as raised:
        read_corpus(saved(whole + rest))
    assert raised.value.line == whole.count("\n") + 1


@pytest.mark.parametrize("rows", [("1 a (e1)", "2 b (e1)"), ("1 a (e1)", "1 b (e1)")])
def test_a_stray_line_inside_a_sentence_or_at_its_end(rows, saved):
    text = sentence(*rows).replace(")\n", ")\nLoading the second batch ...\n", 1)
    with pytest.raises(InputError, match=r"line 4: .*not “Loading the second batch"):
        read_corpus(saved(text))


def test_a_title_between_sentences_is_passed_over(saved):
    text = sentence("1 a (e1)", "1 b (e1)").replace(")\n", ")\n\nChapter two\n", 1)
    assert read_corpus(saved(text)).documents[0].words == ("a", "b")
