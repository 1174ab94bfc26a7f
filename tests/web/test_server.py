import json
import os
import signal
import socket
import stat
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener, url2pathname

import pytest

from quizgen.cli import main
from quizgen.web.server import listening
from tests.web.teacher import serving, until

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and file modes")


def test_a_busy_port_gets_a_message(tmp_path, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["serve", "--port", str(port), "--out", str(tmp_path), "--no-browser"]) == 2
    assert f"Port {port} is in use" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("option", "value", "said"),
    [
        ("--port", "70000", "1 to 65535"),
        ("--bank", "file", "not a folder"),
        ("--out", "file", "Can"),
    ],
)
def test_other_bad_options_get_a_message(tmp_path, monkeypatch, capsys, option, value, said):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    assert main(["serve", "--no-browser", option, value]) == 2
    assert said in capsys.readouterr().err


@posix
def test_the_browser_is_given_a_private_file_and_not_our_window(tmp_path, monkeypatch, capfd):
    os.mkfifo(opened := tmp_path / "opened")
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho noise\nprintf %s "$1" >{opened}')
    browser.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(browser))
    with listening(0, tmp_path, [], 1, browser=True) as server:
        address = opened.read_text()
        assert capfd.readouterr().out == ""
        file = Path(url2pathname(urlsplit(address).path))
        assert server.url.partition("token=")[2] not in address
        assert server.url in file.read_text(encoding="utf-8")
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert not file.exists()


@posix
def test_ctrl_c_during_a_job_leaves_no_half_written_run(tmp_path):
    def hear_ctrl_c():  # a test run in the background inherits a deaf ear
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with serving(tmp_path, "--no-browser", preexec_fn=hear_ctrl_c) as (process, url):
        opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        with opener.open(url) as page:
            home = page.url

        def post(route, body):
            headers = {"Content-Type": "application/json"}
            with opener.open(Request(home + route, json.dumps(body).encode(), headers)) as answer:
                return json.load(answer)

        post("draft/start/empty", {})
        post("draft/add", {"id": "softmax/temperature"})
        draft = post("draft/settings", {"versions": 200, "formats": ["pdf"]})
        post("draft/make", {"revision": draft["revision"]})
        until(lambda: list(tmp_path.glob(".unfinished-*")))
        process.send_signal(signal.SIGINT)
        assert process.wait(120) == 0
    assert [path.name for path in tmp_path.iterdir()] == [".draft"]
