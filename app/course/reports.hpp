// Grades as JSON, and the reports that are made from that.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "course/grade.hpp"

namespace wg {

/// The JSON of a grade, which for a class also has the `file` and the `student`.
using GradeRow = nlohmann::ordered_json;

GradeRow grade_json(const Grade& grade);

/// A test suite for each row, and a test for each case.
std::string junit_xml(const std::vector<GradeRow>& rows, const std::string& title);

// Students see these two, so of a hidden case they have only the verdict.

/// Gradescope's results.json. Of several rows, the one with the most points counts.
GradeRow gradescope_json(const std::vector<GradeRow>& rows);
/// A text for each student, by the name of its file. No name has a folder in it.
std::map<std::string, std::string> feedback_files(const std::vector<GradeRow>& rows,
                                                  const std::string& title);

}  // namespace wg
