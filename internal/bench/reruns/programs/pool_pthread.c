/* A pool of pthreads whose jobs submit jobs. A worker keeps the mutex from the end of one job to the start of the next. */
#include "work.h"
#include <pthread.h>
JOB(list_folder) JOB(hash_file) JOB(unpack)

enum { FOLDERS = 8, FILES = 14, MOST = 256 };
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_jobs = PTHREAD_COND_INITIALIZER, is_idle = PTHREAD_COND_INITIALIZER;
static int jobs[MOST], head, tail, unfinished, is_stopping;

static void submit(int job) {
  pthread_mutex_lock(&mutex);
  jobs[tail++] = job;
  unfinished++;
  pthread_cond_signal(&has_jobs);
  pthread_mutex_unlock(&mutex);
}

/* The first numbers are folders, and the rest their files. */
static void run(int job) {
  if (job < FOLDERS) {
    list_folder(12);
    for (int i = 0; i < FILES; i++) submit(FOLDERS + job * FILES + i);
  } else if (job == FOLDERS + 2) {
    unpack(320);
  } else {
    hash_file(10 * size_of(job));
  }
}

static void *serve(void *unused) {
  pthread_mutex_lock(&mutex);
  for (;;) {
    while (head == tail && !is_stopping) pthread_cond_wait(&has_jobs, &mutex);
    if (head == tail) break;
    int job = jobs[head++];
    pthread_mutex_unlock(&mutex);
    run(job);
    pthread_mutex_lock(&mutex);
    if (--unfinished == 0) pthread_cond_signal(&is_idle);
  }
  pthread_mutex_unlock(&mutex);
  return NULL;
}

int main(int argc, char **argv) {
  begin(&argc, &argv);
  pthread_t workers[MOST];
  for (int i = 0; i < threads(); i++) pthread_create(&workers[i], NULL, serve, NULL);
  for (int i = 0; i < FOLDERS; i++) submit(i);

  pthread_mutex_lock(&mutex);
  while (unfinished > 0) pthread_cond_wait(&is_idle, &mutex);
  is_stopping = 1;
  pthread_cond_broadcast(&has_jobs);
  pthread_mutex_unlock(&mutex);
  for (int i = 0; i < threads(); i++) pthread_join(workers[i], NULL);
  return end();
}
