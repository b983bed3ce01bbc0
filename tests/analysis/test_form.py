import pytest

from corefscope.analysis.alignment import alignment_record, form_rows, form_summary
from corefscope.analysis.evaluation import evaluate_runs
from corefscope.documents import Alignment, Corpus, Document, Prediction, Run, clustering

PAIR = clustering([[(0, 0), (2, 2)]])


def evaluated(**states):
    documents = tuple(Document(key, (key, "and", "it"), entities=PAIR) for key in states)
    predictions = {
        doc.key: Prediction(entities, doc.fingerprint, alignment=alignment)
        for doc, (entities, alignment) in zip(documents, states.values(), strict=True)
    }
    return evaluate_runs(gold=Corpus("g", documents), systems=[Run("model", predictions)])[0]


def test_form_is_told_apart_from_coreference():
    evaluation = evaluated(
        a=(PAIR, None),
        b=(PAIR, Alignment((1,))),
        c=((), Alignment((0,), unplaced=1, stops_at=1)),
        d=((), Alignment(refused=True)),
    )
    assert alignment_record(evaluation) == {
        "documents_changed": 3,
        "words_changed": 2,
        "mentions_unplaced": 1,
        "cut_off": ["c"],
        "refused": ["d"],
        "documents_whole": 2,
        "conll_f1_whole": pytest.approx(1),
    }
    assert form_rows(evaluation)[-2:] == [
        ["Refused", "1", "0", "0", "0.00"],
        ["All", "4", "2", "1", "66.67"],
    ]
    assert "came back whole, CoNLL F1 is 100.00, against 66.67 on all" in form_summary(evaluation)


def test_nothing_is_said_of_the_golds_own_text():
    evaluation = evaluated(a=(PAIR, None))
    assert (form_summary(evaluation), form_rows(evaluation)) == ("", [])
    assert alignment_record(evaluation)["documents_changed"] == 0
