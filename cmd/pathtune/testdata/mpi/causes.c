/* Each function is slow for one cause, but for `computes`, and takes a quarter of a second of the CPU. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#define FOR_A_WHILE for (clock_t end = clock() + CLOCKS_PER_SEC / 4; clock() < end;)

enum { BLOCKS = 20000, BYTES = 1 << 22, PAGE = 4096 };
static void *volatile blocks[BLOCKS];
static volatile double sum;

__attribute__((noinline)) void allocates(void) {
  FOR_A_WHILE for (int i = 0; i < BLOCKS; i++) {
    free(blocks[i]);
    blocks[i] = malloc(16 + (unsigned)i * 7919 % 300);
  }
}

__attribute__((noinline)) void touches(void) {
  FOR_A_WHILE {
    volatile char *fresh = mmap(NULL, BYTES / 4, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int i = 0; i < BYTES / 4; i += PAGE) fresh[i] = 1;
    munmap((void *)fresh, BYTES / 4);
  }
}

__attribute__((noinline)) void copies(char *buffer) {
  FOR_A_WHILE memmove(buffer, buffer + BYTES, BYTES); /* the hot line */
}

__attribute__((noinline)) void prints(FILE *file) {
  FOR_A_WHILE for (int i = 0; i < 1000; i++) fprintf(file, "%g\n", i / 7.0);
}

__attribute__((noinline)) void computes(void) {
  FOR_A_WHILE for (int i = 0; i < 100000; i++) sum += i;
}

int main(void) {
  allocates();
  touches();
  copies(calloc(2, BYTES));
  prints(fopen("/dev/null", "w"));
  computes();
  return 0;
}
