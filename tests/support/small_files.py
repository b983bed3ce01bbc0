"""One short text, and the files that a gold or a system would hold of it."""

import json
import random

WORDS = "Ada met Tom at the fair . She sold him the boat . He liked it and thanked her .".split()
RIGHT = [[[0, 0], [7, 7], [18, 18]], [[2, 2], [9, 9], [13, 13]], [[10, 11], [15, 15]]]
WRONG = [[[0, 0], [7, 7], [9, 9]], [[2, 2], [13, 13], [18, 18]], [[10, 11], [15, 15]]]


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def jsonl(keys="ab", **fields):
    return lines(*({"doc_key": key, **fields} for key in keys))


def conll(key="a", words=WORDS, entities=RIGHT):
    cells = ["-"] * len(words)
    for number, entity in enumerate(entities):
        for start, end in entity:
            cells[start], cells[end] = f"({number}", f"{number})"
            if start == end:
                cells[start] = f"({number})"
    rows = (f"{key}\t0\t{i}\t{words[i]}\t{cell}\n" for i, cell in enumerate(cells))
    return f"#begin document ({key}); part 000\n{''.join(rows)}#end document\n"


def conllu(words, text=True, head=0):
    rows = [f"{n}\t{word}\t_\tX\t_\t_\t{head}\tdep\t_\t_\n" for n, word in enumerate(words, 1)]
    for at in (0, 7):
        rows[at] = rows[at][:-2] + "Entity=(e1-person-1)\n"
    return "# newdoc id = a\n" + f"# text = {' '.join(WORDS)}\n" * text + "".join(rows)


def webanno(*entities):
    rows = (f"1-{n}\t0-1\t{WORDS[n]}\t{entity}\n" for n, entity in enumerate(entities, 1))
    return "#FORMAT=WebAnno TSV 3.3\n#T_SP=custom.Span|cluster_id\n\n" + "".join(rows)


def moved(entities, start, end, after=0):
    return [[[a + start, b + end] if a >= after else [a, b] for a, b in e] for e in entities]


def objects(entities):
    return [{"mentions": [{"start": a, "end": b} for a, b in entity]} for entity in entities]


def spread(moving):
    """One entity of single words, at seeded places in 900 words, but never at every third."""
    chance = random.Random(0)
    places = [0, 3, 7, *(at for at in range(12, 900) if at % 3 < 2 and chance.random() < 0.15)]
    return [[[at, at] for at in dict.fromkeys(map(moving, places))]]


def answer(key, text):
    return {"doc_key": key, "response": f"{text} met Tom at the fair . [She](#cluster_0) sold him"}


GOLD = jsonl(sentences=[WORDS], clusters=RIGHT)
SYSTEM = jsonl(predicted_clusters=RIGHT)
