/* MPI's launchers. They are not recorded, but they have to hand the recorder on, and say which ranks belong together. */
#include "recorder.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The names of their files, once links are followed. */
static const char *const launchers[] = {
    "mpirun", "mpiexec", "orterun", "orted", "prterun", "prted", "prte", "mpiexec.hydra", "hydra_pmi_proxy",
    "hydra_bstrap_proxy", "srun", "aprun", "jsrun",
};

static bool is_program(const char *name) {
  static char path[PATH_MAX];
  if (!path[0] && readlink("/proc/self/exe", path, sizeof path - 1) <= 0) return false;
  const char *slash = strrchr(path, '/');
  return strcmp(slash ? slash + 1 : path, name) == 0;
}

bool is_launcher(void) {
  for (size_t i = 0; i < COUNT_OF(launchers); i++) {
    if (is_program(launchers[i])) return true;
  }
  return false;
}

/* MPICH's launcher alone gives its ranks no name for their job. */
void name_launch(void) {
  if (!is_program("mpiexec.hydra")) return;
  char name[48];
  snprintf(name, sizeof name, "%d-%llu", getpid(), (unsigned long long)now());
  setenv("PATHTUNE_LAUNCH", name, true);
}

/* launch_identity is the same for the ranks of one launch, and 0 if the launcher is unknown.
 * The innermost launcher comes first, since mpirun may itself start its daemons with srun. */
uint64_t launch_identity(void) {
  static const struct {
    const char *name, *qualifier;
  } variables[] = {
      {"PATHTUNE_LAUNCH", ""},
      {"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports"}, /* Open MPI 4's names alone repeat too soon. */
      {"PALS_APID", ""},
      {"ALPS_APP_ID", ""},
      {"FLUX_JOB_ID", ""},
      {"SLURM_STEP_ID", "SLURM_JOB_ID"},
  };
  for (size_t i = 0; i < COUNT_OF(variables); i++) {
    const char *name = getenv(variables[i].name);
    const char *qualifier = getenv(variables[i].qualifier);
    if (name) return hash_of(hash_of(hash_of(0, name), "/"), qualifier ? qualifier : "");
  }
  return 0;
}

/* add_variable appends "NAME=value " unless a remote shell would read the value otherwise than it stands. */
static char *add_variable(char *end, const char *name) {
  const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@% ";
  const char *value = getenv(name);
  if (!value || strlen(value) >= PATH_MAX || value[strspn(value, plain)]) return end;
  end = stpcpy(stpcpy(end, name), "=");
  for (; *value; value++) *end++ = *value == ' ' ? ':' : *value; /* Both variables take either as a separator. */
  return stpcpy(end, " ");
}

/* Open MPI 4 starts its daemon on another node with a fresh environment. Each of its settings that could carry LD_PRELOAD
 * there conflicts with a user's own use of one. So env is put before the daemon's command, whatever the user has made that. */
CALL(orte_plm_base_setup_orted_cmd);
int orte_plm_base_setup_orted_cmd(int *count, char ***words) {
  struct definition next = next_definition(&call_orte_plm_base_setup_orted_cmd, CALLER);
  char **agent = next.address ? symbol_in(next.object, "orte_launch_agent") : NULL;
  char *given = agent ? *agent : NULL;
  /* Open MPI completes the path of a command that ends in its own daemon. Any other is the user's, and is left as it is. */
  const char *last_word = given && strrchr(given, ' ') ? strrchr(given, ' ') + 1 : given;
  static char command[4 * PATH_MAX];
  if (given && strlen(given) < PATH_MAX && (strcmp(last_word, "orted") == 0 || strchr(given, '/'))) {
    strcpy(add_variable(add_variable(stpcpy(command, "env "), "LD_PRELOAD"), "ASAN_OPTIONS"), given);
    *agent = command;
  }
  int result = REAL_FOR(orte_plm_base_setup_orted_cmd, CALLER)(count, words);
  if (given) *agent = given;
  return result;
}
