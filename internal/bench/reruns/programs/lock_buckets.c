/* A table with a bucket on each of two ranks. Two kinds of ranks insert at rates of their own, so that tuning one kind
 * changes the order at the locks. All look things up in a second window, under shared locks, which make nobody wait. */
#include "work.h"
JOB(parse) JOB(align) JOB(rehash) JOB(compare)

int main(int argc, char **argv) {
  begin(&argc, &argv);
  long entries[32] = {0}, *buckets, *index;
  MPI_Win table, lookup;
  MPI_Win_allocate(sizeof entries, sizeof(long), MPI_INFO_NULL, MPI_COMM_WORLD, &buckets, &table);
  MPI_Win_allocate(sizeof entries, sizeof(long), MPI_INFO_NULL, MPI_COMM_WORLD, &index, &lookup);
  for (int i = 0; i < (rank % 2 ? 12 : 30); i++) {
    if (rank % 2) align(50 * jitter(i));
    else parse(7 * jitter(i));
    MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, lookup);
    MPI_Get(entries, 32, MPI_LONG, 0, 0, 32, MPI_LONG, lookup);
    MPI_Win_flush(0, lookup);
    compare(3);
    MPI_Win_unlock(0, lookup);

    int owner = i % 3 == 0;
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, owner, 0, table);
    MPI_Accumulate(entries, 32, MPI_LONG, owner, 0, 32, MPI_LONG, MPI_SUM, table);
    MPI_Win_flush(owner, table);
    rehash(4);
    MPI_Win_unlock(owner, table);
  }
  MPI_Win_free(&lookup);
  MPI_Win_free(&table);
  return end();
}
