/* Every way for a thread to hold up another, for so many rounds. A further thread also talks to the other rank. */
#include <mpi.h>
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#define NAP(name) __attribute__((noinline)) void name(void) { nanosleep(&(struct timespec){0, 10000000}, NULL); }
NAP(before_barrier) NAP(before_join) NAP(in_critical) NAP(in_thread) NAP(before_signal) NAP(under_mutex)

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER, guard = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static int rank, is_ready, token;
static MPI_Request pending;

static void *helper(void *unused) {
  pthread_mutex_lock(&mutex);
  before_signal();
  pthread_mutex_lock(&guard);
  is_ready = 1;
  pthread_cond_signal(&condition);
  pthread_mutex_unlock(&guard);
  under_mutex();
  pthread_mutex_unlock(&mutex);
  return unused;
}

static void *messenger(void *unused) {
  in_thread();
  MPI_Send(&rank, 1, MPI_INT, !rank, 0, MPI_COMM_WORLD);
  MPI_Wait(&pending, MPI_STATUS_IGNORE);
  return unused;
}

int main(int argc, char **argv) {
  pthread_t first, second;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &token);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int round = atoi(argv[1]); round > 0; round--) {
#pragma omp parallel num_threads(2)
    {
      if (omp_get_thread_num() == 1) before_barrier();
#pragma omp barrier
#pragma omp critical
      in_critical();
#pragma omp barrier
      if (omp_get_thread_num() == 1) before_join();
    }
    is_ready = 0;
    pthread_create(&first, NULL, helper, NULL);
    pthread_mutex_lock(&guard);
    while (!is_ready) pthread_cond_wait(&condition, &guard);
    pthread_mutex_unlock(&guard);
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
    MPI_Irecv(&token, 1, MPI_INT, !rank, 0, MPI_COMM_WORLD, &pending);
    pthread_create(&second, NULL, messenger, NULL);
    pthread_join(second, NULL);
    pthread_join(first, NULL);
  }
  return MPI_Finalize();
}
