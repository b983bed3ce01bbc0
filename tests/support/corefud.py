"""Seeded random CoNLL-U with zeros, gaps and heads, dense enough to be full of ties."""

import random
from collections import defaultdict

from corefscope.analysis.evaluation import evaluate_runs
from corefscope.formats import Upload, read_corpus, read_run
from corefscope.options import Scoring

_WORDS, _SENTENCES = 6, 3


def random_pair(seed, documents=2):
    """A gold file and a system's, as text."""
    return tuple(_file(random.Random(f"{seed} {side}"), documents) for side in ("gold", "system"))


def evaluation_of(gold, system, **scoring):
    """Of two CoNLL-U texts."""
    corpus = read_corpus(Upload("gold.conllu", gold.encode()))
    run = read_run(Upload("system.conllu", system.encode()), gold=corpus)
    return evaluate_runs(gold=corpus, systems=[run], scoring=Scoring(**scoring))[0]


def conllu(*sentences):
    """From words such as `Ana/(e1--1)`. An empty node is its DEPS after a `_`: `_2:nsubj`."""
    lines = ["# newdoc id = doc", "# global.Entity = eid-etype-head-other"]
    for number, sentence in enumerate(sentences):
        lines.append(f"# sent_id = {number + 1}")
        words = empty = 0
        for token in sentence.split():
            form, _, brackets = token.partition("/")
            words, empty = (words, empty + 1) if form[0] == "_" else (words + 1, 0)
            lines.append(_row((words, empty), form, form[1:] or "_", brackets))
        lines.append("")
    return "\n".join(lines) + "\n"


def _row(place, form, dependencies, brackets):
    misc = f"Entity={brackets}" if brackets else "_"
    word, empty = place
    if empty:
        return f"{word}.{empty}\t_\t_\tPRON\t_\t_\t_\t_\t{dependencies}\t{misc}"
    tag = ("NOUN", "PROPN", "PRON")[word % 3]
    return f"{word}\t{form}\t_\t{tag}\t_\t_\t{word - 1}\t{'dep' if word > 1 else 'root'}\t_\t{misc}"


def _file(chance, documents):
    lines = []
    for document in range(documents):
        lines += [f"# newdoc id = d{document}", "# global.Entity = eid-etype-head-other"]
        for sentence in range(_SENTENCES):
            names = [f"d{document}e{number}" for number in range(7)]
            lines += [f"# sent_id = d{document}s{sentence}", *_sentence(chance, names), ""]
    return "\n".join(lines) + "\n"


def _sentence(chance, names):
    places = [(word, 0) for word in range(1, _WORDS + 1)]
    for word in chance.sample((0, 2, 3, 6), chance.randint(1, 2)):
        places += [(word, number + 1) for number in range(chance.randint(1, 2))]
    places.sort()
    opening, closing, seen = defaultdict(str), defaultdict(str), set()
    zeros = [at for at, (_, empty) in enumerate(places) if empty]
    for name in chance.sample(names, 6):  # One mention each, so that brackets cannot be mispaired.
        start = chance.choice(zeros) if chance.random() < 0.35 else chance.randrange(len(places))
        width = 1 if start in zeros and chance.random() < 0.8 else chance.randint(1, 4)
        covered = list(range(start, min(start + width, len(places))))
        runs = [covered]
        if len(covered) > 2 and not places[covered[1]][1] and chance.random() < 0.3:
            runs = [covered[:1], covered[2:]]
        if (key := tuple(at for run in runs for at in run)) not in seen:
            seen.add(key)
            head = chance.randint(1, min(2, len(key)))
            for number, run in enumerate(runs, 1):
                label = f"{name}[{number}/2]" if len(runs) > 1 else name
                opening[run[0]] += f"({label}--{head}{')' if len(run) == 1 else ''}"
                closing[run[-1]] += f"{label})" if len(run) > 1 else ""
    for at, place in enumerate(places):
        governors = sorted(chance.sample((2, 3, 4), chance.choice((1, 1, 2))))
        dependencies = "|".join(f"{n}:{chance.choice(('nsubj', 'obj'))}" for n in governors)
        yield _row(place, f"w{place[0]}", dependencies, closing[at] + opening[at])
