#include <string.h>
volatile int sink;
static __attribute__((noinline)) void first(char *to, char *from) { sink = *(char *)memmove(to, from, sink); }
static __attribute__((noinline)) void second(char *text) { sink = strlen(text); }
int main(int count, char **words) {
  int left = count;
  first(words[0], words[1]);
  second(words[left]);
  return 0;
}
