"""Prints what CPython itself knows of the lines and loops in some modules of its library, as JSON."""
import ast
import dis
import importlib
import json
import sys


def codes_in(code):
    table = code.co_linetable if sys.version_info >= (3, 10) else code.co_lnotab
    starts = {offset // 2: line for offset, line in dis.findlinestarts(code) if line}
    yield {"FirstLine": code.co_firstlineno, "Table": table.hex(), "Starts": starts}
    for constant in code.co_consts:
        if isinstance(constant, type(code)):
            yield from codes_in(constant)


def note_loops(node, loop, loops):
    """Gives the first line of each statement that of the innermost loop around it."""
    inner = node.lineno if isinstance(node, (ast.For, ast.AsyncFor, ast.While)) else loop
    if isinstance(node, ast.stmt):
        loops[node.lineno] = inner
    for child in ast.iter_child_nodes(node):
        note_loops(child, loop if isinstance(node, ast.stmt) and child in getattr(node, "orelse", []) else inner, loops)


files = []
for name in ["argparse", "difflib", "_pydecimal", "tokenize", "asyncio.base_events", "pydoc", "tarfile"]:
    path = importlib.import_module(name).__file__
    with open(path, encoding="utf-8") as file:
        text = file.read()
    loops = {}
    note_loops(ast.parse(text), 0, loops)
    files.append({"Path": path, "Codes": list(codes_in(compile(text, path, "exec"))), "Loops": loops})
json.dump({"Minor": sys.version_info.minor, "Files": files}, sys.stdout)
