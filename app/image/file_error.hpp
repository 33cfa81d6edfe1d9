#pragma once

#include <new>
#include <string>
#include <string_view>

#include "image/error.hpp"

namespace wg {

/// The cause of a failed system call, with its cure where there is one.
ImageError system_failure(int error_number);

/// `Cannot VERB "PATH": CAUSE.` on one line.
ImageError file_error(std::string_view verb, std::string_view path, std::string_view cause);

/// Runs `work`, whose errors give only a cause, and completes them with the file's name.
template <class Work>
auto naming_file(std::string_view verb, std::string_view path, Work work) {
  try {
    return work();
  } catch (const ImageError& cause) {
    throw file_error(verb, path, cause.what());
  } catch (const std::bad_alloc&) {
    throw file_error(verb, path,
                     "there is not enough memory; close other programs or use a smaller picture");
  }
}

}  // namespace wg
