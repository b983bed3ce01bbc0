"""Runs with links, written by hand over texts in which no word comes twice."""

from corefscope.documents import Candidate, Detection, Link, Prediction, Run, Span
from corefscope.neural.coarse_to_fine.decoding import entities_of
from support.clusterings import document_of, evaluations_of


def span_of(document, words):
    first, *_, last = (document.words.index(word) for word in 2 * words.split())
    return Span(first, last)


def linked_run(document, answers, name="a", *, detection=True):
    """`answers` has each candidate's (antecedent, probability, score), the chosen one first."""
    links = {}
    for mention, own in answers.items():
        chosen, *others = (
            Link(words and span_of(document, words), probability, score)
            for words, probability, score in own or [(None, 0.9, 0.0)]
        )
        links[span_of(document, mention)] = chosen._replace(alternatives=tuple(others))
    spans = sorted(links)
    place = {span: index for index, span in enumerate(spans)}
    candidates = tuple(Candidate(s, 0.0, place.get(links[s].antecedent, -1), 0.0) for s in spans)
    seen = Detection(candidates, 3) if detection else None
    found = Prediction(entities_of(candidates), document.fingerprint, seen, links=links)
    return Run(name, {document.key: found})


def linked_evaluation(gold, answers, **options):
    document = document_of(gold)
    return evaluations_of(document, linked_run(document, answers, **options), singletons="drop")[0]
