/* A reader fills a ring of semaphores, several workers compress its blocks, and a writer takes those in their first order. */
#include "work.h"
#include <pthread.h>
#include <semaphore.h>
JOB(read_block) JOB(deflate_block) JOB(search_block) JOB(write_block)

enum { BLOCKS = 80, PLACES = 6, MOST = 256 };
static sem_t places, blocks;
static pthread_mutex_t ring_mutex = PTHREAD_MUTEX_INITIALIZER, done_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t one_is_done = PTHREAD_COND_INITIALIZER;
static int ring[PLACES], head, tail, is_done[BLOCKS];

static void put(int block) {
  sem_wait(&places);
  pthread_mutex_lock(&ring_mutex);
  ring[tail++ % PLACES] = block;
  pthread_mutex_unlock(&ring_mutex);
  sem_post(&blocks);
}

static int get(void) {
  sem_wait(&blocks);
  pthread_mutex_lock(&ring_mutex);
  int block = ring[head++ % PLACES];
  pthread_mutex_unlock(&ring_mutex);
  sem_post(&places);
  return block;
}

static void *compress(void *unused) {
  for (int block = get(); block >= 0; block = get()) {
    if (block % 40 == 6) search_block(190);
    else deflate_block(18 * size_of(block));
    pthread_mutex_lock(&done_mutex);
    is_done[block] = 1;
    pthread_mutex_unlock(&done_mutex);
    pthread_cond_signal(&one_is_done);
  }
  return NULL;
}

static void *write_all(void *unused) {
  for (int block = 0; block < BLOCKS; block++) {
    pthread_mutex_lock(&done_mutex);
    while (!is_done[block]) pthread_cond_wait(&one_is_done, &done_mutex);
    pthread_mutex_unlock(&done_mutex);
    write_block(4 * size_of(block));
  }
  return NULL;
}

int main(int argc, char **argv) {
  begin(&argc, &argv);
  sem_init(&places, 0, PLACES);
  sem_init(&blocks, 0, 0);
  pthread_t workers[MOST], writer;
  for (int i = 0; i < threads(); i++) pthread_create(&workers[i], NULL, compress, NULL);
  pthread_create(&writer, NULL, write_all, NULL);

  for (int block = 0; block < BLOCKS; block++) {
    read_block(4 * size_of(block));
    put(block);
  }
  for (int i = 0; i < threads(); i++) put(-1);
  for (int i = 0; i < threads(); i++) pthread_join(workers[i], NULL);
  pthread_join(writer, NULL);
  return end();
}
