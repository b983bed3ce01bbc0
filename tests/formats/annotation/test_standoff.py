"""brat and Label Studio: mentions by character offsets."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefscope.formats import Upload, read_corpus, read_run
from corefscope.problems import InputError
from support.format_samples import LABEL_STUDIO, TEXTS, texts


def brat(saved, annotations, text):
    saved(text, name="a.txt")
    return read_corpus(saved(annotations, name="a.ann"))


def units(text):
    return len(text.encode("utf-16-le")) // 2


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    gaps=st.lists(st.sampled_from([" ", "\n", "\r\n", " 🙂 ", "\n\n", " 𝒜🙂\r\n"]), min_size=4),
    mark=st.sampled_from(["", "\ufeff"]),
    length=st.sampled_from([len, units]),
)
def test_brat_offsets_however_they_were_counted(tmp_path_factory, gaps, mark, length):
    text, lines = mark, []
    for number, gap in enumerate(gaps):
        start = length(text := text + gap)
        lines.append(f"T{number}\tM {start} {length(text := text + f'w{number}')}\tw{number}")
    lines.append("*\tCoref " + " ".join(f"T{number}" for number in range(len(gaps))))
    folder = tmp_path_factory.mktemp("brat")
    (folder / "a.txt").write_bytes(text.encode())
    (folder / "a.ann").write_text("\n".join(lines), encoding="utf-8")
    assert texts(read_corpus(folder).documents[0]) == [[f"w{n}" for n in range(len(gaps))]]


@pytest.mark.parametrize("rest", ["ferry", "Rolf and his crew", "* one two", "\nT4 x\nE1"])
def test_a_brat_quote_may_go_on_in_lines_that_look_like_annotations(rest, saved):
    end = 8 + len(rest)
    annotations = f"T1\tM 3 {end}\ther\n {rest}\nT2\tM 0 2\tIt\nR1\tCoref Arg1:T1 Arg2:T2\n"
    corpus = brat(saved, annotations, f"It her\n {rest}")
    assert texts(corpus.documents[0]) == [["It", " ".join(["her", *rest.split()])]]


def test_brat_events_corefer_through_their_triggers(saved):
    annotations = (
        "T1\tSink 3 7\tsank\nT2\tSink 13 20\tsinking\nE1\tSink:T1 Theme:T2\nE2\tSink:T2\n"
        "A1\tNegated E1\n#1\tAnnotatorNotes T1\tsure\n*\tCoreference E1 E2\n"
    )
    corpus = brat(saved, annotations, "It sank. The sinking hurt.")
    assert (texts(corpus.documents[0]), corpus.notices) == ([["sank", "sinking"]], ())


def test_a_type_with_a_number_names_no_entity_where_relations_do(saved):
    annotations = "T1\tCOVID-19 0 1\ta\nT2\tCOVID-19 2 3\tb\nT3\tM 4 5\tc\n*\tCoref T1 T3\n"
    assert texts(brat(saved, annotations, "a b c").documents[0]) == [["a", "c"], ["b"]]


def task(**changes):
    return json.loads(LABEL_STUDIO)[0] | changes


def upload(*tasks):
    return Upload("export.json", json.dumps(tasks).encode())


def test_label_studio_takes_the_ground_truth_and_passes_over_skipped_tasks():
    right = task()["annotations"][0]
    wrong = {"result": right["result"][:1]}
    data = {"note": "A longer field than the text. " * 3, "body": task()["data"]["text"]}
    corpus = read_corpus(
        upload(
            task(annotations=[wrong, right | {"ground_truth": True}], data=data),
            task(annotations=[wrong | {"was_cancelled": True}]),
            task(annotations=[right, wrong], predictions=[7]),
        )
    )
    assert [texts(document) for document in corpus.documents] == [TEXTS, TEXTS]
    assert [notice.code for notice in corpus.notices] == ["unannotated_task", "several_annotations"]


def test_label_studios_predictions_are_the_system_and_the_gold_never_stands_in():
    first = task(predictions=[{"result": task()["annotations"][0]["result"][:1]}])
    second = task(data={"text": task()["data"]["text"], "doc_key": "other"})
    gold = read_corpus(upload(first, second))
    run = read_run(upload(first, second), gold=gold)
    assert gold.holds_predictions and texts(gold.documents[0]) == TEXTS
    assert [own.entities for own in run.predictions.values()] == [(((0, 1),),)]


def test_label_studios_spans_of_html_are_refused():
    value = {"start": "/p[1]", "end": "/p[1]", "startOffset": 0, "endOffset": 3}
    with pytest.raises(InputError, match="HTML and paragraphs are not read"):
        read_corpus(upload(task(annotations=[{"result": [{"value": value}]}])))


def test_a_brat_relation_may_end_in_a_list_as_in_bionlp(saved):
    annotations = "T1\tExp 0 1\ta\nT2\tExp 2 3\tb\nR1\tCoref Anaphora:T2 Antecedent:T1\t[T5, T4]\n"
    assert texts(brat(saved, annotations, "a b").documents[0]) == [["a", "b"]]


def test_any_of_label_studios_labels_may_name_the_entity():
    result = [
        {"id": "a", "value": {"start": 0, "end": 1, "labels": ["Person", "Entity 1"]}},
        {"id": "b", "value": {"start": 2, "end": 3, "labels": ["Entity 1"]}},
        {"id": "b", "value": {"start": 2, "end": 3, "labels": ["Pronoun"]}},
    ]
    corpus = read_corpus(upload(task(data={"text": "a b"}, annotations=[{"result": result}])))
    assert texts(corpus.documents[0]) == [["a", "b"]]


def test_label_studios_exports_without_the_text_or_the_relations_say_so():
    with pytest.raises(InputError, match="only the address of its text"):
        read_corpus(upload(task(data={"text": "/data/upload/1/a.txt"})))
    spans = [{"start": 0, "end": 1, "text": "a", "labels": ["Mention"]}]
    with pytest.raises(InputError, match="JSON-MIN export leaves out the relations"):
        read_corpus(upload({"text": "a b", "label": spans, "annotator": 1, "annotation_id": 1}))
