"""Spends CPU time in every shape of Python code. The test finds the lines by their comments."""
import atexit
import ctypes
import multiprocessing
import sys
import threading
import time

SECONDS = 0.06


def spin(seconds=SECONDS):
    until = time.thread_time() + seconds
    while time.thread_time() < until:  # spin's loop
        sum(range(3000))  # spin's work


class Solver:
    def __init__(self):
        spin()  # init

    def step(self):
        for _ in range(1):  # outer loop
            for _ in range(1):  # inner loop
                spin()  # in both loops
            spin()  # in one loop
        spin()  # after the loops


def générateur():
    yield spin()  # generator


def anonymous():
    [
        spin()  # comprehension
        for _ in range(1)
    ]
    sorted([1], key=lambda _: spin())  # lambda


def called_back():
    spin()  # called back


def native():
    library = ctypes.CDLL(sys.argv[1])
    library.spin_in_c()  # without the GIL
    library.call_back(ctypes.CFUNCTYPE(None)(called_back))  # through C
    library.naps()  # first naps
    library.naps()  # second naps


def in_thread():
    spin()  # thread


def in_child(method):
    if method == "fork":
        spin()  # forked
    else:
        spin()  # spawned


def at_exit():
    spin()  # at exit


def short_lived():
    for name in "ab":  # The second function is made where the first was freed.
        names = {"spin": spin}
        exec(f"def made_{name}(): spin()", names)
        names.pop(f"made_{name}")()


if __name__ == "__main__":
    atexit.register(at_exit)
    Solver().step()  # solver
    list(générateur())  # list
    anonymous()  # anonymous
    native()  # native
    short_lived()
    workers = [multiprocessing.get_context(method).Process(target=in_child, args=[method]) for method in ["fork", "spawn"]]
    for worker in workers + [threading.Thread(target=in_thread)]:
        worker.start()
        worker.join()
    print("done")
