"""Packages from conda-forge: installed once in the user's cache folder, and mended if damaged."""

import json
import os
import shutil
import tempfile
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

from deckproof.errors import Problem, Say
from deckproof.files import digest

CHANNELS = ["conda-forge"]
Installer = Callable[[list[str], Path], Coroutine[Any, Any, None]]


class NoBuild(Problem):
    """The channel has nothing for this platform."""


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("deckproof")


def prefix_of(specs: list[str]) -> Path:
    return cache_folder() / f"{specs[0].replace('==', '-')}-{digest(specs)[:8]}"


def installed(specs: list[str], installer: Installer, say: Say) -> Path:
    if not _is_whole(prefix := prefix_of(specs)):
        from filelock import FileLock

        prefix.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{prefix}.lock"):
            if not _is_whole(prefix):
                say(f"Installing {specs[0].replace('==', ' ')} in {prefix.parent}")
                _install(specs, installer, prefix)
    # Microsoft Store's Python writes to a private copy of the folder, which Quarto must be told of.
    return (prefix / "files.json").resolve().parent


async def with_dependencies(specs: list[str], prefix: Path) -> None:
    import rattler
    from rattler.exceptions import SolverError

    client, machine = rattler.Client.default_client(), rattler.VirtualPackage.detect()  # it retries
    try:
        gateway = rattler.Gateway(client=client)
        records = await rattler.solve(CHANNELS, specs, gateway, virtual_packages=machine)
    except SolverError as error:
        raise NoBuild(f"there is no {specs[0]} for this machine: {error}") from None
    with tempfile.TemporaryDirectory(dir=prefix.parent) as downloads:
        await rattler.install(records, prefix, Path(downloads), show_progress=False, client=client)


async def unpacked(specs: list[str], prefix: Path) -> None:
    """One archive for every platform, whatever it says that it needs."""
    import rattler
    from rattler.package_streaming import download_and_extract

    client = rattler.Client.default_client()
    found = await rattler.Gateway(client=client).query(CHANNELS, ["noarch"], specs, recursive=False)
    record = min((record for records in found for record in records), key=lambda r: r.file_name)
    await download_and_extract(client, record.url, prefix, record.sha256)


def _is_whole(prefix: Path) -> bool:
    """The list of files is written last, so an interrupted install has none."""
    try:
        sizes = json.loads((prefix / "files.json").read_bytes())
        return all(os.stat(f"{prefix}/{name}").st_size == size for name, size in sizes.items())
    except (OSError, ValueError, AttributeError):
        return False


def _install(specs: list[str], installer: Installer, prefix: Path) -> None:
    import asyncio

    shutil.rmtree(prefix, ignore_errors=True)
    try:
        asyncio.run(installer(specs, prefix))
    except Problem:
        raise
    except Exception as error:  # rattler's errors share no base class
        raise Problem(
            f"could not install {specs[0]}; the first build needs a network. {error}"
        ) from None
    sizes = {
        path.relative_to(prefix).as_posix(): path.stat().st_size
        for path in prefix.rglob("*")
        if path.is_file()
        and not {"deno_cache", "include", "man", "typst"} & set(path.parts[len(prefix.parts) :])
    }
    (prefix / "files.json").write_text(json.dumps(sizes), encoding="utf-8")
