#pragma once

#include <future>
#include <list>
#include <vector>

#include "engine/host.hpp"

namespace wg {

struct Notice {
  std::string text;
  bool is_problem = false;  ///< stays longer, and also goes to standard error
  Clock::time_point since = Clock::now();
};

/// Messages for the user. A repeated one merges with the one on show.
class Notices {
 public:
  void inform(const std::string& text) { add({text}); }
  void complain(const std::string& text);
  /// Runs `save` on a thread of its own, and then reports on it. The destructor waits for it.
  void report_on(const std::string& path, std::function<void()> save);

  /// Collects finished saves, and drops old messages.
  void update();
  void dismiss(std::size_t index) { shown_.erase(shown_.begin() + static_cast<int>(index)); }
  void clear() { shown_.clear(); }

  const std::vector<Notice>& shown() const { return shown_; }
  bool saving() const { return !saves_.empty(); }
  int problems() const { return problems_; }

 private:
  struct Save {
    std::string path;
    std::future<void> done;
  };

  void add(const Notice& notice);

  std::vector<Notice> shown_;
  std::list<Save> saves_;
  int problems_ = 0;
};

}  // namespace wg
