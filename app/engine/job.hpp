#pragma once

#include "drawing/drawing.hpp"
#include "engine/picture.hpp"
#include "engine/trial.hpp"
#include "filters/filter.hpp"
#include "planning/planner.hpp"

namespace wg {

using KernelFilePtr = std::shared_ptr<const KernelFile>;

struct JobOptions {
  Purpose purpose = Purpose::Window;
  Output output = Output::Pixels;
  std::optional<Card> card;  ///< the GPU at hand
};

/// A setup with its kernel compiled, its picture at hand and every default filled in: all that an
/// engine needs. It never changes.
struct Job : KernelPlan {
  Setup setup;  ///< names its variant
  JobOptions options;
  KernelFilePtr file;
  const Filter* filter = nullptr;    ///< null for a user's kernel that names none
  const Variant* variant = nullptr;  ///< or the mistake; null for a user's kernel
  PicturePtr picture;
  Problem problem;
  ContentsPtr cpu_input;  ///< for the filter's own loop
  Layout layout;
  Trial trial;              ///< made only where a GPU may run it
  bool is_fastest = false;  ///< its variant was picked for these parameters and this GPU
  double making_ms = 0;
  std::string key;  ///< equal for jobs that launch the same code on the same data

  bool is_users() const { return variant == nullptr; }
  bool is_mistake() const { return variant != nullptr && !variant->spoils.empty(); }
  /// Whether the filter's loop and its float64 arithmetic stand for this kernel.
  bool is_sound_variant() const { return !is_users() && !is_mistake(); }
  bool has_cpu_loop() const { return is_sound_variant() && filter->cpu != nullptr; }
  /// The filter's name, or the file's.
  std::string family() const { return is_users() ? file->source.name : filter->name; }
  /// The variant's name, or the kernel's.
  std::string name() const { return is_users() ? launches.back().kernel : variant->name; }

  /// The launch that `View::pass` names.
  int pass_index(int pass) const { return (pass == 0 || pass > passes() ? passes() : pass) - 1; }
  /// What a host program would have to upload.
  std::int64_t input_bytes() const;
  /// By the least traffic: the input once and the result once.
  double gb_s(double time_ms) const { return bytes_moved() / time_ms / 1e6; }
  double bytes_moved() const {
    return static_cast<double>(input_bytes() + result_buffer().bytes());
  }
  double ns_a_pixel(double time_ms) const;
};

using JobPtr = std::shared_ptr<const Job>;

/// The built-in file that `setup` names, or else the user's, which is read. Throws `KernelError`.
KernelFilePtr kernel_file_of(const Setup& setup, Purpose purpose);

/// May compile, which takes a while. Throws `KernelError`; null if asked to stop.
JobPtr make_job(const Setup& setup, KernelFilePtr file, PicturePtr picture,
                const JobOptions& options = {}, const std::stop_token& stop = {});

/// `job` with another variant, block, parameter or output, on the same picture and card.
JobPtr vary(const Job& job, const Setup& setup, std::optional<Output> output = {},
            const std::stop_token& stop = {});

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

}  // namespace wg
