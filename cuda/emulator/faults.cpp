#include "emulator/faults.hpp"

#include <sstream>

#include "kernel/text.hpp"

namespace wg {

void merge_fault(std::vector<Fault>& faults, const Fault& fault) {
  for (Fault& earlier : faults) {
    if (earlier.kind == fault.kind && earlier.site == fault.site) {
      earlier.count += fault.count;
      return;
    }
  }
  faults.push_back(fault);
}

std::string describe(const Fault& fault) {
  const bool reads =
      fault.site.action == Action::GlobalLoad || fault.site.action == Action::SharedLoad;
  std::ostringstream text;
  text << "Line " << fault.site.line << ": block (" << fault.block.x << "," << fault.block.y
       << ") thread (" << fault.thread.x << "," << fault.thread.y << ") "
       << (reads ? "reads" : "writes") << " byte " << fault.offset << " of " << fault.buffer;
  switch (fault.kind) {
    case FaultKind::OutOfBounds:
      text << ", which has only " << fault.buffer_bytes << " bytes";
      break;
    case FaultKind::Misaligned:
      text << ", which is not aligned for the access";
      break;
    case FaultKind::UnsetShared:
      text << " before any thread has written it";
      break;
    case FaultKind::SharedRace:
      text << ", which another thread " << (reads ? "wrote" : "used") << " with no barrier between";
      break;
    case FaultKind::Overwritten:
      text << ", which another thread has already written";
      break;
  }
  if (fault.count > 1) text << " (" << grouped(fault.count) << " such accesses)";
  text << '.';
  return text.str();
}

}  // namespace wg
