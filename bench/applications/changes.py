"""Prints one row of the table of bench/changes.sh, from the recordings and times in the folders small and full."""
import argparse
import fnmatch
import json
import random
import statistics
import subprocess

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("pathtune")
parser.add_argument("words")
parser.add_argument("--before", nargs="+", help="the names of the changed code before the change")
parser.add_argument("--after", nargs="+")
arguments = parser.parse_args()

RESAMPLES = 2000


def ask(command, trace, names, *flags):
    inclusive = [f"--inclusive={name}" for name in names]
    words = [arguments.pathtune, command, trace, "--whole-run", "--format", "json", *inclusive, *flags]
    return json.loads(subprocess.run(words, check=True, capture_output=True).stdout)


def seconds_in(trace, names):
    profile = ask("path", trace, names)["profile"]
    return sum(entry["total_time"] for entry in profile if any(fnmatch.fnmatchcase(entry["type"], name) for name in names))


def launches(name):
    with open(f"full/{name}.seconds") as file:
        return [float(ended) - float(began) for began, ended in map(str.split, file)]


def predicted_gain(trace, launch, share):
    """The launcher's own time is in no trace, so the saving is taken as a share of the whole launch, as the measured one is."""
    prediction = ask("whatif", trace, arguments.before, *[f"--improve={name}={share}" for name in arguments.before])
    return (prediction["makespan"] - prediction["predicted"]) / launch


def gain(befores, afters):
    return 1 - sum(afters) / sum(befores)


recorded = launches("unchanged")
numbers = range(1, len(recorded) + 1)
code_before = [seconds_in(f"small/before.{number}", arguments.before) for number in numbers]
code_after = [seconds_in(f"small/after.{number}", arguments.after) for number in numbers]
share = gain(code_before, code_after)
predictions = [predicted_gain(f"full/unchanged.{number}", launch, share) for number, launch in zip(numbers, recorded)]
rounds = list(zip(code_before, code_after, predictions, launches("before"), launches("after")))


def figures(some_rounds):
    """For other rounds than all, the prediction is scaled to their share, in which it is linear within that narrow range."""
    code_before, code_after, predictions, before, after = zip(*some_rounds)
    own_share = gain(code_before, code_after)
    predicted = statistics.mean(predictions) * own_share / share
    measured = gain(before, after)
    return own_share, predicted, measured, predicted - measured


# Each interval is the middle 95% of the figure over rounds drawn again with replacement.
chance = random.Random(1)
resampled = zip(*(figures(chance.choices(rounds, k=len(rounds))) for _ in range(RESAMPLES)))
cells = []
for figure, others, unit in zip(figures(rounds), resampled, ["%", "%", "%", ""]):
    cuts = statistics.quantiles(others, n=40)
    cells.append(f"{100 * figure:.1f}{unit} ({100 * cuts[0]:.1f} to {100 * cuts[-1]:.1f})")
print(f"| {arguments.words} | {statistics.median(launches('before')):.1f} s | {' | '.join(cells)} |")
