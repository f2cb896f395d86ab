"""Prints the table of bench/coz.sh, from a folder for each program."""
import json
import re
import statistics
import sys

from rounds import launches


def gains_by_pathtune(program, rounds):
    for number in range(1, rounds + 1):
        with open(f"{program}/trace.{number}.json") as file:
            yield json.load(file)["gain"]


def gains_by_coz(program):
    """An experiment's duration has Coz's own delays taken off. They come in pairs: without the speed-up, and with it."""
    with open(f"{program}/profile.coz") as file:
        durations = [int(found) for found in re.findall(r"\bduration=(\d+)", file.read())]
    return [1 - after / before for before, after in zip(durations[::2], durations[1::2])]


print("| Program | Measured gain | pathtune's error | Coz's error | pathtune's time | Coz's time |")
print("| --- | ---: | ---: | ---: | ---: | ---: |")
for program in sys.argv[1:]:
    before = launches(f"{program}/before")
    measured = 1 - statistics.median(launches(f"{program}/after")) / statistics.median(before)
    errors = [statistics.median(gains) - measured for gains in (gains_by_pathtune(program, len(before)), gains_by_coz(program))]
    times = [sum(launches(f"{program}/{tool}")) / len(before) for tool in ("pathtune", "coz")]
    cells = [f"{100 * measured:.1f}%"] + [f"{100 * error:+.1f}" for error in errors] + [f"{time:.1f} s" for time in times]
    print(f"| `{program}` | {' | '.join(cells)} |")
