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

struct HandoutLine {
  int number = 0;
  std::string code;
  bool is_marked = false;
  std::string note;  ///< its counters
  bool operator==(const HandoutLine&) const = default;
};

struct HandoutListing {
  std::string name;
  std::vector<HandoutLine> lines;
  std::vector<std::string> findings;
  bool operator==(const HandoutListing&) const = default;
};

/// With its live figures filled in.
struct HandoutStep {
  std::string title;
  std::string text;
  std::string question;
  std::string answer;  ///< where a question has none, there is room to write one
  std::vector<HandoutFigure> figures;
  std::vector<HandoutListing> listings;
  bool has_picture_beside_code = false;  ///< or else below it
};

struct Handout {
  std::string title;
  std::vector<HandoutStep> steps;
  std::string footer;
};

/// Every text stays text, but that code between backticks is set in monospace.
std::string handout_html(const Handout& handout);

}  // namespace wg
