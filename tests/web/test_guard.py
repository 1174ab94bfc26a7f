import io
import os
from zipfile import ZipFile

import pytest

from tests.web.teacher import Teacher


@pytest.fixture(scope="module")
def teacher(tmp_path_factory):
    teacher = Teacher(tmp_path_factory.mktemp("guard") / "output")
    teacher.start_from()
    teacher.run = teacher.make()
    return teacher


def test_the_token_buys_a_cookie_bound_to_this_port_and_a_secret_path(teacher):
    name, *attributes = teacher.welcome.headers["Set-Cookie"].split("; ")
    assert name.startswith("quizgen-8123=")
    assert set(attributes) == {"HttpOnly", "SameSite=Strict", f"Path={teacher.welcome.location}"}
    assert len(teacher.welcome.location) > 20


def test_every_route_refuses_a_stranger_and_tells_them_nothing(teacher):
    stranger = teacher.app.test_client()
    rules = list(teacher.app.url_map.iter_rules())
    assert len(rules) > 20
    for path in ["/", "/?token=", "/?token=é", *(rule.rule for rule in rules)]:
        for method in ("GET", "POST"):
            answer = stranger.open(f"http://127.0.0.1:8123{path}", method=method)
            assert answer.status_code == 403
            assert teacher.guard.prefix not in answer.text + str(answer.headers)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test:8123"},
        {"Host": "127.0.0.1:8124"},
        {"Origin": "http://127.0.0.1:8124"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_the_cookie_is_not_enough_from_elsewhere(teacher, headers):
    cookie = {"Cookie": teacher.welcome.headers["Set-Cookie"].partition(";")[0]}
    client, url = teacher.app.test_client(use_cookies=False), teacher.home
    assert client.get(f"{url}draft", headers=cookie).status_code == 200
    assert client.get(f"{url}draft", headers=cookie | headers).status_code == 403
    assert client.post(f"{url}draft/start/empty", headers=cookie | headers).status_code == 403
    assert teacher.draft["rows"]


def test_nothing_private_is_cached_and_no_script_runs_in_a_run_s_page(teacher):
    key = f"runs/{teacher.run}/files/keys/key-A.html"
    for route in ["", "draft", "sheet.toml", key, f"runs/{teacher.run}/with-answers.zip"]:
        answer = teacher.get(route)
        assert (answer.status_code, answer.headers["Cache-Control"]) == (200, "no-store")
    assert "unsafe" not in teacher.get("").headers["Content-Security-Policy"]
    assert teacher.get(f"{key}?view").headers["Content-Security-Policy"].endswith("; sandbox")
    assert teacher.get(key).headers["Content-Disposition"].startswith("attachment")


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_nothing_outside_a_run_is_served_or_written_even_through_a_link(teacher):
    outside, run = teacher.out.parent / "outside", teacher.out / teacher.run
    outside.mkdir()
    (outside / "private.txt").write_text("private", encoding="utf-8")
    (outside / "run.json").write_bytes((run / "run.json").read_bytes())
    (run / "keys" / "file.txt").symlink_to(outside / "private.txt")
    (run / "handouts" / "folder").symlink_to(outside)
    (run / "handouts" / "loop").symlink_to(run / "handouts" / "loop")
    (teacher.out / "linked").symlink_to(outside)

    inside = ["keys/file.txt", "handouts/folder/private.txt", "handouts/loop", "keys", "%00"]
    inside += ["../../outside/private.txt", "..%2F.draft%2Fsheet.toml", "x" * 5000]
    routes = [f"runs/{teacher.run}/files/{path}" for path in inside]
    routes += ["runs/linked", "runs/linked/files/private.txt", "runs/.draft/files/sheet.toml"]
    routes += ["runs/%2E%2E/files/outside/private.txt", "static/../pyproject.toml"]
    assert [route for route in routes if teacher.get(route).status_code != 404] == []
    assert "linked" not in teacher.get("runs").text.replace(str(teacher.out), "")
    with ZipFile(io.BytesIO(teacher.get(f"runs/{teacher.run}/with-answers.zip").data)) as archive:
        held = " ".join(archive.namelist())
    assert "key-A.html" in held
    assert ".txt" not in held

    (run / "marks").symlink_to(outside)
    job = teacher.finish(teacher.upload(f"runs/{teacher.run}/responses", b"id,1\n7,42\n"))
    assert "marks is a link" in job["error"]
    assert sorted(path.name for path in outside.iterdir()) == ["private.txt", "run.json"]
    assert teacher.get(f"runs/{teacher.run}").status_code == 200
