"""Ctrl-C and SIGTERM at awkward moments. Each case has a process of its own."""

import subprocess
import sys

import pytest

SCRIPT = """
import signal, time
from quizgen.system.interrupts import stoppable, uninterrupted

def send(*_):
    signal.raise_signal(signal.{name})

signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    with stoppable():
        {body}
except KeyboardInterrupt:
    send()
    print("stopped")
"""


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
@pytest.mark.parametrize(
    ("body", "printed"),
    [
        ("send(); print('went on')", ["stopped"]),
        ("with uninterrupted(): send(); send(); print('finished')", ["finished", "stopped"]),
        # Python drops an exception in a finalizer, and wraps one in __set_name__.
        ("type('A', (), {'__del__': send})(); [time.sleep(0.1) for _ in range(600)]", ["stopped"]),
        ("type('A', (), {'a': type('B', (), {'__set_name__': send})()})", ["stopped"]),
    ],
)
def test_a_signal_always_stops_the_block_and_quietly(name, body, printed):
    script = SCRIPT.format(name=name, body=body)
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr, done.returncode) == (printed, "", 0)
