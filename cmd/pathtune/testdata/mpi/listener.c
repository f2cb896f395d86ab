/* A thread waits for a signal until the main thread, which sleeps for all of the run, sends it one. */
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static sigset_t wanted;

static void *listen_for_signal(void *unused) {
  int number;
  sigwait(&wanted, &number);
  return unused;
}

__attribute__((noinline)) void sleeper(void) {
  usleep(200000);
  __asm__ volatile("");
}

int main(void) {
  pthread_t listener;
  sigemptyset(&wanted);
  sigaddset(&wanted, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &wanted, NULL);
  pthread_create(&listener, NULL, listen_for_signal, NULL);
  sleeper();
  pthread_kill(listener, SIGUSR1);
  return pthread_join(listener, NULL);
}
