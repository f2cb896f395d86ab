// Particles in cells, with MPI, OpenMP, templates and the standard library, as a C++ application has them.
#include <mpi.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>
#include <random>
#include <vector>

namespace particles {

template <typename Real> struct Cloud {
  using Scalar = Real;
  std::vector<Real> position, force;
};

template <typename Cloud> std::map<int, std::vector<int>> bin(const Cloud &cloud, int cells) {
  std::map<int, std::vector<int>> members;
  for (size_t i = 0; i < cloud.position.size(); i++) {
    members[static_cast<int>(cloud.position[i] * cells)].push_back(static_cast<int>(i));
  }
  return members;
}

template <typename Cloud> void interact(Cloud &cloud, int neighbours) {
  const int count = static_cast<int>(cloud.position.size());
  const typename Cloud::Scalar *position = cloud.position.data();
#pragma omp parallel for
  for (int i = 0; i < count; i++) {
    typename Cloud::Scalar sum = 0;
    for (int j = std::max(i - neighbours, 0); j < i; j++) {
      auto distance = position[i] - position[j];
      sum += std::exp(-distance) / (1 + distance * distance);
    }
    cloud.force[i] = sum;
  }
}

template <typename Cloud> typename Cloud::Scalar move(Cloud &cloud) {
  typename Cloud::Scalar energy = 0;
  for (size_t i = 0; i < cloud.position.size(); i++) {
    cloud.position[i] = std::fmod(cloud.position[i] * 7 + cloud.force[i], 1);
    energy += cloud.force[i];
  }
  std::sort(cloud.position.begin(), cloud.position.end());
  return energy;
}

} // namespace particles

int main(int argc, char **argv) {
  int rank, provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  std::mt19937 random(rank);
  particles::Cloud<double> cloud{std::vector<double>(50000), std::vector<double>(50000)};
  for (double &position : cloud.position) position = std::generate_canonical<double, 53>(random);

  double energy = 0;
  for (int step = 0; step < 200; step++) {
    size_t cells = particles::bin(cloud, 20000).size();
    particles::interact(cloud, 24);
    energy = particles::move(cloud) / cells;
    MPI_Allreduce(MPI_IN_PLACE, &energy, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  }
  if (rank == 0) std::printf("%.12g\n", energy);
  MPI_Finalize();
}
