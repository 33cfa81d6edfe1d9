// NVTX's marks and ranges. They do nothing, as they do on a card when no profiler is watching.
#pragma once

#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
#define NVTX_NO_PUSH_POP_TRACKING (-2)

enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB };
enum { NVTX_MESSAGE_UNKNOWN, NVTX_MESSAGE_TYPE_ASCII, NVTX_MESSAGE_TYPE_UNICODE };

typedef uint64_t nvtxRangeId_t;
typedef struct {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
  } payload;
  int32_t messageType;
  union {
    const char* ascii;
  } message;
} nvtxEventAttributes_t;

static __inline__ void nvtxMarkA(const char* text) {}
static __inline__ void nvtxMarkEx(const nvtxEventAttributes_t* event) {}
static __inline__ int nvtxRangePushA(const char* text) {
  return NVTX_NO_PUSH_POP_TRACKING;
}
static __inline__ int nvtxRangePushEx(const nvtxEventAttributes_t* event) {
  return NVTX_NO_PUSH_POP_TRACKING;
}
static __inline__ int nvtxRangePop(void) {
  return NVTX_NO_PUSH_POP_TRACKING;
}
static __inline__ nvtxRangeId_t nvtxRangeStartA(const char* text) {
  return 0;
}
static __inline__ nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t* event) {
  return 0;
}
static __inline__ void nvtxRangeEnd(nvtxRangeId_t range) {}
static __inline__ void nvtxNameOsThreadA(uint32_t thread, const char* name) {}
static __inline__ void nvtxNameCategoryA(uint32_t category, const char* name) {}

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxNameCategory nvtxNameCategoryA
