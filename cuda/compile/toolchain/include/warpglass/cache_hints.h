// The loads and stores with a hint for the caches, `__ldcs` and `__stcg` among them.
#pragma once

#include <warpglass/words.h>

template <int Bytes>
struct __warpglass_hinted;

#define __WARPGLASS_LOAD(hint, type, data, WORDS)                                  \
  static __device__ __forceinline__ void ld##hint(Word* words, const void* from) { \
    asm volatile("ld.global." #hint type " " data ", [%[from]];"                   \
                 : WORDS("=")                                                      \
                 : [from] "l"(from)                                                \
                 : "memory");                                                      \
  }
#define __WARPGLASS_STORE(hint, type, data, WORDS)                               \
  static __device__ __forceinline__ void st##hint(const Word* words, void* to) { \
    asm volatile("st.global." #hint type " [%[to]], " data ";"                   \
                 :                                                               \
                 : WORDS(""), [to] "l"(to)                                       \
                 : "memory");                                                    \
  }
#define __WARPGLASS_HINTED(bytes, WordType, ...) \
  template <>                                    \
  struct __warpglass_hinted<bytes> {             \
    typedef WordType Word;                       \
    __WARPGLASS_LOAD(ca, __VA_ARGS__)            \
    __WARPGLASS_LOAD(cg, __VA_ARGS__)            \
    __WARPGLASS_LOAD(cs, __VA_ARGS__)            \
    __WARPGLASS_LOAD(lu, __VA_ARGS__)            \
    __WARPGLASS_LOAD(cv, __VA_ARGS__)            \
    __WARPGLASS_STORE(wb, __VA_ARGS__)           \
    __WARPGLASS_STORE(cg, __VA_ARGS__)           \
    __WARPGLASS_STORE(cs, __VA_ARGS__)           \
    __WARPGLASS_STORE(wt, __VA_ARGS__)           \
  };
__WARPGLASS_HINTED(1, unsigned short, ".b8", "%0", __WARPGLASS_SHORT)
__WARPGLASS_HINTED(2, unsigned short, ".b16", "%0", __WARPGLASS_SHORT)
__WARPGLASS_HINTED(4, unsigned, ".b32", "%0", __WARPGLASS_ONE)
__WARPGLASS_HINTED(8, unsigned, ".v2.b32", "{%0, %1}", __WARPGLASS_TWO)
__WARPGLASS_HINTED(16, unsigned, ".v4.b32", "{%0, %1, %2, %3}", __WARPGLASS_FOUR)

#define __WARPGLASS_LOAD_CALL(hint)                        \
  template <class T>                                       \
  __device__ __forceinline__ T __ld##hint(const T* from) { \
    typename __warpglass_hinted<sizeof(T)>::Word words[4]; \
    __warpglass_hinted<sizeof(T)>::ld##hint(words, from);  \
    T value;                                               \
    __builtin_memcpy(&value, words, sizeof(T));            \
    return value;                                          \
  }
#define __WARPGLASS_STORE_CALL(hint)                               \
  template <class T, class Value>                                  \
  __device__ __forceinline__ void __st##hint(T* to, Value given) { \
    const T value = given;                                         \
    typename __warpglass_hinted<sizeof(T)>::Word words[4] = {};    \
    __builtin_memcpy(words, &value, sizeof(T));                    \
    __warpglass_hinted<sizeof(T)>::st##hint(words, to);            \
  }
__WARPGLASS_LOAD_CALL(ca)
__WARPGLASS_LOAD_CALL(cg)
__WARPGLASS_LOAD_CALL(cs)
__WARPGLASS_LOAD_CALL(lu)
__WARPGLASS_LOAD_CALL(cv)
__WARPGLASS_STORE_CALL(wb)
__WARPGLASS_STORE_CALL(cg)
__WARPGLASS_STORE_CALL(cs)
__WARPGLASS_STORE_CALL(wt)
