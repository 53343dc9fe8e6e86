"""Which rows may influence what: holdout, folds, validation, refitting and the test."""

from matplotlib.figure import Figure

from deckproof import formats, plot
from figures.diagram import Box, bar, board, box, link
from figures.experiments.selection import CrossValidation, ValidationCurve
from figures.experiments.split import Split
from figures.style import BESIDE, FIT, HELD, INK, QUIET, WIDE, arrow, label


def _parts(split: Split, held_out: str, last: str, look: str) -> list[tuple[int, str, str, str]]:
    return [
        (split.training, "Training", FIT, "tint"),
        (split.validation, held_out, HELD, "tint"),
        (split.test, last, INK, look),
    ]


@plot
def holdout_flow(split: Split) -> Figure:
    figure, axes = board(WIDE, 380)
    label(
        axes,
        0,
        18,
        "All the clients, shuffled and then divided, before anything is fitted",
        QUIET,
        dx=2,
        fontsize=18,
    )
    training, held_out, _ = bar(
        axes, Box(0, 46, WIDE, 110), _parts(split, "Held out", "Kept for later", "dashed")
    )
    model = box(
        axes,
        Box(training.width / 2 - 130, 260, 260, 110),
        "The fitted model",
        "has seen only\nthe training rows",
        FIT,
        "solid",
    )
    score = box(
        axes,
        Box(held_out.left, 260, held_out.width, 110),
        "Held-out error",
        "an estimate of\nthe error to come",
        HELD,
        "solid",
    )
    for source, target, text, colour in [
        (training, model, "fit", FIT),
        (held_out, score, "score", HELD),
    ]:
        x = source.at(0.5, 1)[0]
        arrow(axes, (x, 160), (x, target.top - 4), colour)
        label(axes, x, 206, text, colour, dx=12, fontsize=18)
    link(axes, model, score, "predict")
    return figure


@plot
def fold_grid(cross_validation: CrossValidation) -> Figure:
    result = cross_validation
    figure, axes = board(BESIDE, 470)
    width, height = 540 / result.folds, 365 / result.folds
    label(axes, 370, 20, f"The same rows, in {result.folds} folds", QUIET, fontsize=18)
    label(axes, BESIDE - 4, 20, "Error", QUIET, dx=-1, fontsize=18)
    for row, error in enumerate(result.example_errors):
        top = 48 + row * height
        label(axes, 0, top + height / 2 - 3, f"Round {row + 1}", QUIET, dx=2, fontsize=18)
        for fold in range(result.folds):
            cell = Box(104 + fold * width, top, width - 6, height - 8)
            box(
                axes,
                cell,
                *(("score", "", HELD, "solid") if fold == row else ("", "", FIT, "tint")),
            )
            if fold != row:
                label(axes, *cell.at(0.5, 0.52), "fit", FIT, fontsize=18)
        label(axes, BESIDE - 4, top + height / 2 - 3, formats.pct(error), HELD, dx=-1, fontsize=20)
    axes.plot([670, BESIDE - 2], [416, 416], color=INK, linewidth=1.5)
    label(axes, 640, 444, f"Mean, for $k={result.example_k}$", dx=-1, fontsize=18)
    label(
        axes,
        BESIDE - 4,
        444,
        formats.pct(result.example_mean),
        HELD,
        dx=-1,
        fontsize=20,
        fontweight=600,
    )
    return figure


@plot
def candidates_flow(validation_curve: ValidationCurve, split: Split) -> Figure:
    figure, axes = board(WIDE, 290)
    training = box(axes, Box(0, 6, 200, 278), "Training rows", f"{split.training:,} clients", FIT)
    held_out = box(
        axes,
        Box(540, 6, 230, 278),
        "Validation rows",
        f"the same {split.validation:,} clients\nfor every candidate",
        HELD,
    )
    for index, candidate in enumerate(validation_curve.short_list):
        wins = candidate == validation_curve.short_list_best
        model = box(
            axes, Box(280, 14 + 94 * index, 160, 74), f"$k={candidate.k}$", colour=FIT, look="solid"
        )
        score = box(
            axes,
            Box(850, model.top, 140, 74),
            formats.pct(candidate.validation),
            colour=HELD,
            look="solid" if wins else "dashed",
        )
        link(axes, training, model, "fit")
        link(axes, model, held_out, "predict")
        link(axes, held_out, score, "error")
        if wins:
            label(
                axes,
                *score.at(1, 0.5),
                "lowest:\nchoose this",
                HELD,
                dx=18,
                fontsize=18,
                fontweight=600,
            )
    return figure


@plot
def selection_pipeline() -> Figure:
    figure, axes = board(WIDE, 380)
    box(axes, Box(0, 2, 880, 376), colour=INK, look="dashed")
    label(
        axes, 20, 32, "Everything that built the model we chose", dx=2, fontsize=19, fontweight=600
    )
    training = box(axes, Box(24, 76, 230, 110), "Training labels", colour=FIT)
    fits = box(axes, Box(330, 76, 220, 110), "Fit each", "candidate", FIT)
    pick = box(axes, Box(626, 76, 230, 110), "Keep the one", "with the lowest error", INK)
    held_out = box(axes, Box(626, 262, 230, 96), "Validation labels", colour=HELD, look="solid")
    chosen = box(axes, Box(950, 76, 200, 110), "Chosen model", colour=FIT, look="solid")
    for start, end in [(training, fits), (fits, pick), (pick, chosen)]:
        link(axes, start, end)
    x = held_out.at(0.5, 0)[0]
    arrow(axes, (x, held_out.top - 4), (x, 190), HELD, linewidth=3)
    label(
        axes,
        *held_out.at(0, 0.5),
        "Change these labels, and\nanother model may win",
        HELD,
        dx=-24,
        fontsize=18,
    )
    return figure


@plot
def three_parts(split: Split) -> Figure:
    figure, axes = board(WIDE, 160)
    _, held_out, _ = bar(
        axes, Box(0, 58, WIDE + 2, 100), _parts(split, "Validation", "Test", "solid")
    )
    right = held_out.at(1, 0)[0] - 2
    axes.plot([2, 2, right, right], [50, 38, 38, 50], color=QUIET, linewidth=1.5)
    label(axes, right / 2, 38, "Development rows", QUIET, dy=6, fontsize=18)
    return figure


@plot
def refit_order(split: Split, cross_validation: CrossValidation) -> Figure:
    result = cross_validation
    figure, axes = board(WIDE, 390)
    closed = (split.test, "Test: closed", INK, "dashed")
    steps = [
        (
            "Choose",
            "in every round",
            [
                (result.fitted_rows, "Fit each candidate", FIT, "tint"),
                (result.scored_rows, "Score", HELD, "tint"),
                closed,
            ],
        ),
        (
            "Refit",
            "then freeze",
            [
                (
                    split.development,
                    f"Fit $k={result.best_k}$ and its scaling on all development rows",
                    FIT,
                    "solid",
                ),
                closed,
            ],
        ),
        (
            "Test",
            "once",
            [
                (split.development, "Nothing changes here any more", QUIET, "dashed"),
                (split.test, "Test: open", INK, "solid"),
            ],
        ),
    ]
    for index, (title, detail, parts) in enumerate(steps):
        top = 6 + 138 * index
        label(axes, 0, top + 36, f"{index + 1}. {title}", dx=2, fontsize=21, fontweight=600)
        label(axes, 28, top + 70, detail, QUIET, dx=2)
        bar(axes, Box(190, top, WIDE - 188, 102), parts)
    return figure


@plot
def tuning_cycle() -> Figure:
    figure, axes = board(WIDE, 370)
    box(axes, Box(0, 2, 800, 366), colour=QUIET, look="dashed")
    label(
        axes,
        20,
        32,
        "Development: every round uses the validation rows again",
        dx=2,
        fontsize=19,
        fontweight=600,
    )
    propose = box(axes, Box(24, 86, 216, 140), "Propose", "a hyperparameter:\na degree, a $k$", INK)
    fit = box(axes, Box(292, 86, 216, 140), "Fit", "parameters, on\ntraining rows", FIT)
    score = box(axes, Box(560, 86, 216, 140), "Score", "the proposal, on\nvalidation rows", HELD)
    test = box(
        axes,
        Box(934, 86, 216, 140),
        "Test",
        "once, on rows that\nnothing has touched",
        INK,
        "solid",
    )
    link(axes, propose, fit)
    link(axes, fit, score)
    link(axes, score, test)
    label(axes, 866, 156, "freeze", QUIET, dy=8)
    axes.plot([668, 668, 132], [230, 296, 296], color=HELD, linewidth=2)
    arrow(axes, (132, 297), (132, 230), HELD)
    label(axes, 400, 296, "learn from the score, and try again", HELD, dy=-10, fontsize=18)
    label(axes, *test.at(0.5, 1), "No arrow leads back", QUIET, dy=-16, fontsize=18)
    return figure
