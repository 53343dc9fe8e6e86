"""The files that a build has looked at, so that the next one can tell whether any has changed."""

from pathlib import Path

from deckproof.files import file_digest, read_source


class Seen:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.digests: dict[str, str | None] = {}  # None for a file that is absent

    def digest(self, file: str) -> str | None:
        if file not in self.digests:
            self.digests[file] = file_digest(self.root / file)
        return self.digests[file]

    def text(self, file: str) -> str:
        """Nothing, if the file is absent."""
        return read_source(self.root, file, "") if self.digest(file) else ""
