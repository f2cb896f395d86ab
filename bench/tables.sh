# Made-up task tables for the benchmarks, which source this file.

# table SHAPE TASKS writes a task table.
#   wide   all tasks side by side, between a first and a last one, of 20 types
#   deep   a chain, with a type for every ten tasks
#   chain  the same with a type for each task, and without requests, so that its order is fixed
#   ring   32 ranks that each wait for a neighbour and never all meet, also without requests
#   tied   equal tasks in layers of eight, of eight types, so that every path is critical
table() {
  awk -v shape="$1" -v n="$2" 'BEGIN {
    srand(1)
    asks = shape != "chain" && shape != "ring"
    print "id,type,duration,depends_on,successors" (asks ? ",cores,memory,peak_memory" : "")
    if (shape == "wide") print "first,split,1,,,1,1GB,1GB\nlast,merge,1,,,1,1GB,1GB"
    for (i = 0; i < n; i++) {
      duration = 1 + 9 * rand(); cores = 1; before = after = ""
      if (shape == "wide") { type = i % 20; cores = 1 + i % 2; before = "first"; after = "last" }
      if (shape == "deep") { type = int(i / 10); if (i) before = "t" (i - 1) }
      if (shape == "chain") { type = i; if (i) before = "t" (i - 1) }
      if (shape == "ring") { type = i % 20; if (i >= 32) before = "t" (i - 32) " t" (i - 32 - i % 32 + (i + 1) % 32) }
      if (shape == "tied") { type = i % 8; duration = 5; if (i >= 8) before = "t" (i - 8) " t" (i - 8 - type + (type + 1) % 8) }
      printf "t%d,step%d,%.3f,%s,%s%s\n", i, type, duration, before, after, asks ? "," cores ",4GB,1GB" : ""
    }
  }'
}
