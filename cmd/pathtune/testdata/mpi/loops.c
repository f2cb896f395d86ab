/* Every form of OpenMP's work-sharing. It fails unless each iteration has run once, and each last value is right.
 * The comments count the chunks, sections and single blocks that are dealt to two threads. */
#include <omp.h>
#include <unistd.h>

enum { N = 12, FINE = 100000 };
static int runs[N], rounds, faults;
static unsigned long long huge = 1ull << 63;

static void visit(int i) { __atomic_add_fetch(&runs[i], 1, __ATOMIC_RELAXED); }

static void check(void) {
  rounds++;
  for (int i = 0; i < N; i++) faults += runs[i] != rounds;
}

static void combined(void) {
  int last = 0;
#pragma omp parallel for schedule(dynamic) /* 12 */
  for (int i = 0; i < N; i++) visit(i);
  check();
#pragma omp parallel for schedule(monotonic : dynamic, 5) lastprivate(last) /* 3 */
  for (int i = 2 * N - 2; i >= 0; i -= 2) visit(last = i / 2);
  check();
  faults += last != 0;
  /* Where its threads steal chunks, the runtime of clang 14 now and then loses the last value. */
#pragma omp parallel for schedule(monotonic : dynamic, 3) lastprivate(last) /* 4 */
  for (unsigned long long i = huge - 5; i < huge + N - 5; i++) visit(last = i - (huge - 5));
  check();
  faults += last != N - 1;
}

static void by_setting(omp_sched_t kind) {
  omp_set_schedule(kind, 2);
#pragma omp parallel for schedule(runtime) /* 6 unless it is static */
  for (int i = 0; i < N; i++) visit(i);
  check();
}

static void in_one_region(void) {
  int next = 0, sum = 0;
#pragma omp parallel
  {
#pragma omp for schedule(dynamic, 2) ordered /* 6 */
    for (int i = 0; i < N; i++) {
      if (i == 4 || i == 5) continue;
#pragma omp ordered
      faults += i < next, next = i;
    }
#pragma omp for schedule(dynamic, 4) reduction(task, + : sum) /* 3 */
    for (int i = 0; i < N; i++) sum += i;
#pragma omp for schedule(static) reduction(task, + : sum)
    for (int i = 0; i < N; i++) sum += i;
#pragma omp single nowait /* 1 */
    for (int i = 0; i < N / 2; i++) visit(i);
#pragma omp single /* 1 */
    for (int i = N / 2; i < N; i++) visit(i);
  }
  check();
  faults += sum != N * (N - 1);
}

/* The two heavy iterations must not be merged with the others. */
static void fine(void) {
  long sum = 0;
#pragma omp parallel for schedule(dynamic, 10) reduction(+ : sum) /* 10,000 */
  for (int i = 0; i < FINE; i++) {
    if (i == 30000 || i == 70000) usleep(2000);
    sum += i;
  }
  faults += sum != (long)FINE * (FINE - 1) / 2;
}

int main(void) {
  combined();
  by_setting(omp_sched_dynamic);
  by_setting(omp_sched_static);
  in_one_region();
  fine();
#pragma omp parallel for schedule(dynamic) if (faults < 0) /* No more threads would help here. */
  for (int i = 0; i < N; i++) visit(i);
  check();
#pragma omp parallel sections /* 2 for GCC */
  {
#pragma omp section
    for (int i = 0; i < N; i += 2) visit(i);
#pragma omp section
    for (int i = 1; i < N; i += 2) visit(i);
  }
  check();
  return faults;
}
