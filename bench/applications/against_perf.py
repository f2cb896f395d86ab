"""Prints one row of the table of bench/perf.sh, from perf.data and the recording "trace".

    against_perf.py PATHTUNE PROGRAM
"""
import collections
import json
import math
import os
import re
import subprocess
import sys

pathtune, program = sys.argv[1:]
code_file = "liblammps.so.0" if program == "lammps" else program

# A difference of 3.3 standard errors comes by chance once in a thousand comparisons.
MOST_ERRORS = 3.3
LEAST_SHARE = 0.02
TICKS_A_SECOND = 250


def run(*words, text=None):
    return subprocess.run(words, check=True, input=text, text=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL).stdout


def common_name(name):
    """Leaves out what only one of the two shows: a Fortran module, and the suffix of a compiler's clone."""
    return re.sub(r"^__\w+_MOD_|\.(constprop|isra|part|cold)[.\d]*| \[clone \.(constprop|isra|part|cold)[.\d]*\]", "", name)


def of_perf(key):
    report = run("perf", "report", "--stdio", "--quiet", "--no-demangle", "--dsos", code_file, "-t", "\t", "-F", f"sample,{key}")
    samples = collections.Counter()
    for row in run("c++filt", text=report).splitlines():
        if row.strip():
            count, name = row.split("\t", 1)
            samples[common_name(name.strip().removeprefix("[.] "))] += int(count)
    return samples


def of_pathtune(by):
    profile = json.loads(run(pathtune, "path", "trace", "--whole-run", "--leaves", "--by", by, "--format", "json"))["profile"]
    seconds = collections.Counter()
    for entry in profile:
        name = os.path.basename(entry["type"]) if by == "line" else common_name(entry["type"])
        seconds[name] += entry["total_time"]
    return seconds


def compare(samples, seconds):
    """Returns how many shares were compared, their largest difference in points, and pathtune's samples."""
    own = [name for name in samples if name in seconds or samples[name] >= LEAST_SHARE * samples.total()]
    theirs = sum(samples[name] for name in own)
    ours = sum(seconds[name] for name in own) * TICKS_A_SECOND
    if theirs < 0.8 * samples.total():
        sys.exit(f"pathtune has names for only {theirs} of perf's {samples.total()} samples")

    differences = []
    for name in own:
        their_share = samples[name] / theirs
        our_share = seconds[name] * TICKS_A_SECOND / ours
        if max(their_share, our_share) < LEAST_SHARE:
            continue
        pooled = (their_share * theirs + our_share * ours) / (theirs + ours)
        error = math.sqrt(pooled * (1 - pooled) * (1 / theirs + 1 / ours))
        if abs(our_share - their_share) > MOST_ERRORS * error:
            sys.exit(f"{name}: {our_share:.1%} against perf's {their_share:.1%}, with a standard error of {error:.1%}")
        differences.append(abs(our_share - their_share))
    return len(differences), f"{100 * max(differences):.1f} points", ours


functions, by_function, our_samples = compare(of_perf("sym"), of_pathtune("function"))
lines, by_line = "", "stripped"
if program != "lammps":
    lines, by_line, _ = compare(of_perf("srcline"), of_pathtune("line"))
print(f"| {program} | {our_samples:.0f} | {functions} | {by_function} | {lines} | {by_line} |")
