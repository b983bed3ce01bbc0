from threading import Barrier

import pytest

import corefscope
from corefscope import CorefscopeError, CorefscopeWarning
from corefscope.store import Store
from corefscope.systems import chat
from support.endpoint import completion, marked, mock_endpoint

KEY = "sk-a-secret-of-the-test"
TEXTS = {"a": "Ida left. She ran.", "b": "Ida came back. She sat.", "c": "Then Ida ate. She slept."}
ENTITIES = {"a": (((0, 0), (3, 3)),), "b": (((0, 0), (4, 4)),), "c": (((1, 1), (4, 4)),)}


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("COREFSCOPE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setattr(chat, "FIRST_WAIT_SECONDS", 0.001)
    with mock_endpoint() as running:
        yield running


def predict(server, texts=TEXTS, **options):
    corpus = corefscope.load_corpus(text=texts)
    return corefscope.predict(corpus, model="openai:org/m", base_url=server.url, **options)


def entities(run):
    return {key: run.entities(key) for key in run.predictions}


def test_requests_run_side_by_side_and_are_paid_for_once(server):
    together = Barrier(3, timeout=20)
    server.reply = lambda text: (together.wait(), marked(text))[1]
    run, again = predict(server), predict(server)
    assert entities(run) == entities(again) == ENTITIES
    assert sorted(request["text"] for request in server.requests) == sorted(TEXTS.values())
    assert {request["key"] for request in server.requests} == {f"Bearer {KEY}"}
    assert again.provenance.words_per_second == pytest.approx(run.provenance.words_per_second, 0.01)
    assert (run.name, run.provenance.model) == ("m", "openai:org/m")


def test_a_rate_limit_is_waited_out(server):
    busy = (429, {"error": {"message": "Slow down"}})
    server.reply = lambda text: busy if len(server.requests) <= 10 else marked(text)
    assert entities(predict(server)) == ENTITIES


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((500, {"error": {"message": "Out of memory"}}), "answered 500: Out of memory"),
        ((400, {"error": {"message": "It exceeds the context size"}}), "exceeds the context size"),
        ((200, {"error": "Overloaded"}), "not a chat completion: Overloaded"),
        ((307, {}, {"Location": "/elsewhere"}), "answered 307"),
        (completion("", "length"), "before it began to answer"),
        (completion(None), "answer is empty"),
        (completion("Ida", "error"), "did not finish"),
    ],
)
def test_a_failed_request_is_no_refusal_and_only_it_is_sent_again(server, reply, cause):
    server.reply = lambda text: reply if text == TEXTS["b"] else marked(text)
    with pytest.raises(CorefscopeError, match=f"1 of 3 documents.*For b.*{cause}.*2 answers are"):
        predict(server)
    server.reply, server.requests = marked, []
    assert entities(predict(server)) == ENTITIES
    assert [request["text"] for request in server.requests] == [TEXTS["b"]]


def test_a_refusal_is_one(server):
    server.reply = lambda text: completion("I cannot.") if text == TEXTS["b"] else marked(text)
    with pytest.warns(CorefscopeWarning, match="refusal for 1 document"):
        assert predict(server).predictions["b"].alignment.refused


@pytest.mark.parametrize(("status", "code"), [(401, "invalid_key"), (429, "insufficient_quota")])
def test_a_bad_account_stops_the_other_requests_and_its_key_is_not_shown(server, status, code):
    server.reply = lambda _: (status, {"error": {"message": f"Not with {KEY}", "code": code}})
    with pytest.raises(CorefscopeError, match=r"3 of 3.*Not with \[key\]"):
        predict(server, parallel=1)
    assert {request["text"] for request in server.requests} == {TEXTS["a"]}


def test_a_text_is_never_cut_silently(server):
    server.reply = lambda text: completion(text, usage={"prompt_tokens": 512})
    with pytest.raises(CorefscopeError, match="too long: the server read only 512 tokens"):
        predict(server, "Ida ran. " * 400)
    server.reply = lambda _: completion("[Ida](#cluster_0) left.", "length")
    with pytest.warns(CorefscopeWarning) as caught:
        predict(server, TEXTS["a"])
    assert "limit of tokens" in str(caught[0].message)
    server.reply = marked
    assert predict(server, TEXTS["a"], request={"max_tokens": 99}).entities("text") == ENTITIES["a"]
    assert server.requests[-1]["max_tokens"] == 99


def test_the_command_stores_a_run_without_the_key(server, cli, tmp_path):
    (text := tmp_path / "story.txt").write_bytes(b"Ida left.\r\nShe ran.")
    (prompt := tmp_path / "prompt.txt").write_text('Mark {"it"}. Text:\n{text}')
    result = cli("predict", text, "--model=openai:m", "--base-url", server.url, "--prompt", prompt)
    assert result.status == 0, result.err
    assert "words a second" in result.out
    content = server.requests[0]["messages"][0]["content"]
    assert content == 'Mark {"it"}. Text:\nIda left.\r\nShe ran.'
    run = Store().load_run("m", "story")
    assert run.entities("story") == ENTITIES["a"]
    assert run.provenance.words_per_second > 0
    assert Store().load_corpus("story").documents[0].original.text == "Ida left.\r\nShe ran."
    files = [file for file in tmp_path.rglob("*") if file.is_file()]
    assert not any(KEY.encode() in file.read_bytes() for file in files)
    assert all(file.stat().st_mode & 0o077 == 0 for file in (tmp_path / "cache").rglob("*"))


def test_a_key_that_the_server_repeats_is_not_cached(server, tmp_path):
    server.reply = lambda text: completion(f"[Ida](#1) left. [She](#1) ran.\n\nSent by {KEY}")
    predict(server, TEXTS["a"])
    (cached,) = (tmp_path / "cache").rglob("answers/*.json")
    assert "Sent by [key]" in cached.read_text()


def test_there_is_no_default_address_and_none_with_a_secret(server, cli, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    assert "There is no default" in cli("predict", "sample", "--model", "openai:m").err
    for url in (server.url.replace("//", f"//me:{KEY}@"), f"{server.url}?key={KEY}"):
        result = cli("predict", "sample", "--model", "openai:m", "--base-url", url)
        assert result.status == 2
        assert KEY not in result.out + result.err
    assert not server.requests
