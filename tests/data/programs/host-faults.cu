// The argument chooses a case. A comment names each finding that the case must get, and no other.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

__global__ void fill(int* out, int step) { out[threadIdx.x * step] = threadIdx.x; }
__global__ void twice(const int* in, int* out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }
__global__ void count(int* total) { atomicAdd(total, 1); }

int main(int, char** argv) {
  const int n = 4096;
  const size_t bytes = n * sizeof(int);
  static int host[n];
  volatile int seen = 0;
  int *a, *b, *pinned, *managed, *other;
  cudaMalloc(&a, bytes); cudaMalloc(&b, bytes);
  cudaMallocHost(&pinned, bytes);
  cudaMallocManaged(&managed, bytes);
  cudaMemset(a, 0, bytes);
  cudaMemset(b, 0, bytes);
  cudaStream_t one, two, apart;
  cudaStreamCreate(&one);
  cudaStreamCreate(&two);
  cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
  cudaEvent_t event;
  cudaEventCreate(&event);
  cudaDeviceSynchronize();

  switch (std::atoi(argv[1])) {
    case 1:  // the writer runs first
      fill<<<1, 32, 0, one>>>(a, 1);
      twice<<<1, 32, 0, two>>>(a, b);  // fault race
      break;
    case 2:  // the reader runs first
      twice<<<1, 32, 0, two>>>(a, b);
      fill<<<1, 32, 0, one>>>(a, 1);  // fault race
      break;
    case 3:  // an event orders them
      fill<<<1, 32, 0, one>>>(a, 1);
      cudaEventRecord(event, one);
      cudaStreamWaitEvent(two, event);
      twice<<<1, 32, 0, two>>>(a, b);
      break;
    case 4:  // the event is recorded too soon
      cudaEventRecord(event, one);
      fill<<<1, 32, 0, one>>>(a, 1);
      cudaStreamWaitEvent(two, event);
      twice<<<1, 32, 0, two>>>(a, b);  // fault race
      break;
    case 5:  // the default stream orders them, and so does the host
      fill<<<1, 32, 0, one>>>(a, 1);
      fill<<<1, 32>>>(b, 1);
      twice<<<1, 32, 0, two>>>(a, b);
      cudaStreamSynchronize(0);
      fill<<<1, 32, 0, apart>>>(a, 1);
      break;
    case 6:  // a non-blocking stream does not wait for the default one
      fill<<<1, 32, 0, apart>>>(a, 1);
      cudaMemcpy(host, a, bytes, cudaMemcpyDeviceToHost);  // fault race
      break;
    case 7:  // even and odd elements, and atomics, are no race
      fill<<<1, 32, 0, one>>>(a, 2);
      fill<<<1, 32, 0, two>>>(a + 1, 2);
      count<<<1, 32, 0, one>>>(b);
      count<<<1, 32, 0, two>>>(b);
      break;
    case 8:
      cudaMemcpyAsync(pinned, a, bytes, cudaMemcpyDeviceToHost, one);
      cudaStreamSynchronize(two);
      seen = pinned[2000];  // fault race
      break;
    case 9:  // reading a copy's source is harmless, and writing it is not
      cudaMemcpyAsync(a, pinned, bytes, cudaMemcpyHostToDevice, one);
      seen = pinned[5];
      pinned[5] = 1;  // fault race
      break;
    case 10:  // the host uses the bytes beside those that the device has
      cudaMemcpyAsync(pinned, a, 5000, cudaMemcpyDeviceToHost, one);
      fill<<<1, 32, 0, two>>>(managed, 1);
      std::fread(pinned + 1250, 1, 8000, std::fopen("/dev/zero", "r")) == 8000 ? void() : std::exit(1);
      managed[32] = 1;
      break;
    case 11:  // the race is with the first of many launches
      for (int i = 0; i < 100; ++i) fill<<<1, 32, 0, one>>>(a + 32 * i, 1);
      twice<<<1, 32, 0, two>>>(a, b);  // fault race
      break;
    case 12:
      cudaMemcpy(a, host, bytes + 4, cudaMemcpyHostToDevice);  // fault out-of-bounds
      cudaMemset(b + 1, 0, bytes);                             // fault out-of-bounds
      cudaMemcpy(host, a, bytes, cudaMemcpyHostToDevice);      // fault api
      cudaFree(pinned);                                        // fault api
      break;
    case 13:
      cudaMalloc(&other, bytes);
      cudaFree(other);
      cudaMemcpy(host, other, bytes, cudaMemcpyDeviceToHost);  // fault freed
      cudaFree(other);                                         // fault freed
      cudaMallocManaged(&other, bytes);
      cudaFree(other);
      seen = other[3];  // fault freed
      break;
    case 14:
      a[7] = 1;  // fault device-pointer
      break;
    case 15:
      std::free(a);  // fault device-pointer
      break;
    case 16:
      cudaMalloc(&other, bytes);  // advice leak
      cudaMemcpy(host, other, bytes, cudaMemcpyDeviceToHost);  // advice uninitialised
      break;
    case 17:
      fill<<<1, 32>>>(a, 1);
      cudaMemcpy(a, host, bytes, cudaMemcpyHostToDevice);  // advice unused-result
      cudaMalloc(&other, bytes);
      fill<<<1, 32>>>(other, 1);
      cudaFree(other);  // advice unused-result
      break;
    case 18: {
      const auto start = std::chrono::steady_clock::now();
      fill<<<1, 32>>>(a, 1);
      cudaDeviceSynchronize();
      seen = (std::chrono::steady_clock::now() - start).count();
      fill<<<1, 32>>>(a, 1);
      seen = clock();  // advice unsynchronized
      break;
    }
    case 19:  // each host thread has a stream of its own
      std::thread([&] { fill<<<1, 32, 0, cudaStreamPerThread>>>(a, 1); }).join();
      twice<<<1, 32, 0, cudaStreamPerThread>>>(a, b);  // fault race
      break;
    case 20:
      cudaMallocAsync(&other, bytes, one);
      fill<<<1, 32, 0, one>>>(other, 1);
      twice<<<1, 32, 0, one>>>(other, b);
      cudaFreeAsync(other, two);  // fault race
      break;
    case 21:
      fill<<<0, 32>>>(a, 1);  // fault launch
      cudaStreamDestroy(one);
      fill<<<1, 32, 0, one>>>(a, 1);  // fault launch
      break;
  }

  cudaDeviceSynchronize();
  cudaMemcpy(host, a, bytes, cudaMemcpyDeviceToHost);
  cudaMemcpy(host, b, bytes, cudaMemcpyDeviceToHost);
  cudaFree(a);
  cudaFree(b);
  cudaFreeHost(pinned);
  cudaFree(managed);
}
