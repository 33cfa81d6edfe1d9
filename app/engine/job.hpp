#pragma once

#include "drawing/drawing.hpp"
#include "engine/origin.hpp"
#include "engine/picture.hpp"
#include "engine/trial.hpp"
#include "planning/planner.hpp"

namespace wg {

struct JobOptions {
  Purpose purpose = Purpose::Window;
  Output output = Output::Pixels;
  std::optional<Card> card;  ///< the GPU at hand
};

/// A plan with every default filled in and its result laid out: all that an engine needs. It never
/// changes.
struct Job {
  KernelPlan plan;
  Origin origin;
  Setup setup;  ///< names its variant
  JobOptions options;
  PicturePtr picture;  ///< blank where the kernel reads none, as for a saved launch
  Problem problem;
  ContentsPtr cpu_input;  ///< for the filter's own loop
  Layout layout;
  Trial trial;              ///< made only where a GPU may run it
  bool is_fastest = false;  ///< its variant was picked for these parameters and this GPU
  double making_ms = 0;
  std::string key;  ///< equal for jobs that launch the same code on the same data

  /// The filter's name, or the file's.
  std::string family() const;
  /// The variant's name, or the kernel's.
  std::string name() const;
  /// The filter whose CPU loop and float64 arithmetic give this kernel's result; null for none.
  const Filter* reference() const;
  bool has_cpu_loop() const { return reference() != nullptr && reference()->cpu != nullptr; }
  /// Built-in code is known to end soon and to spare the GPU. Other code is tried in the emulator
  /// first, runs in a child process, and can be stopped at any time.
  bool is_trusted() const { return origin.variant != nullptr; }
  /// The user's choice, except that a mistake runs only in the emulator.
  EngineChoice engine_choice() const;
  /// Whether the GPU is to run it, if there is one that can.
  bool prefers_gpu() const;
  /// Why there is nothing to show; empty where there is. A mistake is shown even if CUDA would
  /// refuse to launch it.
  std::string why_not_shown() const;
  /// Why it cannot be timed or estimated; empty where it can.
  std::string why_no_time() const;
  /// A sentence that says why the user cannot choose the block.
  std::string why_block_is_fixed() const;

  /// About the text of a user's kernel file: the compiler's, and those about its `//@` lines.
  std::vector<Diagnostic> warnings() const;

  /// The launch that `View::pass` names.
  int pass_index(int pass) const {
    return (pass == 0 || pass > plan.passes() ? plan.passes() : pass) - 1;
  }
  /// What a host program would have to upload.
  std::int64_t input_bytes() const;
  /// By the least traffic: the input once and the result once.
  double gb_s(double time_ms) const { return bytes_moved() / time_ms / 1e6; }
  double bytes_moved() const {
    return static_cast<double>(input_bytes() + plan.result_buffer().bytes());
  }
  double ns_a_pixel(double time_ms) const;
};

using JobPtr = std::shared_ptr<const Job>;

/// The built-in file that `setup` names, or else the user's, which is read. Throws `KernelError`.
KernelFilePtr kernel_file_of(const Setup& setup, Purpose purpose);

/// May compile, which takes a while. Throws `KernelError`; null if asked to stop.
JobPtr make_job(const Setup& setup, KernelFilePtr file, PicturePtr picture,
                const JobOptions& options = {}, const std::stop_token& stop = {});

/// The job of one launch that a program made. `plan.result` is a buffer that the launch writes, or
/// -1 for none. A 1D result is shown as a picture where `setup` gives a size that fits it, or where
/// the launch is 2D and two of its arguments are the sides.
JobPtr job_of_launch(Plan plan, const Setup& setup, const JobOptions& options = {});

/// `job` with another variant, block, parameter or output, on the same picture and card. A saved
/// launch has none of those, and stays as it is.
JobPtr vary(const Job& job, const Setup& setup, std::optional<Output> output = {},
            const std::stop_token& stop = {});

/// Makes `setup` run the variant that `job` runs: one of a filter's, or one kernel of a file.
void choose_variant_of(const Job& job, Setup& setup);

/// The variant or the mistake that `setup` names, whether or not a user's kernel stands in for it.
const Variant& variant_of(const Setup& setup, Purpose purpose);

/// The variant that `render` and `bench` pick on `card`, for a filter that has a `fastest`.
const Variant& fastest_variant(const Setup& setup, const Card& card);

/// The job's picture, as its filter's float64 arithmetic reads it.
LumaPlane luma_plane(const Job& job);

/// Whether the grid of this launch has a block for each tile of the result, a thread an element.
bool covers_result(const Job& job, int pass);
/// The result's picture and the threads that hang over it.
Extent span_of(const Job& job);

/// Throws with the cause where CUDA would refuse the launch.
void require_legal(const Job& job);

/// Likewise, but lets a mistake through.
void require_shown(const Job& job);

}  // namespace wg
