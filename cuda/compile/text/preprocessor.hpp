// Follows a program's includes, conditions and macros, to see its code as the compiler will.
#pragma once

#include <set>

#include "compile/compile.hpp"
#include "compile/text/macros.hpp"

namespace wg {

struct Preprocessed {
  /// An #include of a file that is not the program's own.
  struct Header {
    std::string name;
    int source = 0;  ///< its `#`, which is now empty like the rest of its line
    bool is_quoted = false;
  };

  std::vector<SourceFile> files;
  /// Every token of every file in the order of reading, directives and skipped groups too. No
  /// directive that reads a file is left in it.
  Tokens source;
  Tokens code;  ///< what is not skipped, with its macros expanded
  std::vector<Header> headers;
  /// Whether an #include was skipped that another card's `__CUDA_ARCH__` might reach. The program's
  /// own files that it leads to are in `files`.
  bool may_include_more = false;
  std::map<std::string, std::string> number_macros;  ///< as `Program::macros`
  std::set<std::string> replaced;  ///< the request's defines that met a #define of their name
  Macros macros;                   ///< at the end of the text

  Diagnostic diagnostic_at(Place place, std::string message,
                           Diagnostic::Severity severity = Diagnostic::Severity::Error) const {
    return {severity, files[place.file].name, place.line, place.column, std::move(message)};
  }
};

/// `predefined` is lines of #define. Throws `KernelError`.
Preprocessed preprocess(const CompileRequest& request, const CompilerInfo& compiler,
                        const std::string& predefined);

/// The tokens of a macro's value or a kernel's name from outside the text. Throws `KernelError`
/// where they would not stay on one line of code.
Tokens tokens_of_setting(const CompileRequest& request, const std::string& text);

}  // namespace wg
