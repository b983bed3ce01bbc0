import pytest

import corefscope
from corefscope.analysis.ranking.steps import contenders, find_series
from corefscope.analysis.scored import ScoredRun
from corefscope.documents import Provenance
from support.many_runs import ANN, BOB, JOINED, NO_BOB, RIGHT, SHORT_ANN, write

pytestmark = pytest.mark.filterwarnings("ignore::corefscope.CorefscopeWarning")


@pytest.fixture
def rank(tmp_path, monkeypatch):
    """`rank(a={"run": [entities of each document]})`, with a cache of its own."""
    monkeypatch.setenv("COREFSCOPE_CACHE", str(tmp_path / "cache"))

    def run(gold=(RIGHT,) * 3, singletons="auto", **systems):
        groups = {
            name: [write(tmp_path / name / f"{run}.jsonl", found) for run, found in runs.items()]
            for name, runs in systems.items()
        }
        path = write(tmp_path / "gold.jsonl", gold)
        return corefscope.rank(gold=path, groups=groups, syntax="words", singletons=singletons)

    return run


def listed(errors):
    return list(zip(errors["document"], errors["type"], strict=True))


def test_errors_are_parted_by_how_many_runs_make_them(rank):
    board = rank(
        a={"one": [NO_BOB, JOINED, RIGHT], "two": [NO_BOB, JOINED, SHORT_ANN]},
        b={"three": [NO_BOB, JOINED, RIGHT], "four": [NO_BOB, NO_BOB, RIGHT]},
    )
    assert listed(board.persistent_errors()) == [("d0", "missing_entity")]
    assert listed(board.persistent_errors("a")) == [
        ("d0", "missing_entity"),
        ("d1", "conflated_entities"),
    ]
    assert listed(board.persistent_errors("a", "some_runs")) == [("d2", "missing_mention")]
    assert sorted(board.persistent_errors("b", "some_runs")["run"]) == ["four", "three"]
    assert board.tables()["Persistence"]["All errors"].sum() == 1 + 2 + 1 + 1 + 2


def test_the_hard_cases_of_two_runs_are_the_errors_that_compare_finds_in_both():
    from corefscope.analysis.compare.same_errors import paired_errors

    both = corefscope.evaluate_all(gold="sample", systems=["bert-base", "roberta-base"])
    paired = paired_errors(*both).query("made_by == 'both'")
    hard = corefscope.rank(gold="sample", systems=["bert-base", "roberta-base"]).persistent_errors()
    assert sorted(listed(hard)) == sorted(listed(paired)) != []


def test_an_error_was_right_earlier_only_if_its_mentions_had_no_error(rank):
    epochs = [[RIGHT, NO_BOB, RIGHT], [NO_BOB, JOINED, RIGHT], [NO_BOB, JOINED, SHORT_ANN]]
    board = rank(a={f"epoch{step}": found for step, found in enumerate(epochs, start=1)})
    # Bob's mentions in d1 were missing at first, so joining them to Ann's loses nothing.
    assert listed(board.lost_errors("a", 2)) == [("d0", "missing_entity")]
    assert listed(board.lost_errors("a", 3)) == [("d2", "missing_mention")]
    assert list(board.lost_errors("a", 3, "any")["document"]) == ["d0", "d2"]
    assert (board.curves[0].best_step, board.systems[0].runs) == (1, ["epoch3"])


def test_an_anchor_that_was_missed_was_not_right(rank):
    without_bob, bob_as_ann = [ANN, BOB[1:]], [[*ANN, BOB[0]], BOB[1:]]
    board = rank([RIGHT], a={"epoch1": [without_bob], "epoch2": [bob_as_ann]})
    assert board.curves[0].checkpoints[2].error_counts["conflated_entities"] == 1
    assert board.lost_errors("a", 2).empty


def test_ties_are_the_longest_stretches_in_which_no_pair_differs(rank):
    def seeds(*wrong):
        return {f"s{at}": [NO_BOB] * n + [RIGHT] * (40 - n) for at, n in enumerate(wrong)}

    board = rank([RIGHT] * 40, a=seeds(0, 0, 0), b=seeds(0, 3, 20), c=seeds(20, 20, 20))
    assert [gap.differs for gap in board.gaps.values()] == [False, True, False]
    assert board.ties == [range(2), range(1, 3)]
    assert [board.places(system) for system in board.systems] == [(1, 2), (1, 3), (2, 3)]


def test_two_runs_have_the_p_value_of_their_comparison(rank, tmp_path):
    one, two = [NO_BOB] * 4 + [RIGHT] * 16, [RIGHT] * 18 + [SHORT_ANN] * 2
    (gap,) = rank([RIGHT] * 20, a={"one": one}, b={"two": two}).gaps.values()
    files = {"a": tmp_path / "a/one.jsonl", "b": tmp_path / "b/two.jsonl"}
    compared = corefscope.compare(gold=tmp_path / "gold.jsonl", syntax="words", **files)
    assert gap.p_value == compared.conll_f1.p_value


def test_a_second_ranking_analyses_nothing(rank, monkeypatch):
    first = rank(a={"one": [NO_BOB, JOINED, RIGHT]}).to_dict()
    for name in ("diagnosis", "counts"):
        monkeypatch.delattr(ScoredRun, name)
    assert rank(a={"one": [NO_BOB, JOINED, RIGHT]}).to_dict() == first


def test_the_cache_follows_the_run_the_gold_and_the_scoring(rank):
    def score(*arguments, entities):
        return rank(*arguments, a={"one": [entities]}).systems[0].conll_f1.mean

    assert score([RIGHT], entities=RIGHT) == 1
    assert score([RIGHT], entities=NO_BOB) == pytest.approx(2 / 3)
    assert score([NO_BOB], entities=NO_BOB) == 1
    lone = [*RIGHT, [[1, 1]]]
    assert score([RIGHT], "drop", entities=lone) == 1 > score([RIGHT], "keep", entities=lone)


def test_a_damaged_or_unwritable_cache_changes_nothing(rank, tmp_path, monkeypatch):
    runs = {"one": [NO_BOB, JOINED, RIGHT]}
    first = rank(a=runs).to_dict()
    (path,) = (tmp_path / "cache" / "tallies").iterdir()
    data = path.read_bytes()
    for damaged in (b"", data[:500], data[:300] + b"\xff" * 64 + data[364:]):
        path.write_bytes(damaged)
        assert rank(a=runs).to_dict() == first
    monkeypatch.setenv("COREFSCOPE_CACHE", str(path))
    assert rank(a=runs).to_dict() == first


@pytest.mark.parametrize(
    ("names", "numbered", "steps"),
    [
        ("big-epoch10 big-epoch9", False, {"big": [9, 10]}),
        ("ckpt-500-dev ckpt-2k-dev", False, {"dev": [500, 2000]}),
        ("epoch=0-step=50 epoch=1-step=100", False, {"checkpoints": [0, 1]}),
        ("s1_ep1 s1_ep2 s2_ep1 s2_ep2", False, {"s1": [1, 2], "s2": [1, 2]}),
        ("run_1 run_2 deep1 deep2", False, {}),
        ("bert-epoch3 roberta-epoch5", False, {}),
        ("v2-model_100 v2-model_200", True, {"v2-model": [100, 200]}),
        ("epoch=0-step=50 epoch=0-step=90 epoch=1-step=99", False, {"checkpoints": [50, 90, 99]}),
        ("epoch_0.5 epoch_1.0 epoch_1.5", False, {"checkpoints": [0.5, 1, 1.5]}),
        ("step500 step1.5k", False, {"checkpoints": [500, 1500]}),
        ("bert_dev_e5.pred bert_dev_e10.pred", False, {"bert_dev_pred": [5, 10]}),
        ("lr_1e5 lr_1e6 e1 e2", False, {}),
        ("bertEpoch1 bertEpoch2 dev_1epoch dev_2epochs", False, {"bert": [1, 2], "dev": [1, 2]}),
        ("model_1_v2 model_3_v2 seed1 seed2", True, {"model_v2": [1, 3]}),
    ],
)
def test_a_number_in_a_name_is_a_step_only_where_it_says_so(names, numbered, steps):
    found = find_series(dict.fromkeys(names.split(), Provenance()), numbered=numbered)
    assert {name: list(series.runs) for name, series in found.items()} == steps


@pytest.mark.parametrize(
    ("files", "ranked", "curves"),
    [
        ("1/ep1 1/ep2 1/ep3 2/ep1 2/ep2", "1-ep3 2-ep2", [[1, 2, 3], [1, 2]]),
        ("1/ckpt-577/dev 2/ckpt-910/dev", "1-ckpt-577-dev 2-ckpt-910-dev", []),
        ("ep3-seed1 ep5-seed2", "ep3-seed1 ep5-seed2", []),
        ("1/ep1 1/ep2 2/ep1", "1-ep2 2-ep1", [[1, 2]]),
        ("epoch=1-f1=0.9 epoch=2-f1=0.8", "epoch=2-f1=0.8", [[1, 2]]),
        ("ckpt1 ckpt2 ckpt_best ckpt_last", "ckpt_last", [[1, 2]]),
    ],
)
def test_each_training_in_a_trainers_folders_counts_once(rank, files, ranked, curves):
    board = rank(a=dict.fromkeys(files.split(), (RIGHT,) * 3))
    assert board.systems[0].runs == ranked.split()
    assert [list(curve.checkpoints) for curve in board.curves] == curves


def test_runs_that_do_not_count_are_named(rank):
    files = ["1/ep1", "1/ep2", "1/best", "1/last", "2/ep1", "2/ep2"]
    notices = rank(a=dict.fromkeys(files, (RIGHT,) * 3)).notices
    said = {notice.code: notice.example for notice in notices}
    assert (said["unfinished_trainings"], said["unranked_checkpoints"]) == ("1-last", "1-best")


def test_a_system_stands_by_its_finished_runs_or_each_seeds_last_checkpoint():
    runs = {
        f"{seed}-{step}": Provenance(system="a", seed=seed, step=step)
        for seed in (1, 2)
        for step in (5, 10)
    }
    assert contenders(runs, find_series(runs).values()) == {"a": ["1-10", "2-10"]}
    runs["final"] = Provenance(system="a")
    assert contenders(runs, find_series(runs).values()) == {"a": ["final"]}
