/* In each construct, by name, 200 ms of kernel lie on the critical path. */
#include <omp.h>
#include <string.h>
#include <time.h>

__attribute__((noinline)) void kernel(long milliseconds) {
  nanosleep(&(struct timespec){0, milliseconds * 1000000}, NULL);
  __asm__("");
}

static void descend(int depth) {
  if (depth == 0) return kernel(200);
#pragma omp task
  descend(depth - 1);
#pragma omp taskwait
}

/* The second kernel waits for the first only through an event. */
static void detach(void) {
  static char data;
  omp_event_handle_t event;
#pragma omp task detach(event) depend(out : data)
  data = 1;
#pragma omp task depend(in : data)
  kernel(100);
  kernel(100);
  omp_fulfill_event(event);
  kernel(20);
}

int main(int argc, char **argv) {
  const char *construct = argv[argc - 1];
  omp_nest_lock_t lock;
  omp_init_nest_lock(&lock);
  if (strcmp(construct, "teams") == 0) {
#pragma omp teams num_teams(1)
#pragma omp parallel num_threads(2)
    kernel(200);
    return 0;
  }
#pragma omp parallel num_threads(2)
  {
    int value = 0;
    if (strcmp(construct, "copyprivate") == 0) {
#pragma omp single copyprivate(value)
      kernel(200);
    } else if (strcmp(construct, "lock") == 0) {
      omp_set_nest_lock(&lock);
      kernel(100);
      omp_unset_nest_lock(&lock);
    } else if (strcmp(construct, "ordered") == 0) {
#pragma omp for ordered schedule(static, 1)
      for (int i = 0; i < 4; i++) {
#pragma omp ordered
        kernel(50);
      }
    } else if (strcmp(construct, "nested") == 0) {
#pragma omp parallel num_threads(2)
      kernel(200);
    } else if (strcmp(construct, "detach") == 0) {
#pragma omp master
      detach();
    } else if (omp_get_thread_num() == 0) {
      descend(3);
    }
  }
}
