import io
import sys

import pytest

from quizgen.cli.command import prepare_streams, say


@pytest.mark.parametrize(
    ("system", "chosen", "written"),
    [
        ("win32", "", "⎡−1 Łuk\n".encode()),
        ("win32", "cp1252", b"\\u23a1\\u22121 \\u0141uk\n"),
        ("linux", "", b"\\u23a1\\u22121 \\u0141uk\n"),
    ],
)
def test_windows_redirects_in_utf_8_unless_told_otherwise(monkeypatch, system, chosen, written):
    file = io.TextIOWrapper(io.BytesIO(), "cp1252", newline="", write_through=True)
    with monkeypatch.context() as patch:
        patch.setenv("PYTHONIOENCODING", chosen)
        patch.setattr(sys, "platform", system)
        patch.setattr(sys, "stdout", file)
        patch.setattr(sys, "stderr", file)
        prepare_streams()
        say("⎡−1 Łuk")
    assert file.buffer.getvalue() == written
