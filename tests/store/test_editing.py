from dataclasses import replace

from support.stores import contents, own, small_run


def test_a_run_is_renamed_and_regrouped_with_its_raw_answers(cli, store):
    run = small_run("out", split="dev")
    answered = {key: replace(found, answer="Here it is") for key, found in run.predictions.items()}
    store.save(None, [replace(run, predictions=answered), small_run("taken", split="dev")])
    before = contents(store.home)
    for wrong, cause in [("Taken", "exists already"), ("a/b", "cannot name a run")]:
        outcome = cli("edit", "out", "--name", wrong)
        assert outcome.status == 2 and cause in outcome.err and "--overwrite" not in outcome.err
    assert "comes with corefscope" in cli("edit", "bert-base", "--seed", 1).err
    assert contents(store.home) == before

    assert cli("edit", "out", "--name", "big-1", "--system", "big", "--seed", 1).status == 0
    assert cli("edit", "big-1", "--name", "Big-1").status == 0
    assert own(store.runs()) == ["Big-1", "taken"] and len(contents(store.home)) == len(before)
    edited = store.load_run("big-1", "mine:dev")
    assert (edited.provenance.system, edited.provenance.seed) == ("big", 1)
    assert edited.predictions == answered
