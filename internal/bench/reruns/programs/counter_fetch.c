/* Ranks take their jobs from a counter, by MPI_Fetch_and_op. A second one beside it only counts the large jobs. */
#include "work.h"
JOB(screen) JOB(integrate)

int main(int argc, char **argv) {
  begin(&argc, &argv);
  enum { NEXT_JOB, LARGE_JOBS };
  const long one = 1;
  long job, earlier, *counters;
  MPI_Win window;
  MPI_Win_allocate(2 * sizeof job, sizeof job, MPI_INFO_NULL, MPI_COMM_WORLD, &counters, &window);
  counters[NEXT_JOB] = counters[LARGE_JOBS] = 0;
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_lock_all(0, window);
  for (;;) {
    MPI_Fetch_and_op(&one, &job, MPI_LONG, 0, NEXT_JOB, MPI_SUM, window);
    MPI_Win_flush(0, window);
    if (job >= 160) break;
    if (job % 16 != 3 || job > 110) {
      screen(10 * size_of(job));
      continue;
    }
    integrate(150 * size_of(job));
    MPI_Fetch_and_op(&one, &earlier, MPI_LONG, 0, LARGE_JOBS, MPI_SUM, window);
    MPI_Win_flush(0, window);
  }
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
  return end();
}
