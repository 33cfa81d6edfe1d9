#include "ui/widgets/glossary.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

namespace wg {
namespace {

struct GlossaryEntry {
  std::string_view word;
  std::string_view explanation;
};

constexpr auto glossary = std::to_array<GlossaryEntry>(
    {{"warp", "A warp is a group of 32 threads of one block that run each instruction together."},
     {"lane", "A lane is a thread's place in its warp, from 0 to 31."},
     {"sector",
      "A sector is 32 bytes of global memory. The GPU always moves whole sectors, so a warp should "
      "touch as few as it can."},
     {"bank",
      "Shared memory is spread over 32 banks, 4 bytes at a time. Threads of a warp that use "
      "different words of one bank must take turns: that is a bank conflict."},
     {"wavefront",
      "A wavefront is one pass of a warp's request through shared memory or the L1 cache. Bank "
      "conflicts add passes."},
     {"occupancy",
      "Occupancy is the number of warps that an SM holds at once, as a share of the most that it "
      "can hold. More warps help to hide the wait for memory."},
     {"sm",
      "An SM (streaming multiprocessor) is one of the GPU's processors. A block runs on one."},
     {"coalesced",
      "Accesses are coalesced when the threads of a warp use neighbouring addresses, so that few "
      "sectors serve them all."}});

}  // namespace

std::vector<std::string_view> explanations_in(std::string_view text) {
  std::vector<std::string_view> found;
  std::string word;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    const auto letter = static_cast<unsigned char>(at < text.size() ? text[at] : ' ');
    if (std::isalnum(letter) != 0 || letter == '_') {
      word += static_cast<char>(std::tolower(letter));
      continue;
    }
    if (word.ends_with('s')) word.pop_back();
    const auto entry = std::ranges::find(glossary, word, &GlossaryEntry::word);
    if (entry != glossary.end() && std::ranges::count(found, entry->explanation) == 0)
      found.push_back(entry->explanation);
    word.clear();
  }
  return found;
}

}  // namespace wg
