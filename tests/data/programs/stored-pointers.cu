// One launch that reaches its data through each kind of stored pointer, and ints that look like one.
#include <cstdio>

__device__ int bonus[2] = {1000, 2000};
__constant__ const int* table;

struct Rows {
  int count;
  const int* const* rows;
  int* out;
};

__global__ void gather(Rows given, const int* const* to_bonus, const int* halves) {
  int sum = table[threadIdx.x] + **to_bonus + bonus[0];
  for (int row = 0; row < given.count; ++row) sum += given.rows[row][threadIdx.x];
  given.out[threadIdx.x] = sum + (halves[0] == halves[2] && halves[1] == halves[3] + 1 ? 0 : 7);
}

template <class T>
T* on_device(const T* values, int count) {
  T* copy;
  cudaMalloc(&copy, count * sizeof(T));
  cudaMemcpy(copy, values, count * sizeof(T), cudaMemcpyHostToDevice);
  return copy;
}

int main() {
  int numbers[96];
  for (int i = 0; i < 96; ++i) numbers[i] = i;
  const int *all = on_device(numbers, 96), *other = on_device(numbers, 32);
  const int* rows[2] = {all + 32, other};
  const int* last = all + 64;
  cudaMemcpyToSymbol(table, &last, sizeof last);
  int* second_bonus;
  cudaGetSymbolAddress(reinterpret_cast<void**>(&second_bonus), bonus);
  ++second_bonus;
  const auto bits = reinterpret_cast<unsigned long long>(all);
  const int halves[4] = {int(bits), int(bits >> 32), int(bits), int(bits >> 32) - 1};
  int* out = on_device(numbers, 32);
  gather<<<1, 32>>>({2, on_device(rows, 2), out}, on_device(&second_bonus, 1), on_device(halves, 4));
  return cudaDeviceSynchronize();
}
