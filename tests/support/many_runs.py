"""Small runs whose scores and errors can be worked out by hand, as files."""

import json

WORDS = ["Ann", "met", "Bob", "and", "she", "told", "him", "that", "she", "knew", "him", "."]
ANN, BOB = [[0, 0], [4, 4], [8, 8]], [[2, 2], [6, 6], [10, 10]]
RIGHT = [ANN, BOB]
NO_BOB = [ANN]
"""One missing entity. Precision is 1 and recall 1/2 under each CoNLL metric, so F1 is 2/3."""
SHORT_ANN = [ANN[:2], BOB]
"""One missing mention."""
JOINED = [ANN + BOB]
"""One error of conflated entities."""


def write(path, documents):
    """`documents` are each one's entities. Their keys are the same in every file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    records = (
        {"doc_key": f"d{at}", "sentences": [[*WORDS, str(at)]], "clusters": entities}
        for at, entities in enumerate(documents)
        if entities is not None
    )
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def write_suite(folder):
    """`whole` scores 1, 2/3 and 1 on the three datasets; `partial` has 1, 1 and nothing."""
    for name in ("cs.pdt", "en_gum", "fr"):
        write(folder / "gold" / f"{name}.jsonlines", [RIGHT] * 4)
        write(folder / "whole" / f"{name}.jsonl", [NO_BOB if name == "en_gum" else RIGHT] * 4)
    for name in ("cs.pdt", "en_gum"):
        write(folder / "partial" / f"{name}.pred.json", [RIGHT] * 4)
    (folder / "gold" / "README.md").write_text("# Three datasets\n")
    (folder / "whole" / "fr.log").write_text("Finished in a minute.\n")
    return folder / "gold", folder / "whole", folder / "partial"
