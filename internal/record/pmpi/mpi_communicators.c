/* The calls that make a communicator, each with its members. */
#include "mpi_wrappers.h"

void put_world_ranks(MPI_Group group, int size) {
  enum { BATCH = 256 };
  int own[BATCH], in_world[BATCH];
  MPI_Group world;
  OWN_CALL(Comm_group)(MPI_COMM_WORLD, &world);
  for (int first = 0; first < size; first += BATCH) {
    int count = size - first < BATCH ? size - first : BATCH;
    for (int i = 0; i < count; i++) own[i] = first + i;
    OWN_CALL(Group_translate_ranks)(group, count, own, world, in_world);
    for (int i = 0; i < count; i++) put((uint64_t)in_world[i]);
  }
  OWN_CALL(Group_free)(&world);
}

static void put_members(MPI_Group group, int size) {
  put_world_ranks(group, size);
  OWN_CALL(Group_free)(&group);
}

void note_communicator(MPI_Comm comm, MPI_Comm parent) {
  int is_inter, size, remote_size = 0;
  MPI_Group group;
  if (comm == MPI_COMM_NULL) return;
  OWN_CALL(Comm_test_inter)(comm, &is_inter);
  OWN_CALL(Comm_size)(comm, &size);
  if (is_inter) OWN_CALL(Comm_remote_size)(comm, &remote_size);
  begin_record(COMMUNICATOR, now(), 3 + (size_t)size + (size_t)remote_size);
  put(HANDLE(comm));
  put(HANDLE(parent));
  put((uint64_t)size);
  OWN_CALL(Comm_group)(comm, &group);
  put_members(group, size);
  if (is_inter) {
    OWN_CALL(Comm_remote_group)(comm, &group);
    put_members(group, remote_size);
  }
  end_record();
}

/* note_creation takes the call for a collective of all the members of one communicator. */
static void note_creation(MPI_Comm made, MPI_Comm parent, MPI_Comm callers) {
  note_communicator(made, parent);
  if (callers != MPI_COMM_NULL) NOTE(COLLECTIVE, HANDLE(callers), CREATE_HANDLE, NO_ROOT, 0, 0);
}

#define MAKES(name, parameters, arguments) \
  WRAP(name, (MPI_Comm comm, SPREAD parameters, MPI_Comm *made), (comm, SPREAD arguments, made), note_creation(*made, comm, comm))

MAKES(Comm_split, (int colour, int key), (colour, key))
MAKES(Comm_split_type, (int type, int key, MPI_Info info), (type, key, info))
MAKES(Comm_create, (MPI_Group group), (group))
MAKES(Intercomm_merge, (int is_high), (is_high))
MAKES(Cart_create, (int count, const int sizes[], const int periods[], int reorder), (count, sizes, periods, reorder))
MAKES(Cart_sub, (const int remaining[]), (remaining))
MAKES(Graph_create, (int count, const int index[], const int edges[], int reorder), (count, index, edges, reorder))
MAKES(Dist_graph_create,
      (int count, const int sources[], const int degrees[], const int targets[], const int weights[], MPI_Info info, int reorder),
      (count, sources, degrees, targets, weights, info, reorder))
MAKES(Dist_graph_create_adjacent,
      (int in, const int sources[], const int in_weights[], int out, const int targets[], const int out_weights[], MPI_Info info,
       int reorder),
      (in, sources, in_weights, out, targets, out_weights, info, reorder))

WRAP(Comm_create_group, (MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *made), (comm, group, tag, made),
     note_creation(*made, comm, *made))
WRAP(Intercomm_create, (MPI_Comm comm, int leader, MPI_Comm bridge, int remote_leader, int tag, MPI_Comm *made),
     (comm, leader, bridge, remote_leader, tag, made), note_creation(*made, MPI_COMM_NULL, *made))

/* A duplicate has its parent's members. Asking for them again would take long in a large job. The request may be NULL. */
static void note_duplicate(MPI_Comm made, MPI_Comm parent, const MPI_Request *request) {
  NOTE(DUPLICATE, HANDLE(made), HANDLE(parent));
  uint64_t values[] = {HANDLE(parent), CREATE_HANDLE, NO_ROOT, 0, 0, request ? HANDLE(*request) : 0};
  note(COLLECTIVE, now(), COUNT_OF(values) - !request, values);
}

WRAP(Comm_dup, (MPI_Comm comm, MPI_Comm *made), (comm, made), note_duplicate(*made, comm, NULL))
WRAP(Comm_dup_with_info, (MPI_Comm comm, MPI_Info info, MPI_Comm *made), (comm, info, made), note_duplicate(*made, comm, NULL))
WRAP(Comm_idup, (MPI_Comm comm, MPI_Comm *made, MPI_Request *request), (comm, made, request), note_duplicate(*made, comm, request))
WRAP_WITH(Comm_free, (MPI_Comm *comm), (comm), MPI_Comm kept = comm ? *comm : MPI_COMM_NULL, NOTE(DISCARD, HANDLE(kept)))

#if MPI_VERSION >= 4 || (defined OMPI_MAJOR_VERSION && OMPI_MAJOR_VERSION >= 5)
WRAP(Comm_idup_with_info, (MPI_Comm comm, MPI_Info info, MPI_Comm *made, MPI_Request *request), (comm, info, made, request),
     note_duplicate(*made, comm, request))
WRAP(Comm_create_from_group, (MPI_Group group, const char *tag, MPI_Info info, MPI_Errhandler handler, MPI_Comm *made),
     (group, tag, info, handler, made),
     note_creation(*made, MPI_COMM_NULL, *made))
WRAP(Intercomm_create_from_groups,
     (MPI_Group own, int leader, MPI_Group remote, int remote_leader, const char *tag, MPI_Info info, MPI_Errhandler handler,
      MPI_Comm *made),
     (own, leader, remote, remote_leader, tag, info, handler, made), note_creation(*made, MPI_COMM_NULL, *made))
#endif
