! A parallel loop and a call of MPI, two levels below the program.
subroutine solve(total)
  use mpi
  real(8) :: total
  integer :: i, error
  !$omp parallel do num_threads(2) reduction(+:total)
  do i = 1, 60000000
    total = total + 1 / sqrt(real(i, 8))
  end do
  call MPI_Barrier(MPI_COMM_WORLD, error)
  total = total + error
end subroutine

program region
  use mpi
  real(8) :: total = 0
  integer :: level, error
  call MPI_Init_thread(MPI_THREAD_FUNNELED, level, error)
  call solve(total)
  print *, total > 0
  call MPI_Finalize(error)
end program
