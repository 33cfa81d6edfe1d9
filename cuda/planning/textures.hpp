// Parameters that are texture or surface objects. Each has a buffer, as a pointer has.
#pragma once

#include "core/plan.hpp"
#include "planning/line_values.hpp"
#include "ptx/analysis.hpp"

namespace wg {

/// `parameter` as a pointer to the object's elements, if `use` says that it is an object.
Parameter as_pointer_if_object(Parameter parameter, const ptx::Use& use);

/// Throws `LineError` where no such object can be made of `buffer`.
TextureArgument texture_argument(const ptx::ObjectUse& use, const Buffer& buffer,
                                 const BufferValue& line);

}  // namespace wg
