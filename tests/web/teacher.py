"""Using the page without a browser, and starting the real command."""

import re
import subprocess
import sys
import time
from contextlib import contextmanager

from quizgen.web.guard import Guard
from quizgen.web.routes import State
from quizgen.web.server import create_app

CLASS = b"id,name\n00417,Ann Lee\n00418,<b>Bo</b> Chen\n"

BANK = {
    "sum": """
title = "A sum"
minutes = 3
calculator = false
prompt = "Let $a = {{ a }}$ and $b = {{ b }}$."
given = { a = "integers(100, 999)", b = "integers(100, 999)" }
steps = { total = "a + b" }
parts = [{ ask = "Find $a + b$.", answer = "total", exact = true, points = 2 }]
""",
    "why": """
title = "Why add?"
minutes = 5
calculator = false
parts = [{ ask = "Why?", model = "To get $a + b$.", credit = "Any reason.", points = 3 }]
""",
}

RECIPE = """
title = "Sums"
seed = "fixed"
formats = ["html"]
instructions = "Write in *ink*."
room = 2

[[sections]]
title = "Numbers"
instructions = "No guessing."
questions = [{ id = "own/sum", set = { a = "20", b = "22" }, room = 3 }, "own/sum"]

[[sections]]
title = "Words"
questions = ["own/why"]
"""


def write_bank(folder):
    (folder / "own").mkdir(parents=True, exist_ok=True)
    for name, text in BANK.items():
        (folder / "own" / f"{name}.toml").write_text(text, encoding="utf-8")
    return folder


class Teacher:
    def __init__(self, out, port=8123, *, own_bank=True):
        self.out = out
        self.bank = write_bank(out.parent / "bank")
        self.state, self.guard = State(out, [self.bank] * own_bank, 1), Guard(port)
        self.app = create_app(self.state, self.guard)
        self.client = self.app.test_client()
        self.home = f"http://127.0.0.1:{port}{self.guard.prefix}/"
        self.welcome = self.client.get(self.guard.url)

    def get(self, route, **more):
        return self.client.get(self.home + route, buffered=True, **more)

    def post(self, route, body=None, headers=(), **more):
        more = more or {"json": body or {}}
        headers = {"Accept": "application/json", **dict(headers)}
        return self.client.post(self.home + route, headers=headers, **more)

    def upload(self, route, data, name="class.csv"):
        return self.post(route, data=data, query_string={"name": name})

    @property
    def draft(self):
        return self.get("draft").json

    def start_from(self, recipe=RECIPE):
        return self.upload("draft/start/upload", recipe.encode(), "mine.toml")

    def edit(self, action, row, **more):
        seen = [each["id"] for each in self.draft["rows"]]
        return self.post("draft/edit", {"action": action, "row": row, "seen": seen, **more})

    def finish(self, started):
        """The last status of the job that a request began."""
        assert started.status_code == 200, started.json
        return until(lambda: (job := self.get("job").json)["state"] != "running" and job)

    def make(self):
        job = self.finish(self.post("draft/make", {"revision": self.draft["revision"]}))
        assert job["state"] == "done", job
        return job["run"]


def until(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


@contextmanager
def serving(out, *arguments, **more):
    """The process of `quizgen serve`, and the address that it printed."""
    command = [sys.executable, "-m", "quizgen", "serve", "--jobs", "1", "--out", out, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", **more) as process:
        try:
            found = filter(None, (re.search(r"http://\S+", line) for line in process.stdout))
            yield process, next(found)[0]
        finally:
            process.terminate()
