#include "runtime/device/card_properties.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cmath>

#include "core/geometry.hpp"
#include "model/card_memory.hpp"
#include "model/cards.hpp"

namespace wg::runtime {
namespace {

/// An H100's. They hardly differ among the cards from sm_75 on.
constexpr std::pair<cudaDeviceAttr, int> common_attributes[] = {
    {cudaDevAttrMaxThreadsPerBlock, 1024},
    {cudaDevAttrMaxBlockDimX, 1024},
    {cudaDevAttrMaxBlockDimY, 1024},
    {cudaDevAttrMaxBlockDimZ, 64},
    {cudaDevAttrMaxGridDimX, 2147483647},
    {cudaDevAttrMaxGridDimY, 65535},
    {cudaDevAttrMaxGridDimZ, 65535},
    {cudaDevAttrMaxSharedMemoryPerBlock, 49152},
    {cudaDevAttrTotalConstantMemory, 65536},
    {cudaDevAttrWarpSize, 32},
    {cudaDevAttrMaxPitch, 2147483647},
    {cudaDevAttrMaxRegistersPerBlock, 65536},
    {cudaDevAttrTextureAlignment, 512},
    {cudaDevAttrSurfaceAlignment, 512},
    {cudaDevAttrTexturePitchAlignment, 32},
    {cudaDevAttrAsyncEngineCount, 3},
    {cudaDevAttrGpuOverlap, 1},
    {cudaDevAttrCanMapHostMemory, 1},
    {cudaDevAttrConcurrentKernels, 1},
    {cudaDevAttrUnifiedAddressing, 1},
    {cudaDevAttrStreamPrioritiesSupported, 1},
    {cudaDevAttrGlobalL1CacheSupported, 1},
    {cudaDevAttrLocalL1CacheSupported, 1},
    {cudaDevAttrManagedMemory, 1},
    {cudaDevAttrConcurrentManagedAccess, 1},
    {cudaDevAttrComputePreemptionSupported, 1},
    {cudaDevAttrCanUseHostPointerForRegisteredMem, 1},
    {cudaDevAttrCooperativeLaunch, 1},
    {cudaDevAttrHostRegisterSupported, 1},
    {cudaDevAttrMemoryPoolsSupported, 1},
    {cudaDevAttrMaxTexture1DWidth, 131072},
    {cudaDevAttrMaxTexture2DWidth, 131072},
    {cudaDevAttrMaxTexture2DHeight, 65536},
    {cudaDevAttrMaxTexture3DWidth, 16384},
    {cudaDevAttrMaxTexture3DHeight, 16384},
    {cudaDevAttrMaxTexture3DDepth, 16384},
    {cudaDevAttrMaxTexture2DLayeredWidth, 32768},
    {cudaDevAttrMaxTexture2DLayeredHeight, 32768},
    {cudaDevAttrMaxTexture2DLayeredLayers, 2048},
    {cudaDevAttrMaxTexture1DLayeredWidth, 32768},
    {cudaDevAttrMaxTexture1DLayeredLayers, 2048},
    {cudaDevAttrMaxTexture2DGatherWidth, 32768},
    {cudaDevAttrMaxTexture2DGatherHeight, 32768},
    {cudaDevAttrMaxTexture3DWidthAlt, 8192},
    {cudaDevAttrMaxTexture3DHeightAlt, 8192},
    {cudaDevAttrMaxTexture3DDepthAlt, 32768},
    {cudaDevAttrMaxTextureCubemapWidth, 32768},
    {cudaDevAttrMaxTextureCubemapLayeredWidth, 32768},
    {cudaDevAttrMaxTextureCubemapLayeredLayers, 2046},
    {cudaDevAttrMaxSurface1DWidth, 32768},
    {cudaDevAttrMaxSurface2DWidth, 131072},
    {cudaDevAttrMaxSurface2DHeight, 65536},
    {cudaDevAttrMaxSurface3DWidth, 16384},
    {cudaDevAttrMaxSurface3DHeight, 16384},
    {cudaDevAttrMaxSurface3DDepth, 16384},
    {cudaDevAttrMaxSurface1DLayeredWidth, 32768},
    {cudaDevAttrMaxSurface1DLayeredLayers, 2048},
    {cudaDevAttrMaxSurface2DLayeredWidth, 32768},
    {cudaDevAttrMaxSurface2DLayeredHeight, 32768},
    {cudaDevAttrMaxSurface2DLayeredLayers, 2048},
    {cudaDevAttrMaxSurfaceCubemapWidth, 32768},
    {cudaDevAttrMaxSurfaceCubemapLayeredWidth, 32768},
    {cudaDevAttrMaxSurfaceCubemapLayeredLayers, 2046},
    {cudaDevAttrMaxTexture1DLinearWidth, 268435456},
    {cudaDevAttrMaxTexture2DLinearWidth, 131072},
    {cudaDevAttrMaxTexture2DLinearHeight, 65000},
    {cudaDevAttrMaxTexture2DLinearPitch, 2097120},
    {cudaDevAttrMaxTexture2DMipmappedWidth, 32768},
    {cudaDevAttrMaxTexture2DMipmappedHeight, 32768},
    {cudaDevAttrMaxTexture1DMipmappedWidth, 32768},
};

}  // namespace

std::int64_t memory_bytes_of(const Card& card) {
  return std::int64_t{memory_of(card).mib} << 20;
}

int most_shared_bytes_of(const Card& card) {
  return card.shared_bytes_an_sm - card.reserved_shared_bytes;
}

std::optional<int> attribute_of(const Card& card, int attribute) {
  switch (attribute) {
    case cudaDevAttrComputeCapabilityMajor:
      return card.major;
    case cudaDevAttrComputeCapabilityMinor:
      return card.minor;
    case cudaDevAttrMultiProcessorCount:
      return card.sms;
    case cudaDevAttrClockRate:
      return card.clock_mhz * 1000;
    case cudaDevAttrMemoryClockRate:
      return memory_of(card).clock_khz;
    case cudaDevAttrGlobalMemoryBusWidth:
      return memory_of(card).bus_bits;
    case cudaDevAttrL2CacheSize:
      return card.l2_bytes;
    case cudaDevAttrMaxPersistingL2CacheSize:
      return card.major >= 8 ? card.l2_bytes / 8 * 5 : 0;
    case cudaDevAttrMaxAccessPolicyWindowSize:
      return card.major >= 8 ? 128 << 20 : 0;
    case cudaDevAttrMaxThreadsPerMultiProcessor:
      return card.threads_an_sm;
    case cudaDevAttrMaxBlocksPerMultiprocessor:
      return card.blocks_an_sm;
    case cudaDevAttrMaxRegistersPerMultiprocessor:
      return card.registers_an_sm;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor:
      return card.shared_bytes_an_sm;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin:
      return most_shared_bytes_of(card);
    case cudaDevAttrReservedSharedMemoryPerBlock:
      return card.reserved_shared_bytes;
    case cudaDevAttrSingleToDoublePrecisionPerfRatio:
      return static_cast<int>(std::lround(card.rates.double_cycles / card.rates.float_cycles));
    default:
      break;
  }
  for (const auto& [known, value] : common_attributes) {
    if (known == attribute) return value;
  }
  return attribute > 0 && attribute < cudaDevAttrMax ? std::optional(0) : std::nullopt;
}

cudaDeviceProp properties_of(const Card& card) {
  cudaDeviceProp about{};
  const auto value = [&](cudaDeviceAttr attribute) {
    return attribute_of(card, attribute).value();
  };
  const auto fill = [&](int* sides, std::initializer_list<cudaDeviceAttr> attributes) {
    std::ranges::transform(attributes, sides, value);
  };
  (card.name + " (emulated)").copy(about.name, sizeof about.name - 1);
  about.totalGlobalMem = memory_bytes_of(card);
  about.sharedMemPerBlock = value(cudaDevAttrMaxSharedMemoryPerBlock);
  about.regsPerBlock = value(cudaDevAttrMaxRegistersPerBlock);
  about.warpSize = value(cudaDevAttrWarpSize);
  about.memPitch = value(cudaDevAttrMaxPitch);
  about.maxThreadsPerBlock = value(cudaDevAttrMaxThreadsPerBlock);
  fill(about.maxThreadsDim,
       {cudaDevAttrMaxBlockDimX, cudaDevAttrMaxBlockDimY, cudaDevAttrMaxBlockDimZ});
  fill(about.maxGridSize, {cudaDevAttrMaxGridDimX, cudaDevAttrMaxGridDimY, cudaDevAttrMaxGridDimZ});
  about.totalConstMem = value(cudaDevAttrTotalConstantMemory);
  about.major = value(cudaDevAttrComputeCapabilityMajor);
  about.minor = value(cudaDevAttrComputeCapabilityMinor);
  about.textureAlignment = value(cudaDevAttrTextureAlignment);
  about.texturePitchAlignment = value(cudaDevAttrTexturePitchAlignment);
  about.surfaceAlignment = value(cudaDevAttrSurfaceAlignment);
  about.multiProcessorCount = value(cudaDevAttrMultiProcessorCount);
  about.canMapHostMemory = value(cudaDevAttrCanMapHostMemory);
  about.maxTexture1D = value(cudaDevAttrMaxTexture1DWidth);
  fill(about.maxTexture2D, {cudaDevAttrMaxTexture2DWidth, cudaDevAttrMaxTexture2DHeight});
  fill(about.maxTexture2DLinear,
       {cudaDevAttrMaxTexture2DLinearWidth, cudaDevAttrMaxTexture2DLinearHeight,
        cudaDevAttrMaxTexture2DLinearPitch});
  fill(about.maxTexture2DGather,
       {cudaDevAttrMaxTexture2DGatherWidth, cudaDevAttrMaxTexture2DGatherHeight});
  fill(about.maxTexture3D,
       {cudaDevAttrMaxTexture3DWidth, cudaDevAttrMaxTexture3DHeight, cudaDevAttrMaxTexture3DDepth});
  about.maxTextureCubemap = value(cudaDevAttrMaxTextureCubemapWidth);
  fill(about.maxTexture1DLayered,
       {cudaDevAttrMaxTexture1DLayeredWidth, cudaDevAttrMaxTexture1DLayeredLayers});
  fill(about.maxTexture2DLayered,
       {cudaDevAttrMaxTexture2DLayeredWidth, cudaDevAttrMaxTexture2DLayeredHeight,
        cudaDevAttrMaxTexture2DLayeredLayers});
  about.maxSurface1D = value(cudaDevAttrMaxSurface1DWidth);
  fill(about.maxSurface2D, {cudaDevAttrMaxSurface2DWidth, cudaDevAttrMaxSurface2DHeight});
  fill(about.maxSurface3D,
       {cudaDevAttrMaxSurface3DWidth, cudaDevAttrMaxSurface3DHeight, cudaDevAttrMaxSurface3DDepth});
  about.concurrentKernels = value(cudaDevAttrConcurrentKernels);
  about.asyncEngineCount = value(cudaDevAttrAsyncEngineCount);
  about.unifiedAddressing = value(cudaDevAttrUnifiedAddressing);
  about.memoryBusWidth = value(cudaDevAttrGlobalMemoryBusWidth);
  about.persistingL2CacheMaxSize = value(cudaDevAttrMaxPersistingL2CacheSize);
  about.accessPolicyMaxWindowSize = value(cudaDevAttrMaxAccessPolicyWindowSize);
  about.l2CacheSize = value(cudaDevAttrL2CacheSize);
  about.maxThreadsPerMultiProcessor = value(cudaDevAttrMaxThreadsPerMultiProcessor);
  about.streamPrioritiesSupported = value(cudaDevAttrStreamPrioritiesSupported);
  about.globalL1CacheSupported = value(cudaDevAttrGlobalL1CacheSupported);
  about.localL1CacheSupported = value(cudaDevAttrLocalL1CacheSupported);
  about.sharedMemPerMultiprocessor = value(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  about.regsPerMultiprocessor = value(cudaDevAttrMaxRegistersPerMultiprocessor);
  about.managedMemory = value(cudaDevAttrManagedMemory);
  about.concurrentManagedAccess = value(cudaDevAttrConcurrentManagedAccess);
  about.computePreemptionSupported = value(cudaDevAttrComputePreemptionSupported);
  about.canUseHostPointerForRegisteredMem = value(cudaDevAttrCanUseHostPointerForRegisteredMem);
  about.cooperativeLaunch = value(cudaDevAttrCooperativeLaunch);
  about.sharedMemPerBlockOptin = value(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  about.maxBlocksPerMultiProcessor = value(cudaDevAttrMaxBlocksPerMultiprocessor);
  about.reservedSharedMemPerBlock = value(cudaDevAttrReservedSharedMemoryPerBlock);
  about.hostRegisterSupported = value(cudaDevAttrHostRegisterSupported);
  about.memoryPoolsSupported = value(cudaDevAttrMemoryPoolsSupported);
#if CUDART_VERSION < 13000
  about.clockRate = value(cudaDevAttrClockRate);
  about.memoryClockRate = value(cudaDevAttrMemoryClockRate);
  about.deviceOverlap = value(cudaDevAttrGpuOverlap);
  about.maxTexture1DLinear = value(cudaDevAttrMaxTexture1DLinearWidth);
  about.singleToDoublePrecisionPerfRatio = value(cudaDevAttrSingleToDoublePrecisionPerfRatio);
#endif
  return about;
}

}  // namespace wg::runtime
