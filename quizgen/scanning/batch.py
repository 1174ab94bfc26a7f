"""Finding the scans among files, folders and zips, and naming all that is passed over."""

import shutil
import zlib
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

from quizgen.errors import QuizgenError
from quizgen.scanning.files import MAX_BYTES, MAX_PAGES, ScanFile, explaining_errors, open_file
from quizgen.sheet.store import RUN_FILE

MAX_DEPTH = 30  # folders and zips inside one another

_SYSTEM_FILES = {".DS_Store", "Thumbs.db", "desktop.ini", "__MACOSX"}


class Batch:
    """The `files` to read, and why each of the others is `refused`. Zips unpack into `scratch`."""

    def __init__(self, paths: list[Path], scratch: Path) -> None:
        self.files: list[ScanFile] = []
        self.refused: dict[str, str] = {}
        self._scratch = scratch
        self._folders: set[Path] = set()  # a link may lead back to one
        self._unpacked_files = self._unpacked_bytes = 0
        for path in paths:
            self._add(path, path.parent, () if path.is_dir() else (path.name,))

    def _add(self, path: Path, given: Path, names: tuple[str, ...]) -> None:
        """Take in `path`, which the teacher knows by these `names` under the folder `given`."""
        given = given if names else path
        try:
            with explaining_errors():
                if len(names) > MAX_DEPTH:
                    raise QuizgenError(f"It lies more than {MAX_DEPTH} folders or zips deep.")
                if path.is_dir():
                    inside = self._list_folder(path)
                elif _is_zip(path):
                    inside = self._unpack(path)
                else:
                    self.files.append(open_file(path, "/".join(names)))
                    return
        except QuizgenError as error:
            self.refused[str(given.joinpath(*names))] = str(error)
            return
        for name, each in inside:
            self._add(each, given, (*names, name))

    def _list_folder(self, folder: Path) -> list[tuple[str, Path]]:
        if (folder / RUN_FILE).is_file():
            raise QuizgenError("It is a run's folder, with papers that nobody has written on.")
        if folder.resolve() in self._folders:
            return []
        self._folders.add(folder.resolve())
        if paths := sorted(path for path in folder.iterdir() if not _is_system_file(path.name)):
            return [(path.name, path) for path in paths]
        raise QuizgenError("The folder is empty.")

    def _unpack(self, path: Path) -> list[tuple[str, Path]]:
        """Copy out a zip's files. They are stored by number, so their names lead nowhere."""
        try:
            with ZipFile(path) as archive:
                if "[Content_Types].xml" in archive.namelist():
                    raise QuizgenError("It is an Office document. Save it as a PDF.")
                files = (each for each in archive.infolist() if not each.is_dir())
                members = [each for each in files if not _is_system_file(each.filename)]
                if not members:
                    raise QuizgenError("The zip is empty.")
                if any(member.flag_bits & 1 for member in members):
                    raise QuizgenError("It is locked with a password. Unzip it first.")
                first = self._reserve(len(members), sum(each.file_size for each in members))
                found = []
                for number, member in enumerate(sorted(members, key=lambda m: m.filename), first):
                    copy = self._scratch / str(number)
                    with archive.open(member) as source, copy.open("wb") as target:
                        shutil.copyfileobj(source, target)
                    found.append((member.filename.lstrip("/"), copy))
                return found
        except (BadZipFile, NotImplementedError, zlib.error):
            raise QuizgenError("The zip is damaged, or of a rare kind. Unzip it first.") from None
        except OSError as error:
            raise QuizgenError(f"It cannot be unpacked: {error.strerror or error}.") from None

    def _reserve(self, files: int, size: int) -> int:
        """Count files against the limits for a batch, and return the number of the first."""
        if self._unpacked_files + files > MAX_PAGES or self._unpacked_bytes + size > MAX_BYTES:
            limit = f"{MAX_PAGES:,} files or {MAX_BYTES // 10**9} GB"
            raise QuizgenError(f"The zips unpack to more than {limit}. Scan smaller batches.")
        self._unpacked_files += files
        self._unpacked_bytes += size
        return self._unpacked_files - files


def _is_zip(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(2) == b"PK"


def _is_system_file(name: str) -> bool:
    """Whether macOS or Windows put it there for its own use."""
    return any(part in _SYSTEM_FILES or part.startswith("._") for part in PurePosixPath(name).parts)
