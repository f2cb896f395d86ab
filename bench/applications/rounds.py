"""What the tables share that set predictions beside re-runs, over rounds in which the runs take turns."""
import random
import statistics

RESAMPLES = 2000


def launches(path):
    """Returns the seconds of each run that the function measure of common.sh has added to a file."""
    with open(f"{path}.seconds") as file:
        return [float(ended) - float(began) for began, ended in map(str.split, file)]


def gain(befores, afters):
    return 1 - sum(afters) / sum(befores)


def with_intervals(figures, rounds, units):
    """Words each of the figures of some rounds, with its middle 95% over rounds that are drawn again with replacement."""
    chance = random.Random(1)
    resampled = zip(*(figures(chance.choices(rounds, k=len(rounds))) for _ in range(RESAMPLES)))
    cells = []
    for figure, others, unit in zip(figures(rounds), resampled, units):
        cuts = statistics.quantiles(others, n=40)
        cells.append(f"{100 * figure:.1f}{unit} ({100 * cuts[0]:.1f} to {100 * cuts[-1]:.1f})")
    return cells
