"""Checks that a programmer can work from the plan for a recording, and prints its first advice.

    names.py PATHTUNE TRACE
"""
import json
import re
import subprocess
import sys

pathtune, trace = sys.argv[1:]

# The names that profiles of these applications are full of, and that nobody can start from.
NOT_OWN = re.compile(r"^\(|^(std|__gnu_cxx)::|^_*(int_)?(malloc|free|brk|mem(cpy|set|move)|sched_yield)|^_?Py[A-Z_]|^[sdcz]gemm_"
                     r"|^lib(c|m|z|blas|lapack|fftw3|petsc_real)\.so|_omp_fn|_MOD_|omp_outlined|caller unknown")


def ask(command, *flags):
    return json.loads(subprocess.run([pathtune, command, trace, "--format", "json", *flags], check=True, stdout=subprocess.PIPE).stdout)


def require(holds, fault):
    if not holds:
        sys.exit(fault)


advice = ask("advise")
plan = advice["recommendations"]
require(plan, "the plan is empty")
for planned in plan:
    name = planned["short_name"]
    require(len(name) <= 60, f"{name} is too long")
    require(not NOT_OWN.search(name), f"{name} is not the user's code")

typed = [f"--improve={planned['short_name']}={planned['improvement']}" for planned in plan]
require(abs(ask("whatif", *typed)["predicted"] / advice["predicted"] - 1) < 1e-6, "typed back, the plan gives another prediction")

if not any(".py" in (planned["source"] or "") for planned in plan):  # A script has no main.
    in_main = ask("advise", "--region", "main")
    names = [[planned["type"] for planned in each["recommendations"]] for each in (advice, in_main)]
    require(names[0] == names[1], f"--region main gives {names[1]} for {names[0]}")
    require(abs(in_main["gain"] - advice["gain"]) < 0.005, f"--region main gains {in_main['gain']} for {advice['gain']}")

first = plan[0]["short_name"]
for remedy in advice["remedies"]:
    if remedy["kind"] == "library" and remedy["short_name"] == plan[0]["short_name"]:
        first = f"{remedy['library']}, called from {first}"
print(first)
