#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>

#include "platform/mapping.hpp"

namespace wg {

/// What a buffer holds before the first launch. It is made on first use, on whichever thread that
/// is, and then never changes.
class Contents {
 public:
  /// `make` fills `bytes` bytes, which start as zeros.
  using Make = std::function<void(std::span<std::byte>)>;
  Contents(std::size_t bytes, Make make);

  /// No other contents of this process have it.
  std::uint64_t id() const { return id_; }
  std::size_t size() const { return size_; }
  std::span<const std::byte> bytes() const { return file().bytes(); }
  int descriptor() const { return file().descriptor(); }
  /// A copy to write to, which costs only the pages that are written.
  Mapping copy() const { return Mapping::copy_on_write(descriptor(), size_); }

 private:
  const MemoryFile& file() const;

  std::uint64_t id_;
  std::size_t size_;
  mutable std::mutex mutex_;
  mutable Make make_;
  mutable std::unique_ptr<MemoryFile> file_;
};

using ContentsPtr = std::shared_ptr<const Contents>;

/// The contents that `key` names, for as long as anything holds them; or else new ones. So a job
/// that differs from the one before only in its block makes and uploads nothing.
ContentsPtr shared_contents(const std::string& key, std::size_t bytes, Contents::Make make);

}  // namespace wg
