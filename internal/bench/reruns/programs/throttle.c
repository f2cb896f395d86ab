/* Each file gets a thread of its own, and a semaphore keeps more than a few from running at once. */
#include "work.h"

#include <pthread.h>
#include <semaphore.h>

JOB(convert_video) JOB(convert_image)

enum { FILES = 24 };
static sem_t slots;

static void *convert(void *number) {
  if ((long)number == 1) {
    convert_video(600);
  } else {
    convert_image(55 * size_of((long)number));
  }
  sem_post(&slots);
  return NULL;
}

int main(int argc, char **argv) {
  pthread_t converters[FILES];
  begin(&argc, &argv);
  sem_init(&slots, 0, threads());
  for (long file = 0; file < FILES; file++) {
    sem_wait(&slots);
    pthread_create(&converters[file], NULL, convert, (void *)file);
  }
  for (int file = 0; file < FILES; file++) pthread_join(converters[file], NULL);
  return end();
}
