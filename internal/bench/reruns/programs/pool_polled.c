/* Workers take pages from a queue and count those that are done. The main thread sleeps until the count is full. */
#include "work.h"

#include <pthread.h>
#include <unistd.h>

JOB(render_text) JOB(render_map) JOB(bind_volume)

enum { VOLUMES = 2, PAGES = 16, MOST_THREADS = 64 };
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t filled = PTHREAD_COND_INITIALIZER;
static int put_pages, taken_pages;
static _Atomic int done_pages;

static void put(void) {
  pthread_mutex_lock(&mutex);
  put_pages++;
  pthread_cond_signal(&filled);
  pthread_mutex_unlock(&mutex);
}

static int take(void) {
  pthread_mutex_lock(&mutex);
  while (taken_pages == put_pages) pthread_cond_wait(&filled, &mutex);
  int page = taken_pages++;
  pthread_mutex_unlock(&mutex);
  return page;
}

static void *render(void *unused) {
  for (int page = take(); page < VOLUMES * PAGES; page = take()) {
    page % PAGES == 1 ? render_map(200) : render_text(25 * size_of(page));
    done_pages++;
  }
  return NULL;
}

int main(int argc, char **argv) {
  pthread_t workers[MOST_THREADS];
  begin(&argc, &argv);
  for (int i = 0; i < threads(); i++) pthread_create(&workers[i], NULL, render, NULL);
  for (int volume = 1; volume <= VOLUMES; volume++) {
    for (int page = 0; page < PAGES; page++) put();
    while (done_pages < volume * PAGES) usleep(2000);
    bind_volume(30);
  }
  for (int i = 0; i < threads(); i++) put(); // A page beyond the last tells a worker to stop.
  for (int i = 0; i < threads(); i++) pthread_join(workers[i], NULL);
  return end();
}
