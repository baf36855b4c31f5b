#include "render/mesh/mesh.hpp"

namespace wingline {

void Mesh::add_sheet(int across, int along,
                     const std::function<Vertex(double, double)>& vertex_at) {
  const auto first = static_cast<std::uint32_t>(vertices.size());
  for (int j = 0; j <= along; ++j) {
    for (int i = 0; i <= across; ++i) {
      const double u = static_cast<double>(i) / across;
      const double v = static_cast<double>(j) / along;
      // Normals are read a little inside the sheet, whose edges may shrink to points.
      const auto near = [&](double du, double dv) {
        return vertex_at(mix(0.004, 0.996, u) + du, mix(0.004, 0.996, v) + dv).position;
      };
      constexpr double kStep = 0.003;
      Vertex vertex = vertex_at(u, v);
      vertex.normal =
          (near(kStep, 0) - near(-kStep, 0)).cross(near(0, kStep) - near(0, -kStep)).normalized();
      vertices.push_back(vertex);
      if (i == across || j == along) continue;
      const auto here = first + static_cast<std::uint32_t>(j * (across + 1) + i);
      const auto next = here + static_cast<std::uint32_t>(across + 1);
      triangles.insert(triangles.end(), {here, here + 1, next, here + 1, next + 1, next});
    }
  }
}

void Mesh::add_box(const Vec3& low, const Vec3& high, const Vertex& style) {
  for (int face = 0; face < 6; ++face) {
    add_sheet(1, 1, [&](double u, double v) {
      Vec3 share;
      share[face % 3] = face < 3 ? 0 : 1;
      share[(face + 1) % 3] = u;
      share[(face + 2) % 3] = v;
      Vertex vertex = style;
      vertex.position = low + (high - low).cwiseProduct(share);
      return vertex;
    });
  }
}

Eigen::AlignedBox3d Mesh::bounds() const {
  Eigen::AlignedBox3d box;
  for (const Vertex& vertex : vertices) box.extend(vertex.position);
  return box;
}

}  // namespace wingline
