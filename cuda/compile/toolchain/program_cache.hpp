// Executables that have been built, each with a record of the files that it was made of.
#pragma once

#include "compile/toolchain/files.hpp"
#include "compile/toolchain/toolchain.hpp"

namespace wg::toolchain {

class ProgramCache {
 public:
  /// `key` stands for the request and the tools. `folders` are the user's own that are searched for
  /// headers and libraries, where a new file could take the place of one that was used.
  ProgramCache(std::string key, Paths folders);

  /// Nothing where there is none, or where one of its files has changed.
  std::optional<BuiltProgram> find() const;

  /// Copies the executable to a place that lasts, under `name`, and returns the program there.
  /// `inputs` are the files that the build read.
  BuiltProgram store(BuiltProgram built, const std::string& name, Paths inputs) const;

 private:
  std::string stamp_of(const Words& inputs) const;

  std::string key_;
  Paths folders_;
  fs::file_time_type started_ = fs::file_time_type::clock::now();
};

}  // namespace wg::toolchain
