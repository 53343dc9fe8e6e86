"""Download a data file, from inside zip archives if need be. Nothing unchecked is kept."""

import tempfile
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from deckproof.course import web
from deckproof.errors import Problem, Say
from deckproof.files import MAX_DATA_BYTES

TIMEOUT_SECONDS = 15
MAX_NESTING = 3


def download(url: str, target: Path, check: Callable[[Path], object], say: Say) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".download-") as folder:
            file = Path(folder, "answer")
            web.save(url, file, MAX_DATA_BYTES, TIMEOUT_SECONDS, say)
            with file.open("rb") as opened:
                start = opened.read(512)
            if start.lstrip().startswith(b"<"):
                raise Problem("the server answered with an HTML page, not with data.")
            if start.startswith(b"PK\3\4") and not _is_workbook(file):
                if not (member := _unpack(file, target.name, MAX_NESTING)):
                    raise Problem(f"the archive holds no {target.name}.")
                file = member
            check(file)
            file.replace(target)
    except (zipfile.BadZipFile, zlib.error):
        raise Problem("the archive is cut off or damaged.") from None
    except OSError as error:
        raise Problem(f"{error.strerror or error}.") from None


def _is_workbook(file: Path) -> bool:
    """An Excel file is a zip archive too."""
    with zipfile.ZipFile(file) as archive:
        return "xl/workbook.xml" in archive.namelist()


def _unpack(archive: Path, name: str, depth: int) -> Path | None:
    """Members are saved under names of our own, so an archive cannot choose where they go."""
    file = archive.with_name(f"member-{depth}")
    with zipfile.ZipFile(archive) as opened:
        members = [m for m in opened.infolist() if not m.filename.startswith("__MACOSX")]
        wanted = [m for m in members if PurePosixPath(m.filename).name == name]
        nested = [m for m in members if depth > 1 and m.filename.endswith(".zip")]
        for member in wanted or nested:
            with opened.open(member) as stream:
                web.copy(stream, file, member.file_size, MAX_DATA_BYTES)
            if found := file if wanted else _unpack(file, name, depth - 1):
                return found
    return None
