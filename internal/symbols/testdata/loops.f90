subroutine relax(n, a, b)
  integer :: n, i, j
  real(8) :: a(n, n), b(n, n)
  call work(1) ! in 0
  do j = 2, n
    call work(2) ! in 5
    do i = 2, n
      a(i, j) = b(i - 1, j) + b(i, j - 1) ! in 7
    end do
    do while (a(1, j) > 1)
      call work(3) ! in 10
    end do
    call work(4) ! in 5
  end do
  call work(5) ! in 0
end subroutine
