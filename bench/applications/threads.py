"""Prints the rows of one program for bench/threads.sh, from the recordings and times in the working folder."""
import json
import os
import statistics
import subprocess
import sys

from rounds import gain, launches, with_intervals

pathtune, words = sys.argv[1:]


def predicted_times(threads, number):
    """Returns the seconds on one thread and on two, from a recording on one of those."""
    other = 3 - threads
    command = [pathtune, "whatif", f"recorded{threads}.{number}", f"--threads={other}", "--format", "json"]
    prediction = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    times = {threads: prediction["makespan"], other: prediction["predicted"]}
    return times[1], times[2]


def figures(rounds):
    predicted_on_one, predicted_on_two, on_one, on_two = zip(*rounds)
    predicted = gain(predicted_on_one, predicted_on_two)
    measured = gain(on_one, on_two)
    return predicted, measured, predicted - measured


measured_times = list(zip(launches("plain1"), launches("plain2")))
for threads in (2, 1):
    if os.path.exists(f"recorded{threads}.1"):
        rounds = [predicted_times(threads, number) + times for number, times in enumerate(measured_times, start=1)]
        cells = with_intervals(figures, rounds, ["%", "%", ""])
        print(f"| {words} | {statistics.median(launches('plain1')):.1f} s | {threads} | {' | '.join(cells)} |")
