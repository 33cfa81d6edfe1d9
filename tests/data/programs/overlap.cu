// Times 16 MiB each way: from ordinary memory, from pinned memory, and in four streams.
#include <cstdio>
#include <cstdlib>

const size_t bytes = 16 << 20;

float round_trip_ms(char* host, char* device, int parts) {
  cudaEvent_t start, stop;
  cudaStream_t streams[4];
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  cudaEventRecord(start);
  for (int i = 0; i < parts; ++i) {
    const size_t part = bytes / parts;
    cudaMemcpyAsync(device + i * part, host + i * part, part, cudaMemcpyHostToDevice, streams[i]);
    cudaMemcpyAsync(host + i * part, device + i * part, part, cudaMemcpyDeviceToHost, streams[i]);
  }
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float ms = 0;
  cudaEventElapsedTime(&ms, start, stop);
  return ms;
}

int main() {
  cudaDeviceProp card;
  cudaGetDeviceProperties(&card, 0);
  char *device, *pinned;
  cudaMalloc(&device, bytes);
  cudaMallocHost(&pinned, bytes);
  std::puts(card.name);
  std::printf("%g\n", round_trip_ms((char*)std::calloc(bytes, 1), device, 1));
  std::printf("%g\n", round_trip_ms(pinned, device, 1));
  std::printf("%g\n", round_trip_ms(pinned, device, 4));
}
