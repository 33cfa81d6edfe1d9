// A list of 100,000 managed allocations, and __managed__ variables.
#include <cstdio>

struct Node {
  Node* next;
  int value;
};

__managed__ int answer = 40;
__device__ __managed__ int table[3];

__global__ void sum(const Node* node, long long* total) {
  for (; node != nullptr; node = node->next) *total += node->value;
}

__global__ void change(int* values) {
  values[threadIdx.x] *= 2;
  if (threadIdx.x == 0) answer += 2;
}

int main(int argc, char**) {
  Node* head = nullptr;
  for (int i = 1; i <= (argc > 1 ? 1 : 100000); ++i) {
    Node* next = head;
    cudaMallocManaged(&head, sizeof(Node));
    *head = {next, i};
  }
  long long* total;
  cudaMallocManaged(&total, sizeof *total);
  *total = 0;
  sum<<<1, 1>>>(head, total);
  cudaDeviceSynchronize();
  std::printf("%lld\n", *total);

  for (int i = 0; i < 3; ++i) table[i] = i + 1;
  change<<<1, 3>>>(table);
  if (argc > 1) std::printf("%d\n", answer);
  cudaDeviceSynchronize();
  std::printf("%d %d %d %d\n", answer, table[0], table[1], table[2]);
}
