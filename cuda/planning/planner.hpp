// From a kernel file to the buffers and launches that run it.
#pragma once

#include "planning/guess.hpp"
#include "planning/kernel_file.hpp"
#include "planning/picture_data.hpp"

namespace wg {

struct Card;

struct Planning : Problem {
  PictureData picture;
  std::optional<Dim3> block;   ///< the user's
  const Card* card = nullptr;  ///< whose limits apply; null for the default one
};

/// What one parameter, variable or macro was taken for.
struct Binding {
  std::string key;  ///< "arg radius", "define TILE"
  std::string name;
  std::string type;   ///< "const float*"; empty for a macro
  std::string value;  ///< as a `//@` line would have it
  bool is_guessed = false;
  int buffer = -1;  ///< in `Plan::buffers`, for a pointer or an array
  std::optional<Number> number;
  std::optional<NumberRange> range;  ///< set for a slider
};

/// How one launch's shape was worked out, as its `//@` lines would have it.
struct LaunchText {
  std::string kernel;
  std::string block;
  std::string blocks;
  std::string shared_bytes;  ///< empty for none
  std::string host_code;     ///< that makes this launch
  bool opts_in = false;      ///< to more shared memory than the default
  bool block_is_guessed = false;
  bool reads_block_size = false;  ///< or else the kernel takes one size of block for granted
};

struct KernelPlan : Plan {
  std::vector<Binding> bindings;  ///< without what a filter supplies
  std::vector<LaunchText> texts;
  Dim3 block;  ///< as the sliders have it
  bool block_is_fixed = false;
  int block_dimensions = 2;  ///< that are worth a slider
  bool has_result = true;    ///< or else the kernel stores nothing, and the result is the picture
  std::string refusal;       ///< why CUDA would not launch it; empty where it would
};

/// Compiles the file if need be, and guesses what its lines leave open. Throws `KernelError`;
/// empty if asked to stop.
std::optional<KernelPlan> plan_kernel(const KernelFile& file, const Planning& planning,
                                      const std::stop_token& stop = {});

/// The kernels that a file launches, before any value is chosen for their parameters.
struct KernelOutline {
  ProgramPtr program;
  std::vector<Launchable> launches;
  std::vector<Subject> subjects;
};

/// Likewise.
std::optional<KernelOutline> outline_of(const KernelFile& file, const Problem& problem,
                                        const std::stop_token& stop = {});

/// `plan` with each program compiled as written (-G). Likewise.
std::optional<Plan> as_written(const Plan& plan, const std::stop_token& stop = {});

}  // namespace wg
