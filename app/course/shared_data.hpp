// Runs one kernel on the data of another, so that their results can be compared.
#pragma once

#include "course/pairing.hpp"
#include "engine/job.hpp"

namespace wg {

/// The kernel whose data another one gets.
struct Leader {
  JobPtr job;
  /// Its parameters. One that is given a side of the picture is that side, whatever its name.
  KernelOutline outline;
};

/// Empty if asked to stop.
std::optional<Leader> leader_of(const JobPtr& job, const std::stop_token& stop);

struct Follower {
  JobPtr job;  ///< null if asked to stop
  Pairing pairing;
};

/// Where `file` does not say which of its kernels to run, makes it the one that has the name of the
/// leader's, or else the one whose parameters are most like the leader's. Throws `KernelError`.
void choose_kernel_like(const Leader& leader, KernelFile& file, const std::stop_token& stop);

/// What becomes of a pointer that is none of the leader's.
enum class OtherPointers { KeepTheirData, GetNoPicture };

/// The kernel of `file` on the picture, the buffers and the numbers of `leader`. Throws
/// `KernelError`.
Follower job_on_data_of(const Leader& leader, const Setup& setup, KernelFile file,
                        OtherPointers others, const std::stop_token& stop);

/// Whether the data is the picture in some form, or a file's: data that could be an answer.
bool could_be_an_answer(Data data);

}  // namespace wg
