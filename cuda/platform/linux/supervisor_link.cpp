#include "platform/linux/supervisor_link.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

#include "platform/folders.hpp"

namespace wg {
namespace {

bool receive_exactly(int socket, void* bytes, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = recv(socket, static_cast<char*>(bytes) + done, size - done, 0);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) done += count;
  }
  return true;
}

/// Builds a list of words, in which each inner list follows its length.
struct WordWriter {
  Words words;

  void operator()(const std::string& text) { words.push_back(text); }
  void operator()(std::int64_t number) { words.push_back(std::to_string(number)); }
  template <class Item>
  void operator()(const std::vector<Item>& items) {
    (*this)(std::ssize(items));
    words.insert(words.end(), items.begin(), items.end());
  }
};

struct WordReader {
  const Words& words;
  std::size_t next = 0;

  void operator()(std::string& text) { text = words.at(next++); }
  void operator()(std::filesystem::path& path) { path = words.at(next++); }
  void operator()(std::integral auto& number) { number = std::stoll(words.at(next++)); }
  template <class Item>
  void operator()(std::vector<Item>& items) {
    items.resize(std::stoul(words.at(next++)));
    for (Item& item : items) (*this)(item);
  }
};

void visit_order(auto& order, auto& visit) {
  visit(order.executable);
  visit(order.command);
  visit(order.environment);
  visit(order.folder);
  visit(order.descriptor_count);
  visit(order.shares_terminal);
  visit(order.shown_folder);
}

void visit_confinement(auto& confinement, auto& visit) {
  visit(confinement.readable);
  visit(confinement.scratch);
  visit(confinement.memory_bytes);
  visit(confinement.file_bytes);
  visit(confinement.cpu_seconds);
  visit(confinement.processes);
  visit(confinement.threads);
  visit(confinement.newest_landlock_abi);
}

/// In lib/warpglass, which is beside this executable in the build, and one level up if installed.
std::string find_supervisor() {
  const std::filesystem::path folder = own_executable().parent_path();
  std::filesystem::path file;
  for (const auto& root : {folder, folder.parent_path()}) {
    file = root / "lib/warpglass" / supervisor_name;
    if (access(file.c_str(), X_OK) == 0) return file;
  }
  throw ProcessError("`" + file.string() + "` is missing. Install warpglass again.");
}

}  // namespace

void throw_with_errno(const std::string& what) {
  throw ProcessError(what + ": " + std::generic_category().message(errno));
}

void send_words(int socket, const Words& words) {
  std::string bytes;
  const auto append_size = [&](std::uint64_t size) {
    bytes.append(reinterpret_cast<const char*>(&size), sizeof size);
  };
  append_size(words.size());
  for (const std::string& word : words) {
    append_size(word.size());
    bytes += word;
  }
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t count = send(socket, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return;
    if (count > 0) rest.remove_prefix(count);
  }
}

Words receive_words(int socket) {
  std::uint64_t size = 0;
  if (!receive_exactly(socket, &size, sizeof size)) return {};
  Words words(size);
  for (std::string& word : words) {
    if (!receive_exactly(socket, &size, sizeof size)) return {};
    word.resize(size);
    if (!receive_exactly(socket, word.data(), size)) return {};
  }
  return words;
}

Words RunOrder::words() const {
  WordWriter writer;
  visit_order(*this, writer);
  if (confinement) visit_confinement(*confinement, writer);
  return writer.words;
}

RunOrder RunOrder::from(const Words& words) {
  RunOrder order;
  WordReader reader{words};
  visit_order(order, reader);
  if (reader.next < words.size()) visit_confinement(order.confinement.emplace(), reader);
  return order;
}

Words RunReport::words() const {
  return {std::to_string(static_cast<int>(end)), std::to_string(code), is_about_threads ? "1" : "0",
          error};
}

RunReport RunReport::from(const Words& words) {
  if (words.size() != 4) return {.error = "the process that supervised the program was killed"};
  return {static_cast<ProcessResult::End>(std::stoi(words[0])), std::stoi(words[1]),
          words[2] == "1", words[3]};
}

Supervisor::Supervisor(const char* task, const std::vector<int>& descriptors) {
  std::string file = find_supervisor();
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw_with_errno("cannot start a process");
  }
  socket_ = UniqueFd(ends[0]);
  const UniqueFd far_end(ends[1]);

  // Each file is first copied above the numbers to be filled, so that none overwrites another.
  const int count = static_cast<int>(descriptors.size());
  std::vector<UniqueFd> copies;
  std::vector<std::pair<int, int>> moves;
  const auto copy_of = [&](int descriptor) {
    const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, std::max(count, 3));
    if (copy < 0) throw_with_errno("cannot hand a file to a process");
    return copies.emplace_back(copy).get();
  };
  for (int number = 0; number < count; ++number) {
    if (descriptors[number] >= 0) moves.emplace_back(copy_of(descriptors[number]), number);
  }
  const int far_socket = copy_of(far_end.get());
  moves.emplace_back(far_socket, far_socket);  // which keeps it open in the new program

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const auto& [from, to] : moves) posix_spawn_file_actions_adddup2(&actions, from, to);

  // With every signal blocked from its start, Ctrl+C cannot end it before it has cleaned up.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all_signals;
  sigfillset(&all_signals);
  posix_spawnattr_setsigmask(&attributes, &all_signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  std::array<std::string, 3> words{supervisor_name, task, std::to_string(far_socket)};
  const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
  const std::array<char*, 1> no_environment{};
  const int error = posix_spawn(&process_id_, file.c_str(), &actions, &attributes, arguments.data(),
                                no_environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error != 0) throw_with_errno("cannot start `" + file + "`");
}

Supervisor::~Supervisor() {
  ask_to_finish();
  while (waitpid(process_id_, nullptr, 0) < 0 && errno == EINTR) continue;
}

void Supervisor::ask_to_finish() const {
  shutdown(socket_.get(), SHUT_WR);
}

}  // namespace wg
