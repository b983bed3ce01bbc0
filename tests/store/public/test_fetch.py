import hashlib
import re
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from email.utils import formatdate
from itertools import chain
from pathlib import Path

import pytest

from corefscope.formats import read_corpus
from corefscope.problems import CorefscopeError
from corefscope.store import Store
from corefscope.store.fetch import fetch, public_named
from corefscope.store.public import download
from corefscope.store.public.corpora import PUBLIC
from support.accidents import full_disk, halted_while_writing
from support.format_samples import TEXTS, texts
from support.mirror import ARCHIVE, DROP, FILES, HANG, TINY, archive, serving
from support.stores import contents, own, small_corpus

DEV = ["b.conllu", "b.ptb", "c.conllu", "c.ptb"]


@pytest.fixture
def host(home, tmp_path, monkeypatch):
    monkeypatch.setitem(PUBLIC, "tiny", TINY)
    monkeypatch.setattr(download, "FIRST_WAIT_SECONDS", 0.001)
    monkeypatch.setenv("COREFSCOPE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving() as host:
        monkeypatch.setenv("COREFSCOPE_MIRROR", host.url)
        yield host


def test_a_split_takes_only_its_own_files(host):
    steps = []
    assert fetch("tiny:dev", progress=lambda *step: steps.append(step)) == 2
    assert host.names() == DEV
    assert (4, 4, "Downloading") in steps and steps[-1] == (2, 2, "Reading")
    corpus = Store().load_corpus("tiny")
    assert (corpus.splits, corpus.conventions) == ({"dev": ("b", "c")}, "ontonotes")
    assert "Apache-2.0" in corpus.credit
    assert texts(corpus.documents[0]) == TEXTS
    assert corpus.documents[0].tree_bits[:2] == ("(TOP(S(NP*", "*)")
    with pytest.raises(CorefscopeError, match="Run: corefscope fetch tiny:test"):
        Store().load_corpus("tiny:test")


def test_split_by_split_gives_the_same_file_as_all_at_once(host, home, tmp_path):
    assert [fetch(label) for label in ("tiny:test", "tiny:dev", "tiny", "tiny")] == [1, 2, 1, 0]
    fetch("tiny", store=Store(tmp_path / "other"))
    assert contents(home) == contents(tmp_path / "other")
    assert host.names() == sorted(FILES)


def test_splits_fetched_at_the_same_time_are_all_kept(host):
    with ThreadPoolExecutor() as pool:
        list(pool.map(fetch, ["tiny:train", "tiny:dev", "tiny:test"]))
    assert list(Store().load_corpus("tiny").by_key) == ["a", "b", "c", "d"]


def test_a_broken_fetch_stores_nothing_and_goes_on_where_it_stopped(host, home):
    host.answers["d.ptb"] = [(503, {}, b"")] * download.ATTEMPTS
    with pytest.raises(CorefscopeError, match=r"d\.ptb: the host answered 503.*fetch again"):
        fetch("tiny")
    assert contents(home) == {}
    host.asked.clear()
    assert fetch("tiny") == 4
    assert host.names() == ["d.ptb"]


def test_a_downloaded_file_that_has_changed_is_downloaded_again(host, tmp_path):
    fetch("tiny:dev")
    next((tmp_path / "cache").rglob("b.ptb")).write_bytes(b"(")
    host.asked.clear()
    fetch("tiny:dev", overwrite=True)
    assert host.names() == ["b.ptb"]


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(host, as_date):
    until = int(time.time()) + 2
    wait = formatdate(until, usegmt=True) if as_date else 1
    host.answers["b.ptb"] = [(429, {"Retry-After": wait}, b"")]
    activities = set()
    fetch("tiny:dev", progress=lambda done, total, activity: activities.add(activity))
    refused, served = host.times("b.ptb")
    assert served >= (until if as_date else refused + 1) - 0.01
    assert any(activity.startswith("Waiting") for activity in activities)


def test_a_long_wait_is_reported_instead_of_sat_out(host):
    host.answers["b.ptb"] = [(429, {"Retry-After": 3600}, b"")]
    with pytest.raises(CorefscopeError, match=r"429 .* Try again at about \d\d:\d\d, in 60 min"):
        fetch("tiny:dev")
    assert len(host.times("b.ptb")) == 1


def test_a_block_without_a_time_is_waited_on_ever_longer_and_then_given_one(host, monkeypatch):
    host.answers["b.ptb"] = [(429, {}, b"")] * download.ATTEMPTS
    waits = []
    monkeypatch.setattr(download, "FIRST_WAIT_SECONDS", 0.5)
    monkeypatch.setattr(download._Host, "_hold_all", lambda _, seconds: waits.append(seconds))
    with pytest.raises(CorefscopeError, match=r"Try again at about .*, in 30 minutes"):
        fetch("tiny:dev")
    assert waits == [5, 15, 45, 135]


BLOCKED = (429, {"Retry-After": 3600}, b"")


def test_a_blocked_fetch_goes_on_from_the_archive_which_comes_only_once(host, monkeypatch):
    host.answers = {"b.ptb": [BLOCKED], ARCHIVE: [(200, {}, archive())]}
    assert fetch("tiny:dev") == 2
    host.asked.clear()
    monkeypatch.setitem(PUBLIC, "twin", replace(TINY, name="twin"))
    assert (fetch("tiny"), fetch("twin")) == (2, 4)
    assert host.asked == []


def test_a_wrong_file_of_the_archive_is_asked_for_singly(host):
    altered = FILES["d.conllu"].replace(b"sold", b"told")
    host.answers = {
        "b.ptb": [BLOCKED],
        ARCHIVE: [(200, {}, archive(FILES | {"d.conllu": altered}))],
    }
    fetch("tiny:dev")
    host.asked.clear()
    assert fetch("tiny") == 2
    assert host.names() == ["d.conllu"]


@pytest.mark.parametrize(
    "answer",
    [(404, {}, b""), (200, {}, b"<html>"), (200, {"Content-Length": 999}, b"\x1f\x8b\x08")],
)
def test_an_unusable_archive_is_not_kept(host, tmp_path, answer):
    host.answers = {"b.ptb": [BLOCKED], ARCHIVE: [answer]}
    with pytest.raises(CorefscopeError, match="Try again at about"):
        fetch("tiny:dev")
    assert {path.suffix for path in (tmp_path / "cache").rglob("repository.*")} <= {".lock"}
    assert fetch("tiny:dev") == 2


def test_redirects_are_followed_and_a_circle_of_them_is_reported(host):
    host.answers = {
        "b.ptb": [(301, {"Location": "/moved"}, b"")],
        "/moved": [(302, {"Location": f"{host.url}/again"}, b"")],
        "/again": [(200, {}, FILES["b.ptb"])],
        "d.ptb": [(302, {"Location": "d.ptb"}, b"")] * 200,
    }
    assert fetch("tiny:dev") == 2
    assert host.names() == ["/again", "/moved", *DEV]
    with pytest.raises(CorefscopeError, match=r"d\.ptb: Exceeded maximum allowed redirects"):
        fetch("tiny:test")


def test_a_host_that_hangs_is_given_up_and_the_fetch_goes_on_later(host, monkeypatch):
    host.answers["d.ptb"] = [HANG] * 2
    with monkeypatch.context() as impatient:
        impatient.setattr(download, "ATTEMPTS", 2)
        impatient.setattr(download, "TIMEOUT_SECONDS", 0.5)
        with pytest.raises(CorefscopeError, match=r"nothing arrived for 0\.5 seconds"):
            fetch("tiny:test")
    assert fetch("tiny:test") == 1


def test_a_socks_proxy_is_used_or_refused_in_words(host, monkeypatch):
    monkeypatch.setenv("all_proxy", f"socks5://127.0.0.1:{host.server_port}")
    assert fetch("tiny:dev") == 2  # `no_proxy` spares this host.
    monkeypatch.setenv("all_proxy", f"socks4://127.0.0.1:{host.server_port}")
    with pytest.raises(CorefscopeError, match="proxy"):
        fetch("tiny:test")


@pytest.mark.parametrize(
    "answer",
    [
        DROP,
        (429, {}, b""),
        (429, {"Retry-After": "soon"}, b""),
        (200, {"Content-Length": 999}, b"cut sho"),
        (200, {}, b"<html>Sign in to this network</html>"),
    ],
)
def test_a_passing_failure_is_tried_again(host, answer):
    host.answers["b.ptb"] = [answer] * 2
    assert fetch("tiny:dev") == 2
    assert len(host.times("b.ptb")) == 3


def test_a_missing_file_is_asked_for_once(host):
    host.answers["b.ptb"] = [(404, {}, b"")]
    with pytest.raises(CorefscopeError, match=r"b\.ptb: the host answered 404"):
        fetch("tiny:dev")
    assert len(host.times("b.ptb")) == 1


def test_a_file_with_another_checksum_is_never_kept(host, home, tmp_path):
    altered = FILES["b.conllu"].replace(b"sold", b"told")
    host.answers["b.conllu"] = [(200, {}, altered)] * download.ATTEMPTS
    with pytest.raises(CorefscopeError, match=r"b\.conllu: .*SHA-256 differs"):
        fetch("tiny:dev")
    assert contents(home) == {}
    assert altered not in contents(tmp_path / "cache").values()


def test_a_host_that_is_down_gets_a_message(host):
    host.shutdown()
    host.server_close()
    with pytest.raises(CorefscopeError, match=r"Cannot download .*COREFSCOPE_MIRROR names another"):
        fetch("tiny:dev")


@pytest.mark.parametrize("spell", [str, Path.as_uri])
def test_a_folder_is_a_mirror_even_with_windows_line_ends(host, tmp_path, monkeypatch, spell):
    monkeypatch.setenv("COREFSCOPE_MIRROR", spell(tmp_path / "my mirror"))
    folder = tmp_path / "my mirror" / TINY.repository / TINY.commit
    folder.mkdir(parents=True)
    for name in DEV:
        (folder / name).write_bytes(FILES[name].replace(b"\n", b"\r\n"))
    assert fetch("tiny:dev") == 2
    with pytest.raises(CorefscopeError, match="laid out as OWNER/REPOSITORY/COMMIT/PATH"):
        fetch("tiny:test")
    (folder / "d.conllu").write_bytes(b"other")
    with pytest.raises(CorefscopeError, match="SHA-256 differs"):
        fetch("tiny:test")


@pytest.mark.parametrize(("most_bytes", "file"), [(100, r"\.(conllu|ptb)"), (1500, r"tiny\.json")])
def test_a_full_disk_leaves_the_store_as_it_was(host, home, most_bytes, file):
    fetch("tiny:test")
    before = contents(home)
    with full_disk(most_bytes), pytest.raises(CorefscopeError, match=f"Cannot write .*{file}"):
        fetch("tiny")
    assert contents(home) == before
    assert fetch("tiny") == 3


@pytest.mark.parametrize("downloaded", [False, True])
def test_a_kill_leaves_the_store_as_it_was(host, home, tmp_path, downloaded):
    if downloaded:
        fetch("tiny", store=Store(tmp_path / "other"))
    fetch("tiny:test")
    stamp = Store().stamp()
    tiny = (
        f"sys.path.append({str(Path(__file__).parents[2])!r})\n"
        "from support.mirror import TINY\n"
        "from corefscope.store.public.corpora import PUBLIC\n"
        "PUBLIC['tiny'] = TINY"
    )
    with halted_while_writing("fetch", "tiny", preparation=tiny):
        assert len(contents(home)) == 1 + downloaded
    assert Store().stamp() == stamp
    assert fetch("tiny") == 3
    assert list(contents(home)) == ["corpora/tiny.json"]


def test_a_users_corpus_of_the_same_name_is_replaced_only_on_request(host):
    Store().save_corpus(small_corpus("tiny"))
    with pytest.raises(CorefscopeError, match=r"another corpus named tiny\. --overwrite"):
        fetch("tiny:dev")
    assert host.asked == []
    fetch("tiny:dev", overwrite=True)
    assert list(Store().load_corpus("tiny").by_key) == ["b", "c"]


def test_overwrite_mends_a_damaged_corpus(host, home):
    fetch("tiny:dev")
    before = contents(home)
    path = Store().corpus_info("tiny").path
    path.write_bytes(path.read_bytes().replace(b"sold", b"told"))
    fetch("tiny:dev", overwrite=True)
    assert contents(home) == before


def test_the_command_gives_the_credit_and_says_what_it_stored(host, cli):
    first, again = cli("fetch", "tiny:dev"), cli("fetch", "TINY:dev")
    assert first.status == again.status == 0
    assert "Licence: Apache-2.0." in first.out and "Stored 2 documents as tiny:dev" in first.out
    assert "Size: 0.0 MB" in first.out and "Size" not in again.out
    assert "tiny:dev is in the store already" in again.out


@pytest.mark.parametrize(
    ("label", "message"),
    [("ontonotes", "Choose from: ontogum, gum, litbank"), ("litbank:dev", "It has no splits")],
)
def test_one_wrong_name_stops_the_command_before_any_download(host, cli, label, message):
    outcome = cli("fetch", "tiny", label)
    assert outcome.status == 2 and message in outcome.err
    assert host.asked == own(Store().corpora()) == []


def test_the_manifests_follow_gums_own_list_of_splits(shared):
    public = PUBLIC["gum"]
    listing = shared(f"data/{public.repository}/{public.commit}/splits.md").read_text("utf-8")
    sections = {
        part.split()[0].lower(): set(re.findall(r"GUM_\w+", part))
        for part in re.split(r"^## ", listing, flags=re.MULTILINE)[1:]
    }
    for name in ("gum", "ontogum"):
        for split in public.splits:
            stems = {Path(file.path).stem for file in PUBLIC[name].manifest(split)}
            assert stems == {stem for stem in sections[split] if "_reddit_" not in stem}


@pytest.mark.parametrize("name", ["ontogum", "gum", "litbank", "spanbert"])
def test_the_manifests_hold_the_real_files_checksums(shared, name):
    public = public_named(name)[0]
    root = shared(f"data/{public.repository}/{public.commit}")
    for file in public.manifest():
        data = (root / file.path).read_bytes()
        assert (len(data), hashlib.sha256(data).hexdigest()) == (file.size, file.sha256)


def test_ontogum_dev_has_the_entities_of_its_conll_edition(shared, home, monkeypatch):
    monkeypatch.setenv("COREFSCOPE_MIRROR", str(shared("data")))
    assert fetch("ontogum:dev") == 30
    fetched = Store().load_corpus("ontogum:dev").documents
    edition = read_corpus(shared("cases/ontogum-dev/gold.conll")).documents
    for ours, theirs in zip(fetched, edition, strict=True):
        assert set(chain(*ours.entities)) == set(chain(*theirs.entities))
        # There one span is in two entities, and the editions keep it in different ones.
        assert ours.entities == theirs.entities or ours.key == "GUM_bio_emperor"
    assert all(doc.tree_bits and doc.governors and doc.genre for doc in fetched)
