#include "gpu/cuda_launcher_messages.hpp"
#include "core/archive.hpp"

namespace wg {

template <class Archive>
void serialize(Archive& archive, Dim3& size) {
  archive(size.x, size.y, size.z);
}

template <class Archive>
void serialize(Archive& archive, Buffer& buffer) {
  archive(buffer.name, buffer.element, buffer.rows, buffer.columns, buffer.symbol,
          buffer.is_written, buffer.address);
}

template <class Archive>
void serialize(Archive& archive, TextureArgument& texture) {
  TextureModes& modes = texture.modes;
  archive(texture.kind, modes.address, modes.filters, modes.normalized_coordinates,
          modes.normalized_values);
}

template <class Archive>
void serialize(Archive& archive, Argument& argument) {
  archive(argument.buffer, argument.value, argument.texture, argument.offset);
}

template <class Archive>
void serialize(Archive& archive, Launch& launch) {
  archive(launch.program, launch.kernel, launch.grid, launch.block, launch.shared_bytes,
          launch.arguments, launch.is_cooperative);
}

template <class Archive>
void serialize(Archive& archive, KernelFacts& facts) {
  archive(facts.resources, facts.resident_blocks);
}

template <class Archive>
void serialize(Archive& archive, LauncherRequest& request) {
  archive(request.kind, request.ended_contents, request.ended_programs, request.program,
          request.bytes, request.ipc_handle, request.plan.buffers, request.plan.launches,
          request.plan.result, request.program_hashes, request.contents_ids, request.cache,
          request.fill, request.pass, request.resident_blocks);
}

template <class Archive>
void serialize(Archive& archive, LauncherAnswer& answer) {
  archive(answer.outcome, answer.message, answer.is_usable, answer.kernel_ms, answer.facts);
}

std::string to_bytes(const LauncherRequest& request) {
  return to_archive(request);
}

std::string to_bytes(const LauncherAnswer& answer) {
  return to_archive(answer);
}

LauncherRequest request_from(std::string bytes) {
  LauncherRequest request;
  from_archive(std::move(bytes), request);
  return request;
}

LauncherAnswer answer_from(std::string bytes) {
  LauncherAnswer answer;
  from_archive(std::move(bytes), answer);
  return answer;
}

}  // namespace wg
