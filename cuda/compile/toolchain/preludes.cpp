#include "compile/toolchain/preludes.hpp"

#include "compile/hash.hpp"
#include "compile/toolchain/workshop.hpp"
#include "core/archive.hpp"
#include "platform/files.hpp"

namespace wg::toolchain {

fs::path precompiled_prelude(const Words& flags, Workshop& workshop) {
  const fs::path folder = workshop.settings().prelude_folder / hash_of(to_archive(flags));
  fs::create_directories(folder);
  const FileLock lock = FileLock::wait_for_folder(folder);
  fs::path header = folder / "prelude.pch";
  if (is_file(header)) return header;

  // clang looks at this file again whenever it uses the header.
  const fs::path empty = folder / "empty.cu";
  write_file(empty, "");
  const fs::path made = workshop.new_path(".pch");
  Words arguments = flags;
  append(arguments, {"-Xclang", "-emit-pch", empty, "-o", made});
  if (!workshop.run_clang(arguments, {folder}).succeeded()) return {};
  write_file(folder / "draft", read_file(made));
  fs::rename(folder / "draft", header);
  return header;
}

}  // namespace wg::toolchain
