import re
import socket
import subprocess
import sys
from importlib.resources import files

import pytest
from streamlit import config
from streamlit.testing.v1 import AppTest

from corefscope.problems import CorefscopeError
from corefscope_dashboard import parsing, saving, widgets
from corefscope_dashboard.messages import markdown_text
from corefscope_dashboard.server import free_port, streamlit_options
from corefscope_dashboard.views import overview


def test_streamlit_knows_every_option_and_its_four_defaults_are_off():
    options = streamlit_options("127.0.0.1", 8501)
    assert set(options) <= set(config.get_config_options())
    assert options["server.address"] == "127.0.0.1"
    assert options["browser.gatherUsageStats"] is False
    assert options["server.showEmailPrompt"] is False
    assert options["client.showErrorDetails"] == "none"


def test_streamlit_still_has_every_element_that_the_styles_and_scripts_name():
    ours = (
        path.read_text("utf-8") for path in (files("corefscope_dashboard") / "static").iterdir()
    )
    named = set(re.findall(r'data-testid="?(\w+)', "".join(ours)))
    bundles = (files("streamlit") / "static" / "static" / "js").glob("*.js")
    theirs = {name for path in bundles for name in re.findall(rb"\bst[A-Z]\w+", path.read_bytes())}
    assert named and {name.encode() for name in named} <= theirs


def test_a_port_in_use_gets_a_message():
    with socket.create_server(("127.0.0.1", 0)) as mine:
        port = mine.getsockname()[1]
        with pytest.raises(CorefscopeError, match=f"Port {port} is in use"):
            free_port("127.0.0.1", port)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--system", "a.conll"], "--system needs --gold"),
        (["--host", " "], "--host is empty"),
        (["--runs", __file__], "--runs needs a folder"),
    ],
)
def test_bad_flags_get_a_message(cli, arguments, message):
    outcome = cli("dashboard", *arguments)
    assert outcome.status == 2
    assert message in outcome.err


def test_a_bad_file_starts_no_server(home, tmp_path):
    gold = tmp_path / "gold.jsonlines"
    gold.write_text('{"doc_key": "a", "sentences": [["x"]], "clusters": [[[0, 5]]]}', "utf-8")
    command = [sys.executable, "-m", "corefscope", "dashboard", "--port", "0", "--no-browser"]
    done = subprocess.run([*command, "--gold", gold], capture_output=True, text=True, timeout=90)
    assert (done.returncode, done.stdout) == (2, "")
    assert "gold.jsonlines" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_fault_in_a_page_goes_to_the_log_and_not_the_page(home, monkeypatch, caplog):
    monkeypatch.setattr(overview, "render", lambda: 1 / 0)
    app = AppTest.from_file(str(files("corefscope_dashboard") / "app.py"), default_timeout=90).run()
    assert not app.exception
    assert ["bug in corefscope" in message.value for message in app.error] == [True]
    assert "ZeroDivisionError" in caplog.text


def test_the_navigation_is_there_before_a_long_parse(home, monkeypatch):
    drawn = []
    monkeypatch.setattr(widgets, "show_html", lambda html, key, **more: drawn.append(key))
    monkeypatch.setattr(saving, "store_id", lambda: drawn.append("navigation"))
    monkeypatch.setattr(parsing, "wait_with_progress", lambda chosen: drawn.append("parse"))
    monkeypatch.setattr(overview, "render", lambda: None)
    AppTest.from_file(str(files("corefscope_dashboard") / "app.py"), default_timeout=90).run()
    assert drawn == ["navigation", "parse", "summary"]


def test_users_text_is_no_markdown():
    assert markdown_text("*a* [b](c)\n<i>") == r"\*a\* \[b\]\(c\) \<i\>"
    assert markdown_text(":smile:") == "\\:\u2060smile\\:"
