#pragma once

#include <new>
#include <stdexcept>
#include <string>
#include <string_view>

namespace wg {

/// A failure to read or write a file, as one sentence for the user.
class FileError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The cause of a failed system call, with its cure where there is one.
FileError system_failure(int error_number);

/// `Cannot VERB "PATH": CAUSE.` on one line.
FileError file_error(std::string_view verb, std::string_view path, std::string_view cause);

/// Runs `work`, whose errors give only a cause, and completes them with the file's name.
template <class Work>
auto naming_file(std::string_view verb, std::string_view path, Work work) {
  try {
    return work();
  } catch (const FileError& cause) {
    throw file_error(verb, path, cause.what());
  } catch (const std::bad_alloc&) {
    throw file_error(verb, path,
                     "there is not enough memory; close other programs or use a smaller picture");
  }
}

}  // namespace wg
