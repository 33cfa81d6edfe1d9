// WG_FORWARD(cudaMalloc, 2) defines a function that a header has declared, given the number of its
// parameters. Its arguments go unchanged to the handler of that name in runtime/calls/.
#pragma once

#include <boost/preprocessor/repetition/enum.hpp>
#include <boost/preprocessor/repetition/enum_params.hpp>
#include <tuple>

#include "runtime/library/forward.hpp"

namespace wg::runtime {

template <class Function>
struct PartsOf;

template <class Returned, class... Parameters>
struct PartsOf<Returned(Parameters...)> {
  using Result = Returned;
  template <std::size_t Index>
  using Parameter = std::tuple_element_t<Index, std::tuple<Parameters...>>;
};

}  // namespace wg::runtime

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WG_PARAMETER(unused, index, function) \
  wg::runtime::PartsOf<decltype(function)>::Parameter<index> value##index

#define WG_DEFINE(symbol, function, name, count, per_thread)                          \
  extern "C" wg::runtime::PartsOf<decltype(function)>::Result symbol(                 \
      BOOST_PP_ENUM(count, WG_PARAMETER, function)) {                                 \
    using Result = wg::runtime::PartsOf<decltype(function)>::Result;                  \
    return wg::runtime::forward<Result>(                                              \
        {name, wg::runtime::packed(BOOST_PP_ENUM_PARAMS(count, value)), per_thread}); \
  }

#define WG_FORWARD(function, count) WG_DEFINE(function, function, #function, count, false)

/// For a call that uses a stream. With `--default-stream per-thread`, CUDA's headers rename it.
#define WG_FORWARD_IN_STREAM(function, count)                  \
  WG_DEFINE(function, function, #function, count, false)       \
  WG_DEFINE(function##_ptsz, function, #function, count, true) \
  WG_DEFINE(function##_ptds, function, #function, count, true)
// NOLINTEND(bugprone-macro-parentheses)
