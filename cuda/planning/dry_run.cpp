#include "planning/dry_run.hpp"

#include "core/sampling.hpp"
#include "emulator/emulator.hpp"

namespace wg {
namespace {

class Reach final : public Observer {
 public:
  explicit Reach(std::size_t buffers) : bytes_(buffers) {}
  unsigned wants() const override { return Accesses; }
  void on_access(const Access& access) override {
    if (access.region->buffer < 0) return;
    std::int64_t& bytes = bytes_[access.region->buffer];
    bytes = std::max<std::int64_t>(bytes, access.highest + access.bytes);
  }
  std::int64_t bytes(int buffer) const { return bytes_.at(buffer); }

 private:
  std::vector<std::int64_t> bytes_;
};

}  // namespace

std::vector<Form> forms_by_dry_run(Plan plan, const std::vector<int>& buffers,
                                   const std::stop_token& stop) {
  for (const int buffer : buffers) plan.buffers.at(buffer).contents = nullptr;
  DeviceMemory memory(plan);
  Reach reach(plan.buffers.size());
  try {
    for (int pass = 0; pass < plan.passes(); ++pass) {
      const PreparedLaunch launch(plan, pass, memory);
      BlockRunner runner(launch);
      for (const Index3 block : edge_blocks(launch.launch().grid)) {
        if (!runner.run(block, reach, stop).completed) break;
      }
    }
  } catch (const Unsupported&) {
    return std::vector(buffers.size(), Form::Rgba);  // the most room, for a GPU to run it in
  }
  std::vector<Form> forms;
  for (const int buffer : buffers) {
    // A kernel with no guard reaches up to a block's rows past the end, and is still gray.
    const double per_pixel = static_cast<double>(reach.bytes(buffer)) /
                             static_cast<double>(plan.buffers[buffer].count());
    forms.push_back(per_pixel < 1.8 ? Form::Gray : per_pixel < 3.4 ? Form::Rgb : Form::Rgba);
  }
  return forms;
}

}  // namespace wg
