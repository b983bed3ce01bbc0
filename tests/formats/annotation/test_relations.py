"""A relation's name means the same in brat, WebAnno, Label Studio and MUC's SGML."""

import json

import pytest

from corefscope.formats import ReadOptions, read_corpus
from corefscope.problems import InputError
from support.format_samples import texts

TEXT = "Ida met Omar . She left"
HEADER = "#FORMAT=WebAnno TSV 3.3\n"


def brat(saved, first, second, name="a"):
    saved(TEXT, name=f"dev/{name}.txt")
    mentions = "T1\tM 0 3\tIda\nT2\tM 8 12\tOmar\nT3\tM 15 18\tShe\n"
    relations = f"R1\t{first} Arg1:T3 Arg2:T1\nR2\t{second} Arg1:T2 Arg2:T1\n"
    return saved(mentions + relations, name=f"dev/{name}.ann")


def webanno(saved, first, second, layer="Relation"):
    labels = "|".join(name.replace("_", "\\_") for name in (first, second))
    rows = [f"Ida\tM\t{labels}\t1-3|1-2", "Omar\tM\t_\t_", "She\tM\t_\t_"]
    layers = f"#T_SP=custom.Span|label\n#T_RL=custom.{layer}|label|BT_custom.Span\n\n"
    return saved(HEADER + layers + "".join(f"1-{i}\t0-1\t{r}\n" for i, r in enumerate(rows, 1)))


def label_studio(saved, first, second):
    spans = {"a": (0, 3), "b": (8, 12), "c": (15, 18)}
    result = [{"id": id, "value": {"start": a, "end": b}} for id, (a, b) in spans.items()]
    for id, label in (("c", first), ("b", second)):
        result.append({"type": "relation", "from_id": id, "to_id": "a", "labels": [label]})
    return saved(json.dumps([{"data": {"text": TEXT}, "annotations": [{"result": result}]}]))


def muc(saved, first, second):
    return saved(
        f'<COREF ID="1">Ida</COREF> met <COREF ID="2" TYPE="{second}" REF="1">Omar</COREF> . '
        f'<COREF REF="1" MIN="She" TYPE="{first}" ID="3">She</COREF> left'
    )


each_tool = pytest.mark.parametrize("write", [brat, webanno, label_studio, muc])


@each_tool
@pytest.mark.parametrize(
    ("same", "other"),
    [
        ("Coref", "Split_antecedent"),
        ("IDENT", "Near-Identity"),
        ("same_as", "Resident_of"),
        ("identity", "not_coreferent"),
        ("Anaphoric", "appos"),
        ("Event_Coreference", "Subevent_link"),
    ],
)
def test_only_whole_names_are_coreference(write, same, other, saved):
    corpus = read_corpus(write(saved, same, other))
    assert texts(corpus.documents[0]) == [["Ida", "She"], ["Omar"]]
    assert [(n.code, n.count) for n in corpus.notices] == [("other_relation", 1)]
    assert f"“{other}”" in corpus.warnings[0]


@each_tool
def test_without_any_link_the_names_are_listed_and_an_option_chooses(write, saved):
    path = write(saved, "Koreferenz", "Teil_von")
    with pytest.raises(InputError, match=r"“Koreferenz” \(1\)") as refusal:
        read_corpus(path)
    assert "“Teil_von” (1)" in str(refusal.value) and "--relations" in refusal.value.flags
    corpus = read_corpus(path, ReadOptions(relations="x, koreferenz"))
    assert texts(corpus.documents[0]) == [["Ida", "She"], ["Omar"]]


def test_one_document_of_a_folder_may_have_no_link(saved):
    brat(saved, "Bridging", "Bridging", "a")
    corpus = read_corpus(brat(saved, "Coref", "Bridging", "b").parent)
    assert [len(document.entities) for document in corpus.documents] == [3, 2]


def test_apposition_is_a_kind_of_link_in_a_coreference_layer(saved):
    corpus = read_corpus(webanno(saved, "ana", "appos", layer="Coref"))
    assert texts(corpus.documents[0]) == [["Ida", "Omar", "She"]]


def test_a_chain_is_cut_at_a_link_that_is_not_coreference(saved):
    rows = ["Ida\tcoref->1-1", "She\tbridging->1-2", "home\t*->1-3"]
    layer = "#T_CH=custom.Link|referenceRelation\n\n"
    path = saved(HEADER + layer + "".join(f"1-{i}\t0-1\t{r}\n" for i, r in enumerate(rows, 1)))
    assert texts(read_corpus(path).documents[0]) == [["Ida", "She"], ["home"]]


def two_layers(saved, kind, first, second):
    """Without labels, the first layer links She to Ida, and the second Omar to Ida."""
    if kind == "CH":
        layers = [f"#T_CH=custom.{name}|referenceRelation" for name in (first, second)]
        rows = ["Ida\t*->1-1\t_", "Omar\t_\t*->2-1", "She\t*->1-2\t_", "left\t_\t*->2-2"]
    else:
        layers = ["#T_SP=custom.Span|"]
        layers += [f"#T_RL=custom.{name}|type|BT_custom.Span" for name in (first, second)]
        rows = ["Ida\t*\t*\t1-3\t*\t1-2", "Omar\t*\t_\t_\t_\t_", "She\t*\t_\t_\t_\t_"]
    rows = [f"1-{i}\t0-1\t{row}" for i, row in enumerate(rows, 1)]
    return saved(HEADER + "\n".join([*layers, "", *rows]))


@pytest.mark.parametrize("kind", ["RL", "CH"])
@pytest.mark.parametrize(
    ("same", "other"),
    [("Identity", "SplitAntecedent"), ("CoreferenceLink", "BridgingAnaphora"), ("Coref", "Link")],
)
def test_webannos_links_without_labels_go_by_their_layers_whole_name(kind, same, other, saved):
    corpus = read_corpus(two_layers(saved, kind, same, other))
    assert [own for own in texts(corpus.documents[0]) if own[1:]] == [["Ida", "She"]]
    assert [(n.code, n.count) for n in corpus.notices] == [("other_relation", 1)]
    assert f"“{other}”" in corpus.warnings[0]


def test_a_layer_of_unknown_name_is_no_coreference_until_the_option_names_it(saved):
    path = two_layers(saved, "RL", "Verweis", "Bridging")
    with pytest.raises(InputError, match=r"“Verweis” \(1\), “Bridging” \(1\)"):
        read_corpus(path)
    corpus = read_corpus(path, ReadOptions(relations="Verweis"))
    assert texts(corpus.documents[0]) == [["Ida", "She"], ["Omar"]]
