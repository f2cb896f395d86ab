! Waves in shallow water, with modules and OpenMP, as a Fortran application has them.
module shallow_water
  implicit none
contains
  subroutine accelerate(height, speed)
    real(8), intent(in) :: height(:, :)
    real(8), intent(inout) :: speed(:, :)
    integer :: i, j
    !$omp parallel do private(i)
    do j = 2, size(height, 2) - 1
      do i = 2, size(height, 1) - 1
        speed(i, j) = speed(i, j) + 0.1d0 * (height(i - 1, j) + height(i + 1, j) + height(i, j - 1) + height(i, j + 1) - 4 * height(i, j))
      end do
      do i = 2, size(height, 1) - 1
        speed(i, j) = speed(i, j) / (1 + 1d-4 * sqrt(abs(speed(i, j))))
      end do
    end do
  end subroutine

  subroutine raise(height, speed, time)
    real(8), intent(inout) :: height(:, :)
    real(8), intent(in) :: speed(:, :), time
    integer :: i, j
    !$omp parallel do private(i)
    do j = 1, size(height, 2)
      do i = 1, size(height, 1)
        height(i, j) = height(i, j) + speed(i, j) + 1d-6 * sin(time + 1d-2 * (i + j))
      end do
    end do
  end subroutine

  real(8) function energy(height)
    real(8), intent(in) :: height(:, :)
    energy = sum(height**2)
  end function
end module

program waves
  use shallow_water
  implicit none
  real(8), allocatable :: height(:, :), speed(:, :)
  real(8) :: largest = 0
  integer :: step
  allocate (height(500, 500), speed(500, 500), source=0d0)
  height(250, 250) = 1
  do step = 1, 1500
    call accelerate(height, speed)
    call raise(height, speed, 1d-2 * step)
    largest = max(largest, energy(height))
  end do
  print *, largest
end program
