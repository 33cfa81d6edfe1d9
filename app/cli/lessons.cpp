#include <iostream>

#include "cli/commands.hpp"
#include "cli/common.hpp"
#include "course/lessons.hpp"

namespace wg {

void run_lessons() {
  std::vector<std::vector<std::string>> rows;
  for (const Document& lesson : built_in_lessons()) {
    rows.push_back({lesson.name, lesson.title, std::to_string(lesson.steps.size()) + " steps"});
  }
  std::cout << table_text(rows, 2);
}

}  // namespace wg
