"""The command line. Each command acts on the course in the current folder."""

import gc
import io
import sys
from pathlib import Path
from typing import Any

import click

from deckproof import __version__
from deckproof.errors import Problem


class Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except Problem as problem:
            message = problem.report(Path.cwd())
        except BrokenPipeError:
            raise
        except OSError as error:
            message = ": ".join(
                str(part) for part in (error.filename, error.strerror or error) if part
            )
        click.echo(f"{click.style('error:', fg='red', bold=True)} {message}", err=True)
        sys.exit(1)


def _aside(text: str) -> None:
    """Progress, for the commands whose output is meant to be piped or pasted."""
    click.echo(text, err=True)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="deckproof")
def main() -> None:
    """Build lecture decks in which every number is computed and can be traced.

    Commands act on the course in the current folder. Building a course runs its Python.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    gc.set_threshold(100_000)  # a build makes many small nodes, and few cycles


@main.command()
@click.argument("name", required=False)
def build(name: str | None) -> None:
    """Build what changed: every deck, or just NAME."""
    from deckproof.commands.build import build

    build(Path.cwd(), click.echo, name or None)


@main.command()
@click.argument("name", required=False)
@click.option(
    "--port",
    default=4848,
    show_default=True,
    type=click.IntRange(0, 65535),
    help="0 takes any free port.",
)
@click.option("--open/--no-open", "opens", default=True, help="Open the preview in a browser.")
def serve(name: str | None, port: int, opens: bool) -> None:
    """Preview a draft that follows every save."""
    from deckproof.preview.server import serve

    serve(Path.cwd(), name or None, port, opens, click.echo)


@main.command()
def plan() -> None:
    """Print each meeting's pacing."""
    from deckproof.commands.plan import plan

    click.echo(plan(Path.cwd(), _aside))


@main.command()
def verify() -> None:
    """Recompute everything; compare with the record and decks."""
    from deckproof.commands.verify import verify

    click.echo(verify(Path.cwd(), click.echo))


@main.command()
@click.argument("ref", default="HEAD")
@click.option(
    "--page",
    metavar="FILE",
    default="",
    help="Also write each changed slide, before and after, as HTML.",
)
def diff(ref: str, page: str) -> None:
    """List the results, claims and cell output that changed since the git revision REF."""
    from deckproof.commands.diff import diff

    click.echo(diff(Path.cwd(), ref or "HEAD", Path(page) if page else None, _aside))


@main.command()
def check() -> None:
    """Check every slide's layout and accessibility in a browser."""
    from deckproof.commands.check import check

    click.echo(check(Path.cwd(), click.echo))


@main.command()
@click.argument("name", required=False)
def pdf(name: str | None) -> None:
    """Write student handouts and instructor booklets: all, or just NAME's."""
    from deckproof.commands.pdf import pdf

    click.echo(pdf(Path.cwd(), click.echo, name or None))


@main.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--blank", is_flag=True, help="Start from a minimal course, not the full one.")
def new(folder: Path, blank: bool) -> None:
    """Start a course in a new folder."""
    from deckproof.commands.new import new

    click.echo(new(folder, blank))


@main.command()
def clean() -> None:
    """Remove what builds have made in build/, and nothing else."""
    from deckproof.course.folder import require_course
    from deckproof.writers.folder import locked

    require_course(Path.cwd())
    with locked(Path.cwd(), click.echo) as folder:
        folder.clean()
