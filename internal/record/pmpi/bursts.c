/* A program may make many millions of quiet calls a second. Two things keep that from filling the disk and slowing it down.
 *
 * Calls with little between them form a burst, in which those from one site share one record of their total length.
 *
 * Where bursts go on and on, even reading the clock would double their time. So after a timed call comes a window of untimed
 * ones, whose time the samples divide between MPI and the program. A window that turns out to have held anything long is a
 * surprise, since the samples tell that less well. Time in bursts earns the trust that windows need, and a surprise spends it. */
#include "bursts.h"

#include <stdlib.h>

#define BRIEF_NANOSECONDS 2000    /* for a call, and for the gap between two */
#define BURST_NANOSECONDS 1000000 /* so that a timeline still shows when the calls were */

#define WINDOW_CALLS 250 /* With the timed one that is a prime, so that all calls of a loop get their turn. */
#define INTERRUPT_NANOSECONDS 100000 /* which may fall into any window */
#define LEAST_TRUST_NANOSECONDS 1000000
#define MOST_TRUST_NANOSECONDS 50000000
#define COST_OF_SURPRISE 10 /* so that surprises stay under a tenth of the time in bursts */

/* The values of a QUIET_CALLS record, counted from its first word. */
enum { LENGTH = 2, UNTIL, UNTIMED };

static void change_trust(int64_t change) {
  self.burst.trust += change;
  if (self.burst.trust > MOST_TRUST_NANOSECONDS) self.burst.trust = MOST_TRUST_NANOSECONDS;
}

/* close_window is called with the next reading of the clock. */
void close_window(uint64_t time) {
  struct burst *burst = &self.burst;
  uint64_t untimed = burst->window - burst->untimed_left;
  uint64_t length = time - self.left_at;
  burst->window = 0;
  burst->untimed_left = 0;
  if (untimed == 0) return;
  if (length > untimed * BRIEF_NANOSECONDS + INTERRUPT_NANOSECONDS) {
    change_trust(-COST_OF_SURPRISE * (int64_t)length);
    return;
  }
  change_trust((int64_t)length);
  self.left_at = time;
  uint64_t *record = buffered_word(burst->latest);
  if (record) {
    record[UNTIL] = time;
    record[UNTIMED] += untimed;
  }
}

void begin_timed_call(struct quiet_call *quiet) {
  quiet->is_recorded = step_inside();
  if (!quiet->is_recorded) return;
  quiet->began = entry_time();
  pause_code(quiet->began);
}

/* enter_after_all is for a call that turns out to have more to note. If it was untimed, it is taken to begin now. */
void enter_after_all(struct quiet_call *quiet) {
  if (quiet->invocation->is_untimed) {
    self.burst.is_in_untimed_call = false;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    quiet->began = entry_time();
    pause_code(quiet->began);
  }
  note_entry(quiet->invocation->call, quiet->began, quiet->invocation->from);
  quiet->is_entered = true;
}

/* site_of makes room for a new site in place of the one that has gone longest without a record. It may return NULL. */
static struct site *site_of(const struct invocation *invocation) {
  if (!self.burst.sites) {
    SHIELD;
    self.burst.sites = calloc((1 << SITE_BITS) + SITE_PROBES, sizeof(struct site));
    if (!self.burst.sites) return NULL;
  }
  struct site *site = sites_for(invocation->from);
  struct site *oldest = site;
  for (int i = 0; i < SITE_PROBES; i++) {
    if (site[i].from == invocation->from && site[i].name == invocation->name) return &site[i];
    if (site[i].record < oldest->record) oldest = &site[i];
  }
  *oldest = (struct site){.from = invocation->from, .name = invocation->name};
  return oldest;
}

static void add_to_burst(const struct quiet_call *quiet, struct site *site, uint64_t ended) {
  struct burst *burst = &self.burst;
  bool is_close = quiet->began - self.left_at <= BRIEF_NANOSECONDS;
  bool goes_on = burst->written == self.written && (is_close || quiet->may_lie_apart) && ended - burst->began <= BURST_NANOSECONDS;
  if (!goes_on) {
    burst->first = self.written;
    burst->began = quiet->began;
  }
  uint64_t *record = site && site->record > burst->first ? buffered_word(site->record - 1) : NULL;
  if (record) {
    record[LENGTH] += ended - quiet->began;
    if (!quiet->may_lie_apart) record[UNTIL] = ended; /* Otherwise the samples up to here are the program's. */
    return;
  }
  const struct invocation *invocation = quiet->invocation;
  struct place place = place_of_call(invocation->from, quiet->began);
  burst->latest = self.written;
  if (site) site->record = self.written + 1;
  note_place(QUIET_CALLS, quiet->began, VALUES(ended - quiet->began, ended, 0, number_of(invocation->call)), place);
  burst->written = self.written;
}

void end_timed_call(struct quiet_call *quiet) {
  uint64_t ended = quiet->ended ? quiet->ended : now();
  struct site *site = site_of(quiet->invocation);
  add_to_burst(quiet, site, ended);
  bool is_brief = ended - quiet->began <= BRIEF_NANOSECONDS;
  if (site) site->real = is_brief ? quiet->invocation->real : NULL;
  if (is_brief && quiet->began - self.left_at <= BRIEF_NANOSECONDS) change_trust((int64_t)(ended - self.left_at));
  if (site && is_brief && self.burst.trust >= LEAST_TRUST_NANOSECONDS && self.is_sampled && self.depth == 0) {
    self.burst.window = WINDOW_CALLS;
    self.burst.untimed_left = WINDOW_CALLS;
  }
  self.left_at = ended;
  if (!is_brief) account(ended);
  end_pause(ended);
  step_outside();
}
