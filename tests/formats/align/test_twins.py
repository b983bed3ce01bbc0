import pytest

from corefscope.formats import ReadOptions, read_corpus, read_run

HIM = "The pilot thanked the nurse and sent a postcard to him ."
HER = HIM.replace("him", "her")
HE = "The cook rang the judge because he had lost the spare key ."
SHE = HE.replace(" he ", " she ")
OTHER = "Rain fell on the harbour and it did not stop ."


@pytest.fixture
def answered(saved):
    """For each gold text, the position among the system's texts of the one that answers it."""

    def run(golds, texts, keys=()):
        def pronoun(text):
            words = text.split()
            return next(at for at, w in enumerate(words) if w in ("him", "her", "he", "she", "it"))

        records = (
            {"doc_key": f"suite/{n}", "sentences": [t.split()], "clusters": [[[3, 4], [at, at]]]}
            for n, t in enumerate(golds)
            for at in [pronoun(t)]
        )
        gold = read_corpus(saved(*records))
        lines = [
            {"document": text.split(), "clusters": [[[at, at], [at + 1, at + 1]]]}
            for at, text in enumerate(texts)
        ]
        for line, key in zip(lines, keys, strict=False):
            line["doc_key"] = key
        found = read_run(saved(*lines), gold=gold, options=ReadOptions(lenient=True))
        return [next((e[0].start for e in found.entities(key)), None) for key in gold.by_key]

    return run


def test_a_twin_does_not_stand_in_for_a_missing_text(answered):
    assert answered([OTHER, HE], [OTHER, SHE]) == [0, None]
    assert answered([OTHER, HE, SHE], [OTHER, SHE, SHE]) == [0, None, 1]
    assert answered([OTHER, HE], [OTHER, SHE], keys=["twins/0", "twins/1"]) == [0, None]


def test_the_best_match_is_taken_and_not_the_first(answered):
    def edited(texts, old, new):
        return [text.replace(old, new) for text in texts]

    assert answered([HIM, HER], edited([HER, HIM], " .", "")) == [1, 0]
    assert answered([HIM, HER], edited([HER, HIM], "postcard", "postcrad")) == [1, 0]
    assert answered([HIM], edited([HER, HIM], " .", "")) == [1]


@pytest.mark.parametrize(
    ("old", "new", "answer"),
    [
        ("had lost the spare key", "wanted a word about dinner", None),
        ("cook", "guard", None),
        ("lost", "found", None),
        ("had", "had not", None),
        ("the judge", "the old judge", None),
        ("spare", "sprae", 1),
        ("spare", "[UNK]", 1),
        ("spare ", "", 1),
    ],
)
def test_a_slip_is_forgiven_but_other_words_are_another_sentence(answered, old, new, answer):
    assert answered([OTHER, HE], [OTHER, HE.replace(old, new)]) == [0, answer]


def test_a_longer_text_aligns_though_a_mention_differs(answered):
    rest = " ".join(f"Boat {number} left at noon ." for number in range(20))
    assert answered([f"{HE} {rest}", OTHER], [f"{SHE} {rest}", OTHER]) == [0, 1]
