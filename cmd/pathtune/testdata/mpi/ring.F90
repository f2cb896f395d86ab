! Ten messages from each of two ranks, through the binding that is chosen by -D.
program ring
#if defined F08
  use mpi_f08
  type(MPI_Request) :: requests(2)
#elif defined MODULE
  use mpi
  integer :: requests(2)
#else
  include 'mpif.h'
  integer :: requests(2)
#endif
  integer :: rank, fault, step, got, total
  call MPI_Init(fault)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, fault)
  do step = 1, 10
    call MPI_Irecv(got, 1, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, requests(1), fault)
    call MPI_Isend(step, 1, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, requests(2), fault)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, fault)
  end do
  call MPI_Allreduce(got, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, fault)
  if (rank == 0) print '(i0)', total
  call MPI_Finalize(fault)
end program
