subroutine regions(n, a)
  integer :: n, i
  real(8) :: a(n)
  !$omp parallel do &
  !$omp private(i)
  do i = 1, n
    a(i) = a(i) * 3
  end do
  !$omp end parallel do
  a(2) = 0
  !$omp parallel
  a(1) = 1
  !$omp task
  a(3) = 2
  !$omp end task
  !$omp end parallel
end subroutine
