#pragma once

#include "render/export/outlet.hpp"
#include "render/export/source.hpp"

namespace wingline {

void write_gltf(const Source& source, std::size_t insects, Outlet& out);
void write_czml(const Source& source, Outlet& out);
void write_acmi(const Source& source, Outlet& out);
void write_csv(const Source& source, Outlet& out);

}  // namespace wingline
