// A lesson as one HTML file that needs no other.
#pragma once

#include <string>
#include <vector>

#include "image/image.hpp"

namespace wg {

struct HandoutFigure {
  std::string png;  ///< its bytes
  Extent size;      ///< on the page
  std::string description;
};

/// With its live figures filled in.
struct HandoutStep {
  std::string title;
  std::string text;
  std::string question;
  std::string answer;
  std::vector<HandoutFigure> figures;
};

struct Handout {
  std::string title;
  std::vector<HandoutStep> steps;
  std::string footer;
};

/// Every text stays text, but that code between backticks is set in monospace.
std::string handout_html(const Handout& handout);

}  // namespace wg
