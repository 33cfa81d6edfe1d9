// On a laptop with two GPUs, the drivers look for these and give the window the discrete one.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
__declspec(dllexport) unsigned long NvOptimusEnablement = 1;
__declspec(dllexport) int AmdPowerXpressRequestHighPerformance = 1;
}
// NOLINTEND(readability-identifier-naming)
