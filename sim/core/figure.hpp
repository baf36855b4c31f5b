#pragma once

#include <map>
#include <string>
#include <vector>

namespace wingline {

/// A published or assumed figure, and where it comes from.
struct Figure {
  std::vector<double> values;  // SI; one number, or a list
  std::string source;
  bool assumed = false;
};

using Figures = std::map<std::string, Figure>;

/// A kind of animal. It has every figure that its reader asks for.
struct Species {
  std::string name;
  Figures figures;

  [[nodiscard]] double operator[](const std::string& figure) const {
    return figures.at(figure).values[0];
  }
};

}  // namespace wingline
