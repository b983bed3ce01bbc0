"""Only the owner gets in."""

import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from corefscope_dashboard import access
from support.dashboard import TOKEN, settle

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "MDEyMzQ1Njc4OWFiY2RlZg==",
}
COOKIE = {"Cookie": "=".join(access.cookie_for(TOKEN))}


def status(dashboard, path, headers=None, method="GET"):
    with closing(HTTPConnection("127.0.0.1", urlsplit(dashboard.url).port)) as connection:
        connection.request(method, path, headers=headers or {})
        return connection.getresponse().status


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's table of sockets")
def test_it_listens_on_loopback_only(sample_dashboard):
    port = f":{urlsplit(sample_dashboard.url).port:04X}"
    tables = (path.read_text(encoding="ascii") for path in Path("/proc/net").glob("tcp*"))
    rows = [line.split() for text in tables for line in text.splitlines()]
    listening = [row[1] for row in rows if row[1].endswith(port) and row[3] == "0A"]
    assert listening == [f"0100007F{port}"]


@pytest.mark.parametrize(
    ("path", "headers", "admitted"),
    [
        ("/", {}, 200),
        ("/errors", {}, 200),
        ("/_stcore/health", {}, 200),
        ("/assets/plotly.min.js", {}, 200),
        ("/_stcore/stream", UPGRADE, 101),
    ],
)
def test_every_route_needs_the_token_or_its_cookie(sample_dashboard, path, headers, admitted):
    wrong_cookie = {"Cookie": f"{access.cookie_for(TOKEN)[0]}=é"}
    for query, more in [("", {}), ("?token=", {}), ("?token=%C3%A9", {}), ("", wrong_cookie)]:
        assert status(sample_dashboard, path + query, headers | more) == 403
    assert status(sample_dashboard, path, method="POST") == 403
    assert status(sample_dashboard, f"{path}?token={TOKEN}", headers) == admitted
    assert status(sample_dashboard, path, headers | COOKIE) == admitted


@pytest.mark.parametrize(
    ("host", "origin", "page", "session"),
    [
        ("127.0.0.1:{port}", "http://127.0.0.1:{port}", 200, 101),
        ("localhost:9", "http://localhost:9", 200, 101),  # Through a tunnel.
        ("other.example:{port}", "http://other.example:{port}", 403, 403),
        ("127.0.0.1:{port}", "http://127.0.0.1:9", 403, 403),
        ("localhost:{port}", "null", 403, 403),
    ],
)
def test_only_its_own_pages_get_a_page_or_a_session(sample_dashboard, host, origin, page, session):
    port = urlsplit(sample_dashboard.url).port
    headers = {"Host": host.format(port=port), "Origin": origin.format(port=port), **COOKIE}
    assert status(sample_dashboard, "/", headers) == page
    assert status(sample_dashboard, "/_stcore/stream", headers | UPGRADE) == session


def test_the_browser_is_let_in_unasked_and_the_token_is_shown_nowhere_else(
    sample_dashboard, page, monkeypatch
):
    page.context.clear_cookies()
    bookmark = f"{sample_dashboard.url}/errors?corpus=sample&type=extra_mention"
    page.goto(bookmark)
    expect(page.locator("body")).to_contain_text("only for its owner")

    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    access.open_in_browser(f"{bookmark}&token={TOKEN}", 1)
    page.goto(opened[0], wait_until="commit")
    page.wait_for_url(bookmark)
    settle(page)
    assert page.request.get(bookmark).status == 200

    launcher = psutil.Process(sample_dashboard.process.pid)
    arguments = [word for each in (launcher, *launcher.children()) for word in each.cmdline()]
    assert TOKEN not in " ".join([*opened, *arguments, page.url, page.content()])
    first, *rest = sample_dashboard.log.splitlines()
    assert first == f"corefscope is at {sample_dashboard.url}/?token={TOKEN}  (Ctrl+C stops it)"
    assert TOKEN not in "".join(rest)


@pytest.mark.skipif(sys.platform != "linux", reason="moves the user's state folder, as Linux can")
def test_the_token_is_random_private_and_the_same_after_a_restart(tmp_path, monkeypatch):
    monkeypatch.delenv("COREFSCOPE_TOKEN", raising=False)
    tokens = []
    for user in ("ada", "ada", "tom"):
        monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / user))
        tokens.append(access.owners_token())
    assert tokens[0] == tokens[1] != tokens[2] and len(tokens[0]) == 48
    assert not any(path.stat().st_mode & 0o077 for path in tmp_path.rglob("*"))
