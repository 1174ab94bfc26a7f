"""A call leaves its caller's process as it found it."""

import subprocess
import sys

PROGRAM = r"""
import csv, decimal, gc, locale, logging, os, random, signal, sys, tempfile, threading
from pathlib import Path
import numpy
from PIL import Image, ImageFile
import quizgen

def state():
    loggers = map(logging.getLogger, ["", "weasyprint", "fontTools", "PIL", "pikepdf"])
    return {
        "environment": dict(os.environ),
        "folders": (os.getcwd(), tempfile.gettempdir(), list(sys.path)),
        "Pillow": (ImageFile.LOAD_TRUNCATED_IMAGES, Image.MAX_IMAGE_PIXELS),
        "logging": [
            (log.propagate, [h for h in log.handlers if not isinstance(h, logging.NullHandler)])
            for log in loggers
        ] + [logging.root.level, logging.root.manager.disable],
        "garbage": (gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()),
        "signals": [signal.getsignal(s) for s in (signal.SIGINT, signal.SIGTERM)],
        "limits": (sys.getrecursionlimit(), csv.field_size_limit(), sys.get_int_max_str_digits()),
        "numbers": (numpy.geterr(), numpy.get_printoptions(), decimal.getcontext().prec),
        "chance": (random.getstate(), numpy.random.get_state()[1].tolist()),
        "locale": locale.setlocale(locale.LC_ALL),
        "streams": (sys.stdout, sys.stderr, sys.stdout.encoding, sys.excepthook),
        "threads": threading.active_count(),
    }

ImageFile.LOAD_TRUNCATED_IMAGES = True
gc.set_threshold(701, 11, 12)
with open("class.csv", "w") as file:
    file.write("id,name\n1,Ann\n")
with open("answers.csv", "w") as file:
    file.write("id,1a\n1,2\n")
asked = {"questions": ["attention/one-head"], "seed": "1"}
paper = {"kind": "quiz", "roster": "class.csv", "instructions": r"$\underbrace{x}_{y}$"}
calls = {
    "make": lambda: quizgen.make(out="run", versions=1, formats=["pdf", "docx"], **asked, **paper),
    "scan": lambda: quizgen.scan("run", [*Path("run/handouts/students").glob("*.pdf")]),
    "mark": lambda: quizgen.mark("run", ["answers.csv"]),
    "practice": lambda: quizgen.practice(out="practice.html", **asked),
}
for name, call in calls.items():
    before = state()
    call()
    print(name, *(what for what, now in state().items() if now != before[what]))
"""


def test_no_job_changes_the_settings_of_the_process(tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )
    assert done.stdout.splitlines() == ["make", "scan", "mark", "practice"], done.stderr
