/* A pipeline in which each stage puts a frame into the next one's window, and polls for its own with MPI_Win_test. */
#include "work.h"
JOB(capture) JOB(filter) JOB(encode)

int main(int argc, char **argv) {
  begin(&argc, &argv);
  int previous = (rank + size - 1) % size, next = (rank + 1) % size;
  char frame[8192] = {0}, *inbox;
  MPI_Group world, from, to;
  MPI_Win window;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Group_incl(world, 1, &previous, &from);
  MPI_Group_incl(world, 1, &next, &to);
  MPI_Win_allocate(sizeof frame, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &inbox, &window);
  for (int i = 0; i < 24; i++) {
    if (rank > 0) {
      MPI_Win_post(from, 0, window);
      for (int has_come = 0; !has_come;) MPI_Win_test(window, &has_come);
    }
    if (rank == 0) capture(10 * size_of(i));
    else if (rank < size - 1) filter(26 * size_of(i));
    else encode(17 * size_of(i));
    if (rank < size - 1) {
      MPI_Win_start(to, 0, window);
      MPI_Put(frame, sizeof frame, MPI_CHAR, next, 0, sizeof frame, MPI_CHAR, window);
      MPI_Win_complete(window);
    }
  }
  MPI_Win_free(&window);
  return end();
}
