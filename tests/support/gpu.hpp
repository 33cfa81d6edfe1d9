#pragma once

#include <gtest/gtest.h>

#include "gpu/device.hpp"

/// Declares `name` as the opened GPU, or reports the test as skipped.
#define GPU_OR_SKIP(name)                    \
  wg::OpenedDevice name = wg::open_device(); \
  if (!(name).device) GTEST_SKIP() << "no GPU: " << (name).setup.explanation()
