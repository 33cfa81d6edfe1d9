#pragma once

#include "filters/bind_arguments.cuh"

namespace wg::on_gpu {

template <auto kernel, class... Arguments>
Launch launch(std::string name, Shape shape, const Arguments&... arguments) {
  Launch result{std::move(name), std::move(shape)};
  result.function = reinterpret_cast<const void*>(kernel);
  Signature<decltype(kernel)>::bind(result, arguments...);
  return result;
}

}  // namespace wg::on_gpu
