"""Lets heat spread over a plate whose rows are shared among the ranks."""
import numpy
from mpi4py import MPI

world = MPI.COMM_WORLD
above, below = (world.rank - 1) % world.size, (world.rank + 1) % world.size
plate = numpy.random.default_rng(world.rank).random((300, 600))
for step in range(10000):
    world.Sendrecv(plate[1], above, recvbuf=plate[-1], source=below)
    world.Sendrecv(plate[-2], below, recvbuf=plate[0], source=above)
    plate[1:-1, 1:-1] = (plate[:-2, 1:-1] + plate[2:, 1:-1] + plate[1:-1, :-2] + plate[1:-1, 2:]) / 4
    heat = world.allreduce(float(plate[1:-1].sum()))
if world.rank == 0:
    print(repr(heat))
