# generate TASKS DECLARED writes a workflow in WfFormat. Other scripts read this file with source.
# Layers of 1,000 tasks of 20 types on 256 cores. A task reads two files of the layer before; without declared edges,
# also one that the whole of that layer writes.
generate() {
  awk -v n="$1" -v declared="$2" 'BEGIN {
    srand(1); width = 1000
    printf "{\"schemaVersion\": \"1.5\", \"workflow\": {\"specification\": {\"tasks\": ["
    for (i = 0; i < n; i++) {
      layer = int(i / width); a = i - width; b = (layer - 1) * width + int(rand() * width); parents = inputs = ""
      outputs = "\"f" i "\"" (declared ? "" : ", \"all" layer "\"")
      if (layer) inputs = "\"f" a "\", \"f" b "\"" (declared ? "" : ", \"all" (layer - 1) "\"")
      if (layer && declared) parents = "\"t" a "\", \"t" b "\""
      printf "%s\n{\"id\": \"t%d\", \"name\": \"step%d_ID%d\", \"parents\": [%s], \"inputFiles\": [%s], \"outputFiles\": [%s]}", i ? "," : "", i, layer % 20, i, parents, inputs, outputs
    }
    printf "], \"files\": ["
    for (i = 0; i < n; i++) printf "%s\n{\"id\": \"f%d\", \"sizeInBytes\": %d}", i ? "," : "", i, rand() * 1e6
    printf "]}, \"execution\": {\"machines\": [{\"nodeName\": \"node\", \"cpu\": {\"coreCount\": 256}}], \"tasks\": ["
    for (i = 0; i < n; i++) printf "%s\n{\"id\": \"t%d\", \"runtimeInSeconds\": %.3f}", i ? "," : "", i, (1 + int(i / width) % 20) * (0.5 + rand())
    print "]}}}"
  }'
}
