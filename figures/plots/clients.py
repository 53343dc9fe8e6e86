"""The clients themselves: how rare a yes is, what is known when, and what age says."""

import numpy as np
from matplotlib.figure import Figure

from deckproof import plot
from figures.diagram import Box, board, box
from figures.experiments.age_alone import AgeRates, Neighbourhood
from figures.experiments.bank import AgeTable
from figures.style import (
    BESIDE,
    DASHED,
    FIT,
    GREY,
    INK,
    LEAK,
    QUIET,
    TARGET,
    WIDE,
    arrow,
    canvas,
    label,
    only_x_axis,
    panel,
    percent,
    stack,
    tint,
    yes_and_no,
)


@plot
def client_dots(age_rates: AgeRates) -> Figure:
    figure, axes = board(BESIDE, 450)
    column, row = np.divmod(np.arange(age_rates.dots), 15)
    points = np.column_stack([12 + 26.8 * column, 62 + 26.8 * row])
    yes = np.arange(age_rates.dots) < age_rates.yes_dots
    yes_and_no(axes, points[yes], np.ones(yes.sum(), dtype=int), FIT, 15)
    yes_and_no(axes, points[~yes], np.zeros((~yes).sum(), dtype=int), GREY, 14)
    label(axes, 2, 24, "said yes", FIT, dx=1, fontsize=18, fontweight=600)
    label(axes, 120, 24, "said no", QUIET, dx=1, fontsize=18, fontweight=600)
    label(axes, BESIDE - 8, 24, f"one dot is {age_rates.clients_per_dot} clients", QUIET, dx=-1)
    return figure


@plot
def call_timeline() -> Figure:
    figure, axes = board(WIDE, 330)
    known = [
        ("The client", "age, job,\neducation, loans"),
        ("The history", "earlier calls and\nhow they ended"),
        ("The economy", "interest rate,\nemployment"),
    ]
    for index, (title, detail) in enumerate(known):
        box(axes, Box(210 * index, 108, 196, 140), title, detail, FIT)
    box(axes, Box(736, 108, 200, 140), "duration", "how long\nthe call lasted", LEAK)
    box(axes, Box(950, 108, 200, 140), "The answer", "yes or no:\nwhat we predict", TARGET)
    axes.plot([676, 676], [48, 292], color=INK, **DASHED)
    label(axes, 676, 22, "We predict here", fontsize=19, fontweight=600)
    label(axes, 308, 78, "Allowed as inputs", FIT, fontsize=18, fontweight=600)
    label(axes, 943, 78, "Not known yet", LEAK, fontsize=18, fontweight=600)
    arrow(axes, (0, 280), (WIDE - 2, 280))
    label(axes, 308, 306, "before the phone rings", QUIET)
    label(axes, 943, 306, "after the call ends", QUIET)
    return figure


@plot
def rate_by_age(ages: AgeTable, age_rates: AgeRates) -> Figure:
    figure = canvas(BESIDE, 470)
    top = panel(
        figure,
        (86, 180, 660, 275),
        xlim=(14, 101),
        ylim=(-0.05, 1.05),
        xticklabels=[],
        ylabel="Share who said yes",
    )
    thin = ages.clients < age_rates.few_clients
    area = 24 + ages.clients / 11
    top.scatter(ages.age[~thin], ages.rate[~thin], area[~thin], FIT, alpha=0.7, linewidths=0)
    top.plot(ages.age[thin], ages.rate[thin], "x", color=QUIET, markersize=7, markeredgewidth=1.8)
    percent(top.yaxis, [0, 0.5, 1])
    label(top, 42, 0.16, "larger dot, more clients", FIT, dy=14)
    label(top, 86, 1, f"a cross: under {age_rates.few_clients} clients", QUIET, dx=-14)
    bottom = panel(
        figure, (86, 64, 660, 96), xlim=(14, 101), xlabel="Age of the client", ylabel="Clients"
    )
    bottom.stairs(
        ages.clients, np.append(ages.age, ages.age[-1] + 1) - 0.5, fill=True, color=tint(FIT, 0.45)
    )
    bottom.set_yticks([0, 2000], ["0", "2,000"])
    figure.align_ylabels()
    return figure


@plot
def one_neighbourhood(neighbourhood: Neighbourhood) -> Figure:
    """Clients of one age are stacked, neighbours lowest, so the shading can leave out a tie."""
    near, age = neighbourhood.is_neighbour == 1, neighbourhood.age
    order = np.argsort(~near, kind="stable")
    level = np.empty(len(age))
    level[order] = stack(age[order].astype(float), 0.5)
    points, height = np.column_stack([age, level + 0.7]), max(level.max() + 1.5, 9)
    figure = canvas(WIDE, 350)
    axes = panel(
        figure,
        (8, 64, WIDE - 16, 246),
        xlim=(17, max(int(age.max()), 60) + 2),
        ylim=(0, height),
        xlabel="Age of the client",
    )
    only_x_axis(axes)
    reach, query = abs(age[near] - neighbourhood.query_age).max() + 0.5, neighbourhood.query_age
    span = np.arange(query - reach + 0.5, query + reach)
    tops = [height if near[age == a].all() else near[age == a].sum() + 0.2 for a in span]
    axes.stairs(tops, np.append(span, span[-1] + 1) - 0.5, fill=True, color=tint(FIT), zorder=0)
    axes.set_xticks([20, query, *range(40, int(axes.get_xlim()[1]), 10)])
    yes_and_no(axes, points[~near], neighbourhood.outcome[~near], GREY, 11)
    yes_and_no(axes, points[near], neighbourhood.outcome[near], FIT, 11)
    label(
        axes,
        query,
        height,
        f"$N_k(x)$: the {neighbourhood.k} nearest to age {query}",
        FIT,
        dy=6,
        fontweight=600,
        fontsize=18,
    )
    key = f"A training set of {neighbourhood.size} clients. Filled: said yes. Hollow: said no."
    label(axes, axes.get_xlim()[1], height, key, QUIET, dx=-1, dy=8)
    return figure
