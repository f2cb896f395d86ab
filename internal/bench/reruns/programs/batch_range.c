/* With C11's threads, the main thread opens a whole range of cells at once, and waits in the same section until all are done. */
#include "work.h"
#include <threads.h>
JOB(advect) JOB(ignite) JOB(output)

enum { CELLS = 36, MOST = 256 };
static mtx_t mutex;
static cnd_t opened, completed;
static int next, count, finished, is_stopping;

static int serve(void *unused) {
  for (;;) {
    mtx_lock(&mutex);
    while (next == count && !is_stopping) cnd_wait(&opened, &mutex);
    int cell = is_stopping ? -1 : next++;
    mtx_unlock(&mutex);
    if (cell < 0) return 0;

    if (cell == 1) ignite(100);
    else advect(8 * size_of(cell));

    mtx_lock(&mutex);
    if (++finished == count) cnd_signal(&completed);
    mtx_unlock(&mutex);
  }
}

int main(int argc, char **argv) {
  begin(&argc, &argv);
  mtx_init(&mutex, mtx_plain);
  cnd_init(&opened);
  cnd_init(&completed);
  thrd_t workers[MOST];
  for (int i = 0; i < threads(); i++) thrd_create(&workers[i], serve, NULL);

  for (int step = 0; step < 4; step++) {
    mtx_lock(&mutex);
    next = finished = 0;
    count = CELLS;
    cnd_broadcast(&opened);
    while (finished < count) cnd_wait(&completed, &mutex);
    mtx_unlock(&mutex);
    output(15);
  }

  mtx_lock(&mutex);
  is_stopping = 1;
  cnd_broadcast(&opened);
  mtx_unlock(&mutex);
  for (int i = 0; i < threads(); i++) thrd_join(workers[i], NULL);
  return end();
}
