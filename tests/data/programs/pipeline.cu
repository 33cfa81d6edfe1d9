// Has something for each part of the window's view of a program. Its argument is the number of
// times that it adds 1, and it reads the amount of the last addition from standard input.
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int width = 48, height = 20, count = width * height;

struct Node {
  int weight;
  Node* next;
};

__global__ void transpose(const unsigned char* in, float* out) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (col < width && row < height) out[col * height + row] = in[row * width + col];
}

__global__ void add(int* list, int amount) { list[threadIdx.x] += amount; }

__global__ void weigh(const Node* node, int* list) {
  for (; node != nullptr; node = node->next) list[threadIdx.x] += node->weight;
}

int main(int argc, char** argv) {
  const int rounds = argc > 1 ? atoi(argv[1]) : 3;
  int amount = 0;
  if (argc > 1 && scanf("%d", &amount) != 1) puts("no amount");
  std::vector<unsigned char> gray(count);
  for (int i = 0; i < count; ++i) gray[i] = i % width * 5;
  unsigned char* d_gray;
  float *d_out, *h_out;
  int* d_list;
  Node *d_first, *d_second;
  cudaMalloc(&d_gray, count);
  cudaMalloc(&d_out, count * sizeof(float));
  cudaMalloc(&d_list, 32 * sizeof(int));
  cudaMalloc(&d_first, sizeof(Node));
  cudaMalloc(&d_second, sizeof(Node));
  cudaMallocHost(&h_out, count * sizeof(float));
  const Node first{100, d_second}, second{2000, nullptr};
  cudaMemcpy(d_first, &first, sizeof first, cudaMemcpyHostToDevice);
  cudaMemcpy(d_second, &second, sizeof second, cudaMemcpyHostToDevice);
  cudaMemcpy(d_gray, gray.data(), count / 2, cudaMemcpyHostToDevice);
  cudaMemcpy(d_gray + count / 2, &gray[count / 2], count / 2, cudaMemcpyHostToDevice);
  cudaMemset(d_list, 0, 32 * sizeof(int));

  cudaStream_t stream;
  cudaStreamCreate(&stream);
  transpose<<<dim3(3, 3), dim3(16, 8), 0, stream>>>(d_gray, d_out);
  cudaMemcpyAsync(h_out, d_out, count * sizeof(float), cudaMemcpyDeviceToHost, stream);
  for (int round = 0; round < rounds; ++round) add<<<1, 32>>>(d_list, 1);
  add<<<1, 32>>>(d_list, amount);
  weigh<<<1, 32>>>(d_first, d_list);
  int total = 0;
  cudaMemcpy(&total, d_list, sizeof total, cudaMemcpyDeviceToHost);
  printf("total %d\n", total);

  FILE* file = fopen("turned.pgm", "wb");
  fprintf(file, "P5 %d %d 255\n", height, width);
  for (int i = 0; i < count; ++i) fputc(static_cast<int>(h_out[i]), file);
  fclose(file);
  cudaFreeHost(h_out);
  for (void* each : std::vector<void*>{d_gray, d_out, d_list, d_first, d_second}) cudaFree(each);
}
