"""Rebuild the shipped results of the downstream task, and print them for each half of XQuAD.

    corefscope fetch xquad
    python scripts/rebuild_downstream.py [MODEL ...]

The defaults were chosen on the first, third and so on of its 48 articles. The others were held out.
"""

import sys
from dataclasses import replace

import numpy as np

from corefscope.downstream.defaults import EMBEDDING, FOR_RETRIEVAL
from corefscope.downstream.questions import QuestionSet, open_questions
from corefscope.downstream.results import Result, save_result
from corefscope.downstream.study import Study
from corefscope.downstream.task import Task
from corefscope.options import DEFAULT_READING
from corefscope.store import Store
from corefscope.systems import open_system


def parts(asked: QuestionSet) -> dict[str, list[int]]:
    """The numbers of the questions in each part."""
    documents = asked.corpus.documents
    titles = [documents[question.paragraph].key.rpartition(" ")[0] for question in asked.questions]
    tuning = set(list(dict.fromkeys(titles))[::2])
    return {
        "all": list(range(len(titles))),
        "tuning half": [number for number, title in enumerate(titles) if title in tuning],
        "held-out half": [number for number, title in enumerate(titles) if title not in tuning],
    }


def narrowed(result: Result, numbers: list[int]) -> Result:
    """Keep only some questions of a result. They were still asked of all sentences."""
    plain, resolved = (
        {name: np.take(ranks, numbers).tolist() for name, ranks in side.items()}
        for side in (result.plain, result.resolved)
    )
    paragraphs = np.take(result.paragraphs, numbers).tolist()
    return replace(result, paragraphs=paragraphs, plain=plain, resolved=resolved)


def main() -> None:
    store = Store()
    task = Task(open_questions("xquad", store, DEFAULT_READING), EMBEDDING)
    for model in sys.argv[1:] or ["roberta-base", "bert-base"]:
        result = task.result(open_system(model, store).run(task.asked.corpus), FOR_RETRIEVAL)
        save_result(replace(result, changes=None), store.shipped)
        for name, numbers in parts(task.asked).items():
            for test in Study([narrowed(result, numbers)]).tests:
                if test.measure == "top1":
                    found = test.verdict.difference
                    scores = f"{found.a:.1%} to {found.b:.1%}"
                    print(f"{name}, {test.retriever}: {scores}. {test.verdict.figures}", flush=True)


if __name__ == "__main__":
    main()
