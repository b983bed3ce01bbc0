"""Input that is known to give a wrong result stops a command, and ordinary input does not."""

import json
import re

import pytest

import corefscope
from corefscope.problems import BrokenInputError
from support.small_files import (
    GOLD,
    RIGHT,
    SYSTEM,
    WORDS,
    WRONG,
    answer,
    conll,
    conllu,
    jsonl,
    lines,
    moved,
    objects,
    spread,
    webanno,
)

LONG = [[[at, at + 1] for at in range(start, 1000, 20)] for start in (0, 5, 10, 15)]
OTHER = "Rain fell on northern hills all week , flooding roads while farmers moved".split()
OTHER += "their sheep uphill before dawn broke today".split()
CSV = "name,age\nAda,36\n"
# The code of the notice, the gold, and the system. A dictionary is a folder.
BROKEN = {
    "own field": ("unread_entities", GOLD, jsonl(sentences=[WORDS], clusters=RIGHT, mine=WRONG)),
    "own field, nested": ("unread_entities", GOLD, jsonl(clusters=RIGHT, out={"c": WRONG})),
    "own field, beside none": ("unread_entities", GOLD, jsonl(clusters=[], mine=WRONG)),
    "own field of strings": ("unread_entities", GOLD, jsonl(clusters=RIGHT, chains=[["Ada"]])),
    "own field of quotes": ("unread_entities", GOLD, jsonl(clusters=RIGHT, mine=[["Ada", "She"]])),
    "own field of marks": ("unread_entities", GOLD, jsonl(clusters=RIGHT, m="[Ada](#cluster_0)")),
    "own field as text": ("unread_entities", GOLD, jsonl(clusters=RIGHT, mine=json.dumps(WRONG))),
    "own field of objects": ("unread_entities", GOLD, jsonl(clusters=RIGHT, mine=objects(WRONG))),
    "own field of rows": ("unread_entities", GOLD, jsonl(clusters=RIGHT, mine=[[0, 0, 1]])),
    "own field of several": ("unread_entities", GOLD, jsonl(clusters=RIGHT, mine=[WRONG, RIGHT])),
    "XML with an attribute of its own": (
        "unread_entities",
        GOLD,
        jsonl(response=" ".join(f'<m id="{n}" who="{n % 2}">{w}</m>' for n, w in enumerate(WORDS))),
    ),
    "offsets in a tool call": (
        "unread_answer",
        GOLD,
        jsonl(response={"type": "tool_use", "input": {"found": RIGHT}}),
    ),
    "offsets as an answer's text": ("unread_answer", GOLD, jsonl(response=json.dumps(RIGHT))),
    "a gold document without its field": (
        "unannotated_document",
        GOLD + jsonl("c", sentences=[WORDS]),
        SYSTEM,
    ),
    "a gold document with null": (
        "unannotated_document",
        GOLD + jsonl("c", sentences=[WORDS], clusters=None),
        SYSTEM,
    ),
    "punctuation not counted": (
        "shifted_offsets",
        jsonl("a", sentences=[["w", "w", ","] * 300], clusters=spread(lambda at: at)),
        jsonl("a", clusters=spread(lambda at: at - at // 3)),
    ),
    "offsets that stray": (
        "shifted_offsets",
        jsonl("abcdef", sentences=[["w"] * 900], clusters=spread(lambda at: at)),
        jsonl("abcdef", clusters=spread(lambda at: at - at // 10 if at > 150 else at)),
    ),
    "one part of a file shifted": (
        "shifted_offsets",
        jsonl("abcde", sentences=[WORDS], clusters=RIGHT),
        jsonl("abc", clusters=RIGHT) + jsonl("de", clusters=moved(RIGHT, 1, 1)),
    ),
    "one part of a file drifts": (
        "shifted_offsets",
        jsonl("abcd", sentences=[["w", "w", ","] * 300], clusters=spread(lambda at: at)),
        jsonl("abc", clusters=spread(lambda at: at))
        + jsonl("d", clusters=spread(lambda at: at - at // 3)),
    ),
    "one part of a file shifted far": (
        "shifted_offsets",
        jsonl("abcd", sentences=[["w"] * 999], clusters=spread(lambda at: at)),
        jsonl("abc", clusters=spread(lambda at: at))
        + jsonl("d", clusters=spread(lambda at: at + 9)),
    ),
    "two annotators, and no curation": (
        "repeated_document",
        {"annotation/a.txt/ida.tsv": webanno(1, 2, 1), "annotation/a.txt/bo.tsv": webanno(1, 1, 2)},
        webanno(1, 2, 1),
    ),
    "end excluded": ("shifted_offsets", GOLD, jsonl(clusters=moved(RIGHT, 0, 1))),
    "two words late": (
        "shifted_offsets",
        jsonl(sentences=[[*WORDS, "."]], clusters=RIGHT),
        jsonl(clusters=moved(RIGHT, 2, 2)),
    ),
    "a word lost midway": (
        "shifted_offsets",
        jsonl(sentences=[["w"] * 1000], clusters=LONG),
        jsonl(clusters=moved(LONG, 1, 1, after=800)),
    ),
    "another unit, in a masked text": (
        "mentions_rarely_match",
        jsonl(sentences=[["_"] * 1000], clusters=spread(lambda at: at)),
        jsonl(clusters=[[[at, at + 1] for at in range(2, 900, 3)]]),
    ),
    "a word lost among one-word mentions": (
        "shifted_offsets",
        jsonl(sentences=[["w"] * 1000], clusters=[[[a, a] for a, _ in LONG[0]]]),
        jsonl("a", clusters=[[[a, a] for a, _ in LONG[0]]])
        + jsonl("b", clusters=moved([[[a, a] for a, _ in LONG[0]]], 1, 1, after=400)),
    ),
    "another unit": (
        "mentions_rarely_match",
        jsonl(sentences=[WORDS * 5], clusters=RIGHT),
        jsonl(clusters=[[[5 * a + 21, 5 * b + 23] for a, b in e[:2]] for e in RIGHT]),
    ),
    "lost row": ("word_numbers_skip", conll().replace("a\t0\t1\tmet\t-\n", ""), conll()),
    "cut gold": ("unended_document", conll() + conll("b").partition("b\t0\t13")[0], conll()),
    "cut system": ("unended_document", conll(), conll().partition("a\t0\t13")[0]),
    "CoNLL-U cut before its text ends": ("unended_document", conllu(WORDS[:9]), None),
    "CoNLL-U cut before a head": ("unended_document", conllu(WORDS[:9], False, head=15), None),
    "characters, one late": (
        "cut_word",
        GOLD,
        jsonl(text=" ".join(WORDS), clusters=[[[1, 4], [9, 12], [27, 30]], [[36, 39], [52, 54]]]),
    ),
    "gold cut, and ended": (
        "gold_cut_off",
        jsonl(sentences=[WORDS[:13]], clusters=[e[:-1] for e in RIGHT]),
        GOLD,
    ),
    "twice": ("repeated_document", GOLD, jsonl(sentences=[WORDS], clusters=WRONG) + GOLD),
    "twice, no text": ("repeated_document", GOLD, jsonl(predicted_clusters=WRONG) + SYSTEM),
    "twice, key respelt": ("repeated_document", GOLD, SYSTEM + jsonl(["a_0"], clusters=WRONG)),
    "answer retried": (
        "repeated_document",
        GOLD,
        lines(answer("a", "[Ida](#cluster_0)"), answer("a", "[Ada](#cluster_0)")),
    ),
    "gold twice": ("repeated_document", GOLD + jsonl("a", sentences=[WORDS], clusters=WRONG), GOLD),
    "gold copied": ("repeated_key", {"a.conll": conll(), "a.conll.bak": conll()}, conll()),
    "gold twice, in splits": (
        "repeated_document",
        {"dev.conll": conll(), "test.conll": conll(entities=WRONG)},
        conll(),
    ),
    "skipped": ("skipped_files", {"a.conll": conll(), "b.conll": ""}, conll()),
    "skipped split": ("skipped_files", {"dev/a.conll": conll(), "test/b.conll.gz": CSV}, conll()),
    "other words": ("other_words", conll(), conll(words=OTHER)),
    "a column too many": (
        "brackets_not_last",
        conll(),
        re.sub(r"(?m)^a\t.*", r"\g<0>\t-", conll()),
    ),
    "a gold's broken mark": ("broken_mark", "<e1>Ada</e1> met <e2>Tom and <e1>she</e1> left", None),
}
ORDINARY = {
    "README": ({"a.txt": conll(), "README.txt": "Our corpus.", "list.csv": CSV}, conll()),
    "an INCEpTION project": (
        {
            "annotation/a.txt/ida.tsv": webanno(1, 1, 2),
            "curation/a.txt/CURATION_USER.tsv": webanno(1, 2, 1),
            "source/a.txt": webanno(1, 2, 3),
            "annotation/b.txt/INITIAL_CAS.tsv": webanno(1, 2, 3),
            "annotation/b.txt/ida.tsv": webanno(1, 2, 2),
        },
        jsonl("a", clusters=[[[0, 0], [2, 2]], [[1, 1]]])
        + jsonl("b", clusters=[[[0, 0]], [[1, 1], [2, 2]]]),
    ),
    "no final newline": (conll().rstrip(), conll().rstrip()),
    "CoNLL-U without its last blank line": (conllu(WORDS).rstrip(), None),
    "never ended": ((conll() + conll("b")).replace("#end document\n", ""), SYSTEM),
    "a system's end lost": (conll(), conll().replace("#end document\n", "")),
    "the same answer twice": (GOLD, SYSTEM + jsonl("a", predicted_clusters=RIGHT[::-1])),
    "both sides named": (GOLD, jsonl(clusters=WRONG, predicted_clusters=RIGHT, old=WRONG)),
    "types beside the entities": (GOLD, jsonl(clusters=RIGHT, cluster_types=["person"])),
    "tags beside the entities": (GOLD, jsonl(clusters=RIGHT, pos=[["X"] * len(WORDS)], by="[a]")),
    "tokens beside the entities": (GOLD, jsonl(clusters=RIGHT, my_tokens=objects([[[0, 3]]]))),
    "a document twice on both sides": (conll() * 2, conll() * 2),
    "a row that failed, and its retry": (GOLD, jsonl("a", error="Out of memory") + SYSTEM),
    "settings beside the entities": (GOLD, jsonl(clusters=RIGHT, hyperparams=[1], system=None)),
    "XML with several attributes": (
        "<e1>Ada</e1> left . <e1>She</e1> ran",
        '<m id="0" set="x" chain="1">Ada</m> left . <m id="1" set="y" chain="1">She</m> ran',
    ),
    "a word replaced": (conll(), conll(words=["Ida", *WORDS[1:]])),
    "a word added and one dropped": (
        conll(),
        conll(words=[WORDS[0], "really", *WORDS[1:-1]], entities=moved(RIGHT, 1, 1, after=1)),
    ),
}


@pytest.mark.parametrize("case", BROKEN)
def test_broken_input_is_refused_unless_lenient(case, files, cli):
    code, *contents = BROKEN[case]
    gold, system = files(*contents)
    status, out, error = cli("score", gold, system)
    assert (status, out) == (2, "") and "--lenient" in error
    with pytest.raises(BrokenInputError) as refusal:
        corefscope.evaluate(gold=gold, system=system)
    assert refusal.value.code == code
    scored = json.loads(cli("score", gold, system, "--lenient", "--json").out)
    assert code in [notice["code"] for notice in scored["notices"]]


@pytest.mark.parametrize("case", ORDINARY)
def test_ordinary_input_is_scored(case, files, cli):
    status, out, _ = cli("score", *files(*ORDINARY[case]), "--json")
    assert (status, json.loads(out)["conll_f1"]) == (0, 1)


def test_weak_systems_with_right_offsets_are_scored(files, cli):
    words = [word for at in range(40) for word in ("my", f"w{at}", "and", f"x{at}", "the", "end")]
    owned = [[at, at + 1] for at in range(0, 240, 6)]
    possessives = [[at, at] for at, _ in owned]
    gold = jsonl("a", sentences=[words], clusters=[owned, possessives])
    gold += jsonl("bcd", sentences=[words], clusters=[owned])
    heads = [[at, at] for _, at in owned]
    articles = [[at + 3, at + 3] for _, at in owned]
    for keys, entity, cause in (("abcd", heads, "head words"), ("bcd", articles, "seem right")):
        status, _, error = cli("score", *files(gold, jsonl(keys, clusters=[entity])))
        assert (status, cause in error) == (0, True), error


def test_a_gold_that_is_annotated_only_at_the_start_is_no_drift(files, cli):
    [found] = spread(lambda at: at)
    annotated = [mention for mention in found if mention[0] < 200]
    gold = jsonl("abcdef", sentences=[["w"] * 900], clusters=[annotated])
    assert cli("score", *files(gold, jsonl("abcdef", clusters=[found]))).status == 0


def test_a_link_to_a_lost_gold_file_is_not_passed_over(files, cli):
    gold, system = files({"a.conll": conll()}, conll() + conll("b"))
    (gold / "logo.png").symlink_to("gone.png")
    assert cli("score", gold, system).status == 0
    (gold / "b.conll").symlink_to("gone.conll")
    status, _, error = cli("score", gold, system)
    assert status == 2 and "b.conll" in error


def test_the_advised_field_gives_the_true_score(shared, cli):
    gold, system = (shared(f"cases/defaults/own-field/{name}.jsonl") for name in ("gold", "out"))
    assert "--fields clusters=model_chains" in cli("score", gold, system).err
    assert "68.15" in cli("score", gold, system, "--fields", "clusters=model_chains").out


def test_a_broken_file_is_not_stored_and_the_advice_fits_the_command(files, cli):
    gold, _ = files(*BROKEN["cut gold"][1:])
    assert cli("import", "corpus", gold, "--name", "cut").status == 2
    assert "cut" not in cli("list").out.split()
    assert cli("import", "corpus", gold, "--name", "cut", "--lenient").status == 0


@pytest.mark.parametrize("ending", ["conll", "conllu", "md", "txt"])
def test_convert_writes_nothing_if_a_mention_would_be_lost(ending, saved, cli, tmp_path):
    source = saved(jsonl(sentences=[WORDS], clusters=[[[0, 2], [1, 4]]]))
    out = tmp_path / f"out.{ending}"
    status, _, error = cli("convert", source, "--out", out)
    assert (status, out.exists()) == (2, False) and "2 mentions crossing" in error
    assert cli("convert", source, "--out", out, "--lenient").status == 0 and out.exists()
