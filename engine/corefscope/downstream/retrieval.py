"""Ranking all sentences for each question, by BM25 or by an embedding."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefscope.downstream.questions import Question

Scores = NDArray[np.float32]
Retriever = Callable[[Sequence[str], Sequence[str]], Iterable[Scores]]
"""Is given the sentences and the questions, and gives each question's score for every sentence."""


class Retrieved(NamedTuple):
    """The result of one search: the answer's rank, its sentence and the best wrong one."""

    rank: int
    """Of the best sentence that has an answer, from 1. It ranks below any that it ties with."""
    answer: int
    """That sentence."""
    distractor: int
    """The best sentence that has no answer."""


def bm25(sentences: Sequence[str], questions: Sequence[str]) -> Iterator[Scores]:
    """Score the sentences for each question by BM25.

    It uses the library's defaults: Lucene's formula, and no English stop words.
    """
    import bm25s

    def words(texts: Sequence[str]) -> list[list[str]]:
        return list(bm25s.tokenize(list(texts), return_ids=False, show_progress=False))

    index, indexed = bm25s.BM25(), words(sentences)
    if searchable := any(indexed):
        index.index(indexed, show_progress=False)
    nothing = np.zeros(len(sentences), np.float32)
    for query in words(questions):
        yield index.get_scores(query) if query and searchable else nothing


def by_embedding(embed: Callable[[Sequence[str]], Scores]) -> Retriever:
    def scores(sentences: Sequence[str], questions: Sequence[str]) -> Iterator[Scores]:
        index = embed(sentences)
        return (index @ question for question in embed(questions))

    return scores


def retrieve(
    retriever: Retriever, sentences: Sequence[str], questions: Sequence[Question]
) -> list[Retrieved]:
    found = []
    all_scores = retriever(sentences, [question.text for question in questions])
    for question, scores in zip(questions, all_scores, strict=True):
        right = list(question.sentences)
        answer, others = right[scores[right].argmax()], scores.copy()
        others[right] = -np.inf
        found.append(
            Retrieved(1 + int((others >= scores[answer]).sum()), answer, int(others.argmax()))
        )
    return found
