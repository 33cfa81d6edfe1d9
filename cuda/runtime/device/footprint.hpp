// Which bytes a launch or a copy reads and writes.
#pragma once

#include <array>
#include <memory>
#include <unordered_map>

#include "emulator/device_memory.hpp"
#include "emulator/observer.hpp"
#include "runtime/device/byte_ranges.hpp"

namespace wg::runtime {

struct Touch {
  Allocation* allocation = nullptr;
  AccessKind kind = AccessKind::Load;
  ByteRanges ranges;
};

using Footprint = std::vector<Touch>;

/// Records a launch's footprint. Volatile accesses count as atomics, since they too are meant to
/// be seen by others at once.
class FootprintRecorder final : public Observer {
 public:
  unsigned wants() const override { return Accesses | PrivateAccesses | EachQuietLoad; }
  void on_access(const Access& access) override;
  std::uint32_t quiet_bytes(const Region& /*region*/) override { return all_bytes_quiet; }
  void on_quiet_loads(const Access& like, std::int64_t /*count*/) override { on_access(like); }

  /// Takes in what the recorder of another thread has heard.
  void merge(const FootprintRecorder& other);
  /// In the order in which the allocations were made.
  Footprint footprint() const;

 private:
  /// A bit for each byte, in chunks that are made when they are first needed.
  class ByteSet {
   public:
    void add(std::uint32_t begin, std::uint32_t count);
    ByteRanges ranges() const;

   private:
    static constexpr std::size_t chunk_words = 64;
    std::vector<std::unique_ptr<std::array<std::uint64_t, chunk_words>>> chunks_;
  };

  std::unordered_map<Allocation*, std::array<ByteSet, 3>> sets_;  ///< by `AccessKind`
  /// By region: its place in `sets_`, once that is known.
  ByRegion<std::array<ByteSet, 3>*> known_;
};

}  // namespace wg::runtime
