"""The Data page, in one tab on one store. Each test uses names of its own."""

import re
from dataclasses import replace
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from corefscope.documents import Provenance
from corefscope.neural.catalog import model_folder
from corefscope.store import Store
from corefscope.store.files.locking import writing
from corefscope.store.files.run_file import encode_run
from support.dashboard import (
    admit,
    chart,
    download,
    follow,
    running_dashboard,
    settle,
    table,
    visit,
)
from support.format_samples import CONLL, RECORDS, TEXTS, json_lines
from support.stores import contents, lines_of, own, small_corpus, small_run, write
from support.tiny_models import tiny_encoder, tiny_recipe, toy_corpus


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return Store(tmp_path_factory.mktemp("store"))


@pytest.fixture(scope="module")
def mirror(tmp_path_factory):
    """A link to the corpora is made here by the test that needs them."""
    return tmp_path_factory.mktemp("mirror")


@pytest.fixture(scope="module")
def tab(browser, store, mirror, tmp_path_factory):
    """Its dashboard has its own cache, or a fetch could succeed from other tests' downloads."""
    faults, env = [], {"COREFSCOPE_MIRROR": mirror}
    env["COREFSCOPE_CACHE"] = tmp_path_factory.mktemp("cache")
    with (
        running_dashboard("--runs", store.home, env=env) as dashboard,
        browser.new_context(viewport={"width": 1280, "height": 900}) as context,
    ):
        admit(context)
        context.set_default_timeout(60_000)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        page = context.new_page()
        visit(page, f"{dashboard.url}/data")
        yield page
        assert not faults and "Traceback" not in dashboard.log


def upload(page, side, files):
    """`files` is a folder, or each file's text by its name."""
    settle(page)
    if isinstance(files, dict):
        box, kind = f"{side}-files", {"mimeType": "application/octet-stream"}
        files = [{"name": name, "buffer": text.encode(), **kind} for name, text in files.items()]
    else:
        box = f"{side}-folder" if files.is_dir() else f"{side}-files"
    page.locator(f".st-key-{box} input[type=file]").set_input_files(files)


def press(page, name):
    settle(page)
    page.get_by_role("button", name=name, exact=True).click()


def test_an_upload_is_shown_as_it_was_understood_before_it_is_stored(tab, store):
    before = contents(store.home)
    follow(tab, "./data?section=upload")
    upload(tab, "gold", {"ferries.conll": CONLL.replace(" ferry NN", " <b>ferry</b> NN")})
    gold = tab.locator(".st-key-gold-card")
    expect(gold).to_contain_text("CoNLL-2012")
    expect(gold).to_contain_text("5 mentions in 2 entities")
    expect(gold.locator(".cs-chains bdi")).to_have_text([*TEXTS[0], "her <b>ferry</b>", "it"])

    upload(tab, "outputs", {"broken.jsonl": "{\n}}"})
    system = tab.locator(".st-key-system-card-0")
    expect(system.get_by_role("alert")).to_contain_text(re.compile(r"^\w*broken.jsonl, line"))
    expect(tab.get_by_role("button", name="Store", exact=True)).to_be_disabled()
    tab.get_by_role("button", name="Remove broken.jsonl").click()

    twice = {**RECORDS["jsonlines"], "clusters": [[[0, 1], [6, 6], [6, 6]]]}
    upload(tab, "outputs", {"mine.jsonl": json_lines(twice).replace('"ferry"', '"<b>ferry</b>"')})
    expect(system.locator(".cs-chains bdi")).to_have_text(["Zoë Lindqvist", "She"])
    expect(system.get_by_role("alert")).to_contain_text("repeated span")
    assert contents(store.home) == before

    press(tab, "Store")
    expect(tab.get_by_text("Stored the corpus ferries and the run mine.")).to_be_visible()
    expect(tab.get_by_role("link", name="Open the scores on ferries")).to_have_attribute(
        "href", "./?corpus=ferries&runs=mine"
    )
    assert store.load_run("mine", "ferries").entities("nw/ferry_0") == (((0, 1), (6, 6)),)


def test_several_files_are_one_gold_and_a_folder_of_seeds_names_itself(tab, store, tmp_path):
    first, *others = small_corpus().by_key
    for seed in (1, 2):
        for key in (first, *others):
            write(
                tmp_path / f"out/big/seed_{seed}/{key}.jsonl", lines_of(key, entities=slice(seed))
            )
    follow(tab, "./data?section=upload")
    upload(tab, "gold", {"fables.jsonl": lines_of(first)})
    expect(tab.locator(".st-key-gold-card")).to_contain_text("1 document,")
    with ZipFile(tmp_path / "fables-2.zip", "w") as archive:
        archive.writestr("fables.jsonl", lines_of(*others))
    upload(tab, "gold", tmp_path / "fables-2.zip")
    expect(tab.locator(".st-key-gold-card")).to_contain_text(f"{1 + len(others)} documents")
    upload(tab, "outputs", tmp_path / "out")
    names = tab.get_by_role("textbox", name="Name of the run")
    expect(names).to_have_count(2)
    names.last.fill("best")
    names.last.press("Enter")
    settle(tab)

    follow(tab, "./data?section=fetch")
    visit(tab, tab.url.replace("fetch", "upload"))  # A new session, as after a restart.
    expect(names.first).to_have_value("big-seed1")
    expect(names.last).to_have_value("best")
    press(tab, "Store")
    expect(tab.get_by_text("Stored the corpus fables and the run big-seed1")).to_be_visible()
    found = {
        (r.name, r.documents, r.provenance.system, r.provenance.seed) for r in store.runs("fables")
    }
    assert found == {("big-seed1", 1 + len(others), "big", 1), ("best", 1 + len(others), "big", 2)}

    follow(tab, "./data?of=fables&show=best")
    press(tab, "Rename or regroup")
    tab.get_by_role("textbox", name="Name", exact=True).fill("big-seed1")
    tab.get_by_role("button", name="Save", exact=True).click()
    expect(tab.get_by_test_id("stPopoverBody").get_by_role("alert")).to_contain_text("exists")
    tab.get_by_role("textbox", name="Name", exact=True).fill("small-1")
    tab.get_by_role("textbox", name="System").fill("small")
    tab.get_by_role("button", name="Save", exact=True).click()
    expect(tab.locator(".st-key-details")).to_contain_text("small-1 run on fables")
    settle(tab)
    expect(tab.get_by_text("The run is now small-1, a run of small.")).to_be_visible()
    expect(table(tab, "Runs").locator("tr", has_text="small-1")).to_contain_text(
        re.compile(r"yours\s*small")
    )
    assert store.run_info("small-1", "fables").provenance.system == "small"


def test_what_is_said_of_an_upload_outlasts_its_name(tab, store, tmp_path):
    follow(tab, "./data?section=upload")
    upload(tab, "gold", {"fresh.jsonl": lines_of()})
    with ZipFile(tmp_path / "good.zip", "w") as archive:
        archive.writestr("part.jsonl", lines_of("goat"))
    settle(tab)
    archives = [write(tmp_path / "bad.zip", "cut"), tmp_path / "good.zip"]
    tab.locator(".st-key-outputs-files input[type=file]").set_input_files(archives)
    lacks = tab.get_by_text("lacks 2 gold documents")
    expect(lacks).to_be_visible()
    tab.get_by_text("Where the systems came from").click()
    tick = tab.get_by_role("checkbox", name="run on only some documents")
    tick.press("Space")  # A click may miss it while the section unfolds.
    expect(tick).to_be_checked()
    expect(lacks).to_have_count(0)
    for field, text in (("Training data", "fresh, litbank"), ("Name of the run", "renamed")):
        settle(tab)
        tab.get_by_role("textbox", name=field).fill(text)
        tab.get_by_role("textbox", name=field).press("Enter")
    expect(tab.get_by_text("litbank had not been fetched")).to_be_visible()
    press(tab, "Store")
    expect(tab.get_by_text("Stored the corpus fresh and the run renamed.")).to_be_visible()
    run = store.load_run("renamed", "fresh")
    assert run.declares_documents and run.was_trained_on(small_corpus().by_key["goat"])


def test_a_shared_run_can_be_uploaded_and_replaces_another_only_on_request(tab, store):
    store.save(small_corpus("tales"), [small_run("theirs", "tales", keys=["goat"])])
    provenance = Provenance(encoder="spanbert", version="2.0.0")
    shared = small_run("theirs", "their name for it", provenance=provenance)
    follow(tab, "./data?section=upload")
    tab.get_by_role("combobox", name="Or a corpus that is stored already").click()
    tab.get_by_role("option", name="tales").click()
    upload(tab, "outputs", {"theirs.json": encode_run(shared).decode()})
    expect(tab.locator(".st-key-system-card-0")).to_contain_text("spanbert")
    expect(tab.get_by_role("button", name="Store", exact=True)).to_be_disabled()
    tab.get_by_text("Replace what is stored already").click()
    press(tab, "Store")
    expect(tab.get_by_text("Stored the run theirs.")).to_be_visible()
    assert store.load_run("theirs", "tales").predictions == shared.predictions


def test_a_damaged_run_is_reported_and_can_be_removed(tab, store):
    runs = [small_run("bad", "notes"), small_run("good", "notes")]
    _, bad, good = store.save(small_corpus("notes"), runs)
    bad.write_bytes(bad.read_bytes().replace(b'"entities"', b"entities"))
    follow(tab, "./data?of=notes&show=good")
    assert download(tab.get_by_role("button", name="Download the run")) == good.read_bytes()
    table(tab, "Runs").get_by_role("link", name="bad").press("Enter")
    expect(tab.locator(".st-key-details")).to_contain_text("this run is damaged")
    press(tab, "Remove")
    tab.get_by_role("button", name="Yes, remove").click()
    expect(tab.get_by_text("Removed the run bad on notes.")).to_be_visible()
    assert own(store.runs("notes")) == ["good"]


def test_a_failed_fetch_says_why(tab):
    follow(tab, "./data?section=fetch")
    tab.locator(".st-key-fetch-litbank button").click()
    expect(tab.get_by_role("alert")).to_contain_text("litbank was not fetched. Cannot read")


def test_a_fetch_goes_on_with_its_progress_on_any_page(tab, store, mirror, shared):
    (mirror / "amir-zeldes").symlink_to(shared("data/amir-zeldes"))
    follow(tab, "./data?section=fetch")
    with writing(store.home):  # The fetch cannot end while the store is locked.
        tab.locator(".st-key-fetch-ontogum-dev button").click()
        expect(tab.get_by_role("progressbar")).to_be_visible()
        tab.get_by_role("link", name="Errors", exact=True).click()
        expect(tab.locator(".cs-summary")).to_be_visible()
        expect(tab.get_by_role("progressbar")).to_be_visible()
    expect(tab.get_by_text("Stored 30 documents as ontogum")).to_be_visible()
    follow(tab, "./data?section=fetch")
    expect(tab.get_by_role("link", name="Open ontogum:dev")).to_be_visible()
    assert store.corpus_info("ontogum:dev").documents == 30


def test_a_models_run_has_its_curve_and_the_model_reads_pasted_text(tab, store, tmp_path):
    pytest.importorskip("torch")
    from corefscope.neural.model import load_model
    from corefscope.neural.prediction import predict_run
    from corefscope.neural.training.loop import train

    corpus = toy_corpus(4)
    recipe = tiny_recipe(tiny_encoder(tmp_path), "training.epochs=12")
    dev = toy_corpus(1, seed=1, name="dev")
    card = train(recipe, training=corpus, dev=dev, folder=model_folder("tiny", store))
    model = load_model(card.folder)
    run = predict_run(model, corpus)
    exact = sorted(document.fingerprint for document in corpus.documents)
    others = [
        replace(run, name=name, provenance=replace(run.provenance, training_fingerprints=(*seen,)))
        for name, seen in (("exact-only", exact), ("less-data", exact[:3]))
    ]
    store.save(corpus, [run, *others])
    for name, n_points in (("exact-only", 12), ("less-data", 0)):
        follow(tab, f"./data?of=toy&show={name}")
        expect(tab.locator(".st-key-details")).to_contain_text(name)
        expect(chart(tab, "Training curve").locator(".point")).to_have_count(n_points)

    follow(tab, "./data?of=toy&show=tiny")
    details = tab.locator(".st-key-details")
    expect(details).to_contain_text("frozen: only a head on top of the encoder learned")
    expect(details.get_by_role("alert")).to_contain_text("was trained on 4 of these 4 documents")
    expect(chart(tab, "Training curve").locator(".point")).to_have_count(12)

    key = corpus.documents[0].key
    found = sum(map(len, store.load_run("tiny", "toy").entities(key)))
    assert found
    follow(tab, f"./text?corpus=toy&runs=tiny&edit={key}")
    press(tab, "Find the entities")
    expect(tab.locator(".mention")).to_have_count(found)


def test_replacing_a_corpus_first_names_the_runs_that_it_would_break(tab, store):
    store.save(small_corpus("yarns"), [small_run("old", "yarns")])
    follow(tab, "./data?section=upload")
    upload(tab, "gold", {"yarns.conll": CONLL})
    expect(tab.get_by_role("alert")).to_contain_text("1 run on it will no longer open")
    expect(tab.get_by_role("button", name="Store", exact=True)).to_be_disabled()
