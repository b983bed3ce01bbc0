import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefscope.analysis.errors.diagnosis import diagnose
from corefscope.analysis.errors.impact import fixed
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import evaluate_runs
from corefscope.analysis.records import errors_record, score_record
from corefscope.documents import Corpus, Document, clustering
from corefscope.formats import Upload, read_corpus, read_run
from corefscope.metrics.matching import Matching
from corefscope.options import Scoring
from corefscope.syntax import CorpusSyntax
from support.clusterings import WORDS, clusterings, evaluations_of

DOCUMENT = Document("doc", WORDS)
SYNTAX = CorpusSyntax(Corpus("gold", (DOCUMENT,)), "words")["doc"]


def diagnosed(gold, system):
    return diagnose(DOCUMENT, SYNTAX, Matching(gold, system))


@pytest.mark.parametrize(
    ("gold", "system", "expected"),
    [
        (
            "[the ferry]1 sank , and [it]1 stayed",
            "the [ferry]1 sank , and [it]1 stayed",
            [("span_error", "“ferry” should be “the ferry”.")],
        ),
        (
            "[the pilot]1 on Monday said [he]1 left",
            "[the pilot on Monday]1 said [he]1 left",
            [("span_error", "“the pilot on Monday” should be “the pilot”.")],
        ),
        (
            "[Mara]1 met [Ivo]2 ; [she]1 liked [him]2",
            "[Mara]1 met [Ivo]2 ; [she]2 liked [him]2",
            [
                ("conflated_entities", "“she” belongs with “Mara”, but was joined to “Ivo”."),
                ("divided_entity", "“she” belongs with “Mara”, but was joined to “Ivo”."),
            ],
        ),
        (
            "[Mara]1 said [she]1 knew [Ivo]2 and [his]2 dog",
            "[Mara]1 said [she]1 knew [Ivo]1 and [his]1 dog",
            [
                (
                    "conflated_entities",
                    "“Ivo” and “his” were joined to “Mara”, which the gold keeps apart.",
                )
            ],
        ),
        (
            "[She]1 told [her]1 crew that [Mara]1 had [her]1 way",
            "[She]2 told [her]2 crew that [Mara]1 had [her]1 way",
            [("divided_entity", "“She” and “her” were cut off from “Mara”.")],
        ),
        (
            "[Mara]1 said it rained on [her]1",
            "[Mara]1 said [it]1 rained on [her]1",
            [("extra_mention", "“it” was added to “Mara”, but the gold does not mark it.")],
        ),
        (
            "[Mara]1 said [she]1 lost [her]1 hat",
            "[Mara]1 said [she]1 lost her hat",
            [("missing_mention", "“her” belongs with “Mara”, but was left out.")],
        ),
        (
            "[Mara]1 said [she]1 knew you and you",
            "Mara said she knew [you]1 and [you]1",
            [
                ("missing_entity", "“Mara” and “she” refer to one thing, which was not found."),
                (
                    "extra_entity",
                    "2 mentions of “you” were linked, but the gold does not mark them.",
                ),
            ],
        ),
        (
            "[Mara]1 , [Mara]1 , [the pilot]1 , said [she]1 knew [her]1 way",
            "Mara , Mara , the pilot , said [she]1 knew [her]1 way",
            [
                (
                    "missing_entity",
                    "“Mara”, “the pilot” and 1 more were missed, and only pronouns of their entity"
                    " were found.",
                ),
                ("divided_entity", "“she” and “her” were cut off from “Mara”."),
            ],
        ),
        (
            "[Mara]1 saw Ivo",
            "Mara saw [Ivo]1",
            [
                ("missing_entity", "“Mara” was not marked."),
                ("extra_entity", "“Ivo” was marked, but the gold does not mark it."),
            ],
        ),
    ],
)
def test_each_type_in_plain_words(gold, system, expected):
    rows = evaluations_of(gold, system)[0].document_errors("doc")
    assert [(row.type, row.explanation) for row in rows] == expected


def test_fixing_the_only_type_of_error_gains_all_that_was_lost():
    (evaluation,) = evaluations_of(
        "[Mara]1 said [she]1 lost [her]1 hat", "[Mara]1 said [she]1 lost her hat"
    )
    lost = 1 - (2 / 3 + 8 / 13 + 4 / 5) / 3
    gains = dict.fromkeys(ErrorType, 0) | {ErrorType.MISSING_MENTION: lost}
    assert evaluation.impacts == pytest.approx(gains)


@given(clusterings())
def test_a_clustering_against_itself_has_no_error(gold):
    diagnosis = diagnosed(gold, gold)
    assert diagnosis.errors == diagnosis.operations == ()


@given(clusterings(), clusterings())
def test_the_raw_operations_turn_the_system_into_the_gold(gold, system):
    entities = [set(entity) for entity in system]

    def holding(span):
        (entity,) = (entity for entity in entities if span in entity)
        return entity

    for kind, spans, target in diagnosed(gold, system).operations:
        if kind == "introduce":
            assert not any(spans[0] in entity for entity in entities)
            entities.append(set(spans))
            continue
        source = holding(spans[0])
        assert set(spans) <= source
        if kind in ("remove", "merge") and target not in spans:
            assert set(spans) == source
        home = holding(target) if kind == "merge" else None
        source -= set(spans)
        if kind == "alter_span":
            source.add(target)
        elif kind == "split":
            entities.append(set(spans))
        elif kind == "merge":
            home |= set(spans)
    assert clustering(entities) == gold


@settings(max_examples=25)
@given(clusterings().filter(bool), clusterings(), st.randoms())
def test_the_order_of_entities_and_mentions_in_a_file_changes_nothing(gold, system, random):
    def saved_shuffled(side):
        entities = [random.sample(entity, len(entity)) for entity in random.sample(side, len(side))]
        record = {"doc_key": "doc", "sentences": [WORDS], "clusters": entities}
        return Upload("file.jsonlines", json.dumps(record).encode())

    def results():
        corpus = read_corpus(saved_shuffled(gold))
        run = read_run(saved_shuffled(system), gold=corpus)
        (found,) = evaluate_runs(
            gold=corpus, systems=[run], scoring=Scoring(singletons="keep", syntax="words")
        )
        return found.document_errors("doc"), errors_record(found), score_record(found)

    assert results() == results()


@given(clusterings(), clusterings())
def test_a_fix_never_repeats_a_mention_and_errors_have_distinct_places(gold, system):
    diagnosis = diagnosed(gold, system)
    places = [(error.type, error.spans[0]) for error in diagnosis.errors]
    assert len(set(places)) == len(places)
    for kind in ErrorType:
        mentions = [span for entity in fixed(diagnosis, kind) for span in entity]
        assert len(set(mentions)) == len(mentions)
