#include "platform/supervisor/file_rules.hpp"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "platform/software_folders.hpp"
#include "platform/supervisor/proc_file.hpp"

namespace wg {
namespace {

// The system's headers may be older than its kernel, so what came after ABI 1 is spelled out here.
constexpr std::uint64_t abi_1_rights = (1 << 13) - 1;
constexpr std::uint64_t refer_right = 1 << 13;     // ABI 2
constexpr std::uint64_t truncate_right = 1 << 14;  // ABI 3
constexpr std::uint64_t bind_and_connect = 3;      // ABI 4
constexpr std::uint64_t sockets_and_signals = 3;   // ABI 6
struct RulesetAttributes {
  std::uint64_t file_rights;
  std::uint64_t network_rights;
  std::uint64_t scopes;
};

constexpr std::uint64_t read_rights =
    LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr std::uint64_t rights_of_plain_file = LANDLOCK_ACCESS_FS_EXECUTE |
                                               LANDLOCK_ACCESS_FS_READ_FILE |
                                               LANDLOCK_ACCESS_FS_WRITE_FILE | truncate_right;
constexpr std::uint64_t scratch_rights =
    ~(LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK | LANDLOCK_ACCESS_FS_MAKE_SOCK);

/// Most of /etc is left out, because root owns secrets there.
constexpr std::array system_files{"/etc/ld.so.cache",
                                  "/etc/ld.so.conf",
                                  "/etc/ld.so.conf.d",
                                  "/etc/localtime",
                                  "/etc/locale.alias",
                                  "/etc/os-release",
                                  "/etc/lsb-release",
                                  "/etc/debian_version",
                                  "/dev/zero",
                                  "/dev/random",
                                  "/dev/urandom",
                                  "/proc/cpuinfo",
                                  "/proc/meminfo",
                                  "/proc/stat",
                                  "/sys/devices/system/cpu",
                                  "/sys/devices/system/node"};

int landlock_abi() {
  const long abi =
      syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  if (abi > 0) return static_cast<int>(abi);
  throw ProcessError(errno == EOPNOTSUPP
                         ? "Landlock is turned off in this Linux kernel"
                         : "this system does not offer Landlock, which came with Linux 5.13");
}

}  // namespace

FileRules::FileRules(const RunOrder& order)
    : abi_(std::min(landlock_abi(), order.confinement->newest_landlock_abi)),
      handled_rights_(abi_1_rights | (abi_ >= 2 ? refer_right : 0) |
                      (abi_ >= 3 ? truncate_right : 0)) {
  const RulesetAttributes attributes{handled_rights_, abi_ >= 4 ? bind_and_connect : 0,
                                     abi_ >= 6 ? sockets_and_signals : 0};
  ruleset_ = UniqueFd(
      static_cast<int>(syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0)));
  if (ruleset_.get() < 0) throw_with_errno("cannot make Landlock rules");

  for (const auto& folder : software_folders()) allow(folder, read_rights);
  for (const char* path : system_files) allow(path, read_rights);
  allow("/dev/null", rights_of_plain_file);
  allow(std::filesystem::path(order.folder) / order.executable,
        LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE);
  for (const auto& path : order.confinement->readable) allow(path, read_rights);
  allow(order.shown_folder, read_rights);
  allow(order.confinement->scratch, scratch_rights);
}

UniqueFd FileRules::allow(const std::string& path, std::uint64_t rights) const {
  UniqueFd place(open(path.c_str(), O_PATH | O_CLOEXEC));
  struct stat status{};
  if (fstat(place.get(), &status) != 0) return place;  // what does not exist needs no rule
  if (!S_ISDIR(status.st_mode)) rights &= rights_of_plain_file;
  const landlock_path_beneath_attr rule{rights & handled_rights_, place.get()};
  // EBADFD means a pipe or the like, which Landlock leaves open anyway.
  if (syscall(SYS_landlock_add_rule, ruleset_.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0 &&
      errno != EBADFD) {
    throw_with_errno("cannot make a Landlock rule for `" + path + "`");
  }
  return place;
}

void FileRules::allow_own_proc_files(int process) {
  // The rest of that folder also tells of the machine's mounts and network connections.
  for (const char* name : {"cmdline", "fd", "limits", "maps", "stat", "statm", "status"}) {
    proc_files_.push_back(allow(proc_path(process, name), read_rights));
  }
}

void FileRules::enforce() const {
  if (syscall(SYS_landlock_restrict_self, ruleset_.get(), 0) != 0) {
    throw_with_errno("cannot enforce Landlock rules");
  }
}

}  // namespace wg
