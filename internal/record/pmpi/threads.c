/* The threads that a sampled program starts are sampled too. */
#include "recorder.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

struct start {
  void *(*function)(void *), *argument;
};

static void *run_thread(void *given) {
  struct start start = *(struct start *)given;
  free(given);
  if (step_inside()) {
    start_sampling();
    step_outside();
  }
  return start.function(start.argument);
}

CALL(pthread_create);
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *), void *argument) {
  struct start *start = self.is_sampled && !self.is_inside ? malloc(sizeof *start) : NULL;
  if (!start) return REAL(pthread_create)(thread, attributes, function, argument);
  *start = (struct start){function, argument};
  int result = REAL(pthread_create)(thread, attributes, run_thread, start);
  if (result != 0) free(start);
  return result;
}
