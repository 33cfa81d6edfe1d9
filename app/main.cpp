#include "cli/dispatch.hpp"

int main(int argc, char** argv) {
  return wg::dispatch(argc, argv);
}
