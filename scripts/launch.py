"""Sets quizgen up in .venv/, and opens the teacher's page. The start-* files run this.

It uses the standard library alone, and only syntax that Python 3.6 can read, so that an old Python
gets far enough to say that it is too old.
"""

import argparse
import hashlib
import importlib.util
import json
import os
import re
import subprocess
import sys
import time
import webbrowser
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

OLDEST_PYTHON = (3, 11)
TOO_OLD = 3  # the exit status after which a start-* file says how to get Python

if sys.version_info < OLDEST_PYTHON:
    print(f"This is Python {sys.version.split()[0]}, which is too old for quizgen.")
    print("Get Python 3.13 from https://www.python.org/downloads/")
    sys.exit(TOO_OLD)

ROOT = Path(__file__).resolve().parent.parent
RUNS = "quizgen-runs"  # in the home folder, since Documents is often synced to a cloud
PIP = ("-m", "pip", "--disable-pip-version-check", "--no-input")


class SetUpError(Exception):
    """Says what went wrong, and what to do."""


class Environment:
    """The virtual environment of one copy of quizgen."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.folder = root / ".venv"
        self.python = self.folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        self._record = self.folder / "installed.json"
        self._unfinished = self.folder / "unfinished"
        self._log = self.folder / "set-up.log"

    def has(self, extras: set[str]) -> bool:
        """Whether quizgen can run with these extras, even if its folder has been moved."""
        return (
            self._recorded("pyproject") == self._digest()
            and extras <= set(self._recorded("extras").split())
            and not self._unfinished.exists()
            and self._succeeds("-S", "-c", "")
        )

    def has_moved(self) -> bool:
        """If so, its commands still name the old folder. Only its Python works."""
        return self._recorded("root") not in ("", str(self.root))

    def install(self, extras: set[str]) -> None:
        """Install quizgen with these extras, and with those that it had before."""
        extras = extras | set(self._recorded("extras").split())
        say("Setting quizgen up. This needs the internet, and takes a few minutes, once.")
        fresh = self._unfinished.exists() or self.has_moved() or not self._succeeds(*PIP, "-V")
        if fresh:
            self._create()
        self._unfinished.touch()
        wanted = f".[{','.join(sorted(extras))}]" if extras else "."
        if not self._step("Installing packages", *PIP, "install", "--prefer-binary", "-e", wanted):
            if not fresh:  # what worked before still works
                self._unfinished.unlink()
            raise self._failure(
                "The packages could not be installed. Start again, which often helps.\n"
                "If it does not, check your internet connection.\n"
                "If you are online, they may not be built for this Python yet.\n"
                "Install Python 3.13 (64-bit), and start again."
            )
        self._link_relatively()
        self._step("Preparing a quick start", "-m", "compileall", "-q", "quizgen")
        record = {"root": str(self.root), "pyproject": self._digest(), "extras": " ".join(extras)}
        self._record.write_text(json.dumps(record), "utf-8")
        self._unfinished.unlink()

    def _create(self) -> None:
        if not importlib.util.find_spec("ensurepip"):
            raise SetUpError(
                "A part of Python is missing. Type this in a terminal, and start again:\n"
                f"  sudo apt install python3.{sys.version_info.minor}-venv"
            )
        import venv

        say("  Making a place for the packages")
        venv.create(self.folder, clear=True, symlinks=os.name != "nt")
        self._unfinished.touch()
        if not self._step("Installing pip", "-m", "ensurepip", "--default-pip"):
            raise self._failure("Python could not install pip. Install Python again.")

    def _link_relatively(self) -> None:
        """Replace pip's absolute path to quizgen with a relative one.

        That holds when the folder is moved. It also has no accents, which Python 3.11 on Windows
        would read in the wrong encoding.
        """
        packages = "Lib/site-packages" if os.name == "nt" else "lib/python*/site-packages"
        for link in self.folder.glob(f"{packages}/*quizgen.pth"):
            link.write_text(os.path.relpath(self.root, link.parent) + "\n", "ascii")

    def _step(self, title: str, *arguments: str) -> bool:
        """Run Python into the log, with progress in a terminal. Returns whether it succeeded."""
        say(f"  {title}")
        command, began = [str(self.python), "-I", "-u", "-X", "utf8", *arguments], time.monotonic()
        with self._log.open("wb") as log:
            process = subprocess.Popen(
                command, cwd=self.root, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        with process:
            while process.poll() is None:
                show_status(f"    {time.monotonic() - began:.0f} s  {pip_stage(self._logged())}")
                time.sleep(0.25)
        show_status("")
        return process.returncode == 0

    def _failure(self, advice: str) -> SetUpError:
        last = "\n".join(self._logged().splitlines()[-8:])
        return SetUpError(f"{last}\n\n{advice}\nThe whole log is in {self._log}")

    def _logged(self) -> str:
        return self._log.read_text("utf-8", "replace")

    def _succeeds(self, *arguments: str) -> bool:
        with suppress(OSError):
            command = [str(self.python), "-I", *arguments]
            return subprocess.run(command, input=b"", capture_output=True).returncode == 0
        return False

    def _recorded(self, key: str) -> str:
        with suppress(OSError, ValueError, KeyError):
            return str(json.loads(self._record.read_bytes())[key])
        return ""

    def _digest(self) -> str:
        return hashlib.sha256((self.root / "pyproject.toml").read_bytes()).hexdigest()


def say(text: str) -> None:
    """Print to standard error, so that standard output is quizgen's alone."""
    print(text, file=sys.stderr, flush=True)


def show_status(text: str) -> None:
    """Write over the last status, in a terminal."""
    if sys.stderr.isatty():
        print(f"{text:70.70}", end="\r", file=sys.stderr, flush=True)


def pip_stage(log: str) -> str:
    """Return what pip is doing, from what it has printed so far."""
    names = re.findall(r"(?m)^Collecting ([\w.-]+)", log)
    if not names:
        return ""
    if "Installing collected packages" in log:
        return f"unpacking {len(set(names))} packages"
    fetched = re.findall(r"(?m)^ *(?:Collecting|Downloading) ([\w.]+)", log)
    return f"fetching {fetched[-1]}"


@contextmanager
def lock(path: Path) -> Iterator[bool]:
    """Yield whether this process got the lock. The system frees it when the process ends."""
    with path.open("ab") as file:
        taken = True
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            taken = False
        yield taken


def set_up(environment: Environment, extras: set[str], *, with_commands: bool) -> None:
    """Install what is missing, after any other window that is doing so."""

    def is_ready() -> bool:
        return environment.has(extras) and not (with_commands and environment.has_moved())

    while not is_ready():
        with lock(environment.root / ".venv.lock") as taken:
            if taken:
                if not is_ready():
                    environment.install(extras)
                return
        show_status("Waiting for another window, which is setting quizgen up")
        time.sleep(1)


def choose_runs_folder(root: Path, home: Path) -> Path:
    """Return the folder for runs, and tell of any that are inside quizgen's own folder.

    Those are never moved, since the user's scripts may name them, and never copied, since a run
    would then have two mark books.
    """
    inside, outside = root / "output", home / RUNS
    work = sorted(
        {
            path.relative_to(inside).parts[0]
            for pattern in ("*/run.json", "questions/*")
            for path in inside.glob(pattern)
        }
    )
    if not work:
        return outside
    if outside.exists():
        say(f"These are in {inside}, so the page does not list them: {', '.join(work)}.")
        say(f"To see them there, move them to {outside}.\n")
        return outside
    say(f"Your runs are in {inside}, which is inside quizgen's own folder.")
    say(f"Before you delete or replace that folder, move them to {outside}.\n")
    return inside


def address_of(door: Path) -> str:
    """Return what to open for the file that leads to the page, as `Server.open_browser` does."""
    link = re.search('href="(.*?)"', door.read_text("utf-8"))
    return link[1] if link and sys.platform == "win32" else door.absolute().as_uri()


def serve(environment: Environment, runs: Path, options: Sequence[str]) -> int:
    """Run the teacher's page, or open it again if another window runs it. Returns the status."""
    drafts = runs / ".draft"
    drafts.mkdir(parents=True, exist_ok=True)
    with lock(drafts / "launcher.lock") as taken:
        doors = sorted(drafts.glob("open-*.html"), key=lambda path: path.stat().st_mtime)
        if not taken:
            say("quizgen is running in another window. To start it afresh, close that one first.")
            if doors:
                webbrowser.open(address_of(doors[-1]))
            return 0
        for door in doors:  # left by a window that was closed
            door.unlink()
        say("Starting quizgen. Keep this window open while you work.")
        command = [str(environment.python), "-I", "-m", "quizgen", "serve", "--out", str(runs)]
        server = subprocess.Popen([*command, *options])
        while True:
            with suppress(KeyboardInterrupt):  # the server hears it too, and tidies up
                return server.wait()


def main() -> int:
    parser = argparse.ArgumentParser(
        description="Open the teacher's page. Other options go to quizgen serve.",
        allow_abbrev=False,
    )
    parser.add_argument("--out", type=Path, help=f"where runs go (default: ~/{RUNS})")
    parser.add_argument("--set-up", metavar="EXTRAS", help="only install, as in scan,heads")
    args, options = parser.parse_known_args()
    environment = Environment(ROOT)
    try:
        if args.set_up is not None:
            set_up(environment, set(args.set_up.split(",")) - {""}, with_commands=True)
            return 0
        set_up(environment, {"scan"}, with_commands=False)
        return serve(environment, args.out or choose_runs_folder(ROOT, Path.home()), options)
    except SetUpError as error:
        say(f"\n{error}")
    except OSError as error:
        say(f"\nquizgen cannot use {error.filename or ROOT}: {error.strerror}.")
        say("Close any other quizgen window. Keep quizgen in a folder of your own, and try again.")
    except KeyboardInterrupt:
        say("\nStopped. The next start sets quizgen up again.")
        return 130
    return 2


if __name__ == "__main__":
    sys.exit(main())
