"""What the instructor should know about a build that succeeded."""

from collections.abc import Iterator

from deckproof.document.edition import Edition
from deckproof.errors import counted
from deckproof.writers.ink import ink_left_out
from deckproof.writers.notebooks.notebook import topics_with_cells

LISTED = 3


def remarks(edition: Edition) -> list[str]:
    found = [*_on_results(edition), *_on_topics(edition), *_on_remote_files(edition)]
    found += (f"The meeting `{p.meeting.name}` {p.warning}" for p in edition.plans if p.warning)
    found += (remark for deck in edition.decks for remark in ink_left_out(deck, edition))
    return [*found, *_on_notebooks(edition), *on_drafts(edition)]


def _on_notebooks(edition: Edition) -> Iterator[str]:
    for name in edition.course.settings.release_notebooks:
        if name in edition.published and not topics_with_cells(edition.published[name], edition):
            yield f"`{name}` gets no notebook, as the slides that students see have no cells."


def on_drafts(edition: Edition) -> Iterator[str]:
    for draft in edition.set_aside:
        first, *more = str(draft.problems[0]).split("\n")
        others = (
            f" `build {draft.name}` lists the rest."
            if more and draft.name in edition.course.topics
            else ""
        )
        yield f"Left out the draft `{draft.name}`, which has faults. {first}{others}"


def _on_results(edition: Edition) -> Iterator[str]:
    recorded = sum(result.recorded for result in edition.results.values())
    for source in (source for source in edition.sources.values() if source.absent):
        yield (
            f"Used the record in data/results/ for {recorded} of {len(edition.results)} "
            f"experiments: {source.shown} is absent and {source.absent}."
        )
    yield from edition.provenance.remarks
    if untied := sum(bool(n.fault) for own in edition.figure_numbers.values() for n in own):
        yield f"Figures draw {counted(untied, 'numeral')} tied to no result. `verify` lists them."
    told = "\n".join(str(draft.problems[0]) for draft in edition.set_aside)
    for fault in {str(problem): None for problem in edition.failures.values()}:
        if fault not in told:
            yield f"No deck of this build needs what failed here: {fault}"


def _on_topics(edition: Edition) -> Iterator[str]:
    if pages := edition.course.pages:
        more = f" and {len(pages) - LISTED} more" if pages[LISTED:] else ""
        yield f"Left out, as they are not slides: {', '.join(pages[:LISTED])}{more}."
    if names := {name: None for topic in edition.topics for name in topic.look.passed_over}:
        yield f"Options that a build does not follow: {', '.join(names)}."
    if found := {str(problem) for problem in edition.findings}:
        faults = counted(len(found), "fault")
        yield f"Plain topics have {faults} that Quarto lets pass. `check` lists them."


def _on_remote_files(edition: Edition) -> Iterator[str]:
    for url, problem in sorted(edition.media.unfetched.items()):
        yield f"{problem.place}: could not fetch {url} ({problem.message})"
    if edition.media.unfetched:
        yield "Until it can be fetched, an image shows as a link, and anything else is left out."
    pieces = (piece for slide in edition.slides for piece in slide.for_instructor)
    for file in {file: None for piece in pieces for file in piece.files if file.is_live}:
        yield f"{file.place}: needs the network when its slide opens: {file.address}"
