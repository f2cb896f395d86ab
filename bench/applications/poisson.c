/* Solves Poisson's equation on a square with PETSc's conjugate gradients. */
#include <petscksp.h>

int main(int argc, char **argv) {
  const PetscInt side = 700;
  PetscInt first, end, iterations;
  PetscReal norm;
  Mat laplacian;
  Vec load, solution;
  KSP solver;
  PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
  PetscCall(MatCreateAIJ(PETSC_COMM_WORLD, PETSC_DECIDE, PETSC_DECIDE, side * side, side * side, 5, NULL, 2, NULL, &laplacian));
  PetscCall(MatGetOwnershipRange(laplacian, &first, &end));
  for (PetscInt row = first; row < end; row++) {
    /* PETSc passes over a negative column. */
    PetscInt columns[] = {row, row - side, row + side < side * side ? row + side : -1, row % side > 0 ? row - 1 : -1,
                          row % side < side - 1 ? row + 1 : -1};
    PetscScalar values[] = {4, -1, -1, -1, -1};
    PetscCall(MatSetValues(laplacian, 1, &row, 5, columns, values, INSERT_VALUES));
  }
  PetscCall(MatAssemblyBegin(laplacian, MAT_FINAL_ASSEMBLY));
  PetscCall(MatAssemblyEnd(laplacian, MAT_FINAL_ASSEMBLY));
  PetscCall(MatCreateVecs(laplacian, &solution, &load));
  PetscCall(VecSet(load, 1));
  PetscCall(KSPCreate(PETSC_COMM_WORLD, &solver));
  PetscCall(KSPSetOperators(solver, laplacian, laplacian));
  PetscCall(KSPSetType(solver, KSPCG));
  PetscCall(KSPSetTolerances(solver, 1e-10, PETSC_DEFAULT, PETSC_DEFAULT, PETSC_DEFAULT));
  PetscCall(KSPSolve(solver, load, solution));
  PetscCall(KSPGetIterationNumber(solver, &iterations));
  PetscCall(VecNorm(solution, NORM_2, &norm));
  PetscCall(PetscPrintf(PETSC_COMM_WORLD, "%d iterations, norm %.15g\n", (int)iterations, (double)norm));
  return PetscFinalize();
}
