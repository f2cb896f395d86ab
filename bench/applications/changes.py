"""Prints one row of the table of bench/changes.sh, from the recordings and times in the folders small and full."""
import argparse
import fnmatch
import json
import statistics
import subprocess

from rounds import gain, launches, with_intervals

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("pathtune")
parser.add_argument("words")
parser.add_argument("--before", nargs="+", help="the names of the changed code before the change")
parser.add_argument("--after", nargs="+")
arguments = parser.parse_args()


def ask(command, trace, names, *flags):
    inclusive = [f"--inclusive={name}" for name in names]
    words = [arguments.pathtune, command, trace, "--whole-run", "--format", "json", *inclusive, *flags]
    return json.loads(subprocess.run(words, check=True, capture_output=True).stdout)


def seconds_in(trace, names):
    profile = ask("path", trace, names)["profile"]
    return sum(entry["total_time"] for entry in profile if any(fnmatch.fnmatchcase(entry["type"], name) for name in names))


def predicted_gain(trace, launch, share):
    """The launcher's own time is in no trace, so the saving is taken as a share of the whole launch, as the measured one is."""
    prediction = ask("whatif", trace, arguments.before, *[f"--improve={name}={share}" for name in arguments.before])
    return (prediction["makespan"] - prediction["predicted"]) / launch


recorded = launches("full/unchanged")
numbers = range(1, len(recorded) + 1)
code_before = [seconds_in(f"small/before.{number}", arguments.before) for number in numbers]
code_after = [seconds_in(f"small/after.{number}", arguments.after) for number in numbers]
share = gain(code_before, code_after)
predictions = [predicted_gain(f"full/unchanged.{number}", launch, share) for number, launch in zip(numbers, recorded)]
rounds = list(zip(code_before, code_after, predictions, launches("full/before"), launches("full/after")))


def figures(some_rounds):
    """For other rounds than all, the prediction is scaled to their share, in which it is linear within that narrow range."""
    code_before, code_after, predictions, before, after = zip(*some_rounds)
    own_share = gain(code_before, code_after)
    predicted = statistics.mean(predictions) * own_share / share
    measured = gain(before, after)
    return own_share, predicted, measured, predicted - measured


cells = with_intervals(figures, rounds, ["%", "%", "%", ""])
print(f"| {arguments.words} | {statistics.median(launches('full/before')):.1f} s | {' | '.join(cells)} |")
