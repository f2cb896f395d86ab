"""Makes and frees frames, code and threads as fast as it can, and ends while threads still run."""
import asyncio
import sys
import threading
import time
import zlib


def deep(levels):
    return levels and deep(levels - 1) + 1


def through_c(levels):
    return levels and sum(map(through_c, [levels - 1])) + 1


def fails():
    yield 1
    raise ValueError


async def waits():
    await asyncio.sleep(0)


def churn():
    deep(800)
    through_c(100)
    exec("def made(): return [x for x in range(9)]\nmade()", {})
    try:
        list(fails())
    except ValueError:
        asyncio.run(waits())


def for_ever():
    while True:
        zlib.compress(bytes(100000))


class Late:
    def __del__(self):
        sum(range(1000000))


late = Late()
threading.Thread(target=for_ever, daemon=True).start()
until = time.monotonic() + float(sys.argv[1])
while time.monotonic() < until:
    thread = threading.Thread(target=churn)
    thread.start()
    churn()
    thread.join()
print("done")
