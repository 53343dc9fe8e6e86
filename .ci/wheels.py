"""Check that each pin has a wheel for every Python and system that deckproof is meant for."""

import subprocess
import sys
import tempfile
from pathlib import Path

from packaging.requirements import Requirement

PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
GLIBCS = ["manylinux_2_28", "manylinux_2_27", "manylinux_2_26", "manylinux_2_24", "manylinux2014"]
SYSTEMS = [
    ("linux", [f"{glibc}_x86_64" for glibc in GLIBCS]),
    ("linux", [f"{glibc}_aarch64" for glibc in GLIBCS]),
    ("darwin", ["macosx_12_0_arm64"]),
    ("darwin", ["macosx_12_0_x86_64"]),
    ("win32", ["win_amd64"]),
]


def failure(python: str, system: str, platforms: list[str], folder: str) -> str:
    """pip would read a pin's marker as for the Python that runs it, so that is done here."""
    lines = (Path(__file__).parents[1] / "requirements.txt").read_text().splitlines()
    facts = {"python_version": python, "sys_platform": system}
    pins = [pin for pin in map(Requirement, lines) if not pin.marker or pin.marker.evaluate(facts)]
    command = [sys.executable, "-m", "pip", "download", "--only-binary=:all:", "--no-deps"]
    command += ["--no-cache-dir", "--dest", folder, "--python-version", python]
    command += [f"--platform={name}" for name in platforms]
    command += [f"{pin.name}{pin.specifier}" for pin in pins]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    errors = [line for line in done.stderr.splitlines() if line.startswith("ERROR")]
    return (
        f"Python {python} on {platforms[0]}: {errors[-1:] or done.stderr}"
        if done.returncode
        else ""
    )


def main() -> None:
    failures = []
    for system, platforms in SYSTEMS:
        with tempfile.TemporaryDirectory() as folder:
            failures += [failure(python, system, platforms, folder) for python in PYTHONS]
    if any(failures):
        sys.exit("\n".join(filter(None, failures)))
    print(f"Every pin has a wheel for {len(PYTHONS)} Pythons on {len(SYSTEMS)} systems.")


if __name__ == "__main__":
    main()
