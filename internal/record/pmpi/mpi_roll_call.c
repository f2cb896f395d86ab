/* Learns without MPI whether every rank has the recorder. A collective of ours that one rank misses would meet the program's.
 *
 * Before MPI_Init, each rank leaves a file in its job's folder. Afterwards, any rank may count those and propose a verdict,
 * by making a symbolic link. Only the first link can be made, even over NFS, and all follow that one. So the ranks agree
 * however differently they see the folder, and "all" stands only if all have promised to take part. */
#include "mpi_wrappers.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Rank 0 counts at once. The others give it time, the higher ones more, so that they do not all list the folder together. */
#define LEAST_PATIENCE_MICROSECONDS 50000
#define PATIENCE_PER_RANK_MICROSECONDS 1000
#define MOST_PATIENCE_MICROSECONDS 10000000
#define FIRST_PAUSE_MICROSECONDS 200

struct paths {
  char folder[PATH_MAX], verdict[PATH_MAX + 16];
};

static void find_paths(struct paths *paths, uint64_t job) {
  snprintf(paths->folder, sizeof paths->folder, "%s/roll-%016llx", spool_folder, (unsigned long long)job);
  snprintf(paths->verdict, sizeof paths->verdict, "%s-verdict", paths->folder);
}

/* answer_roll_call reports whether this rank has promised to take part. A verdict that is there already is for an earlier
 * program of the same launch. */
bool answer_roll_call(uint64_t job) {
  SHIELD;
  struct paths paths;
  struct stat facts;
  find_paths(&paths, job);
  if (job == 0 || lstat(paths.verdict, &facts) == 0) return false;
  mkdir(paths.folder, 0777);
  char name[48];
  snprintf(name, sizeof name, "roll-%016llx/%016llx", (unsigned long long)job, (unsigned long long)process_name);
  int file = open_in_spool(name, O_WRONLY | O_CREAT);
  if (file >= 0) close(file);
  return file >= 0;
}

static int count_present(const char *path) {
  DIR *folder = opendir(path);
  if (!folder) return 0;
  int count = 0;
  for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) count += entry->d_name[0] != '.';
  closedir(folder);
  return count;
}

bool is_everyone_present(uint64_t job, int rank, int size) {
  SHIELD;
  struct paths paths;
  find_paths(&paths, job);
  char verdict[8] = "";
  long patience = rank == 0 ? 0 : LEAST_PATIENCE_MICROSECONDS + (long)rank * PATIENCE_PER_RANK_MICROSECONDS;
  if (patience > MOST_PATIENCE_MICROSECONDS) patience = MOST_PATIENCE_MICROSECONDS;
  for (long pause = FIRST_PAUSE_MICROSECONDS; patience > 0; pause += pause / 2) {
    if (readlink(paths.verdict, verdict, sizeof verdict - 1) > 0) return strcmp(verdict, "all") == 0;
    usleep((useconds_t)(pause < patience ? pause : patience));
    patience -= pause;
  }
  const char *proposed = count_present(paths.folder) == size ? "all" : "some";
  if (symlink(proposed, paths.verdict) == 0) return strcmp(proposed, "all") == 0;
  return readlink(paths.verdict, verdict, sizeof verdict - 1) > 0 && strcmp(verdict, "all") == 0;
}
