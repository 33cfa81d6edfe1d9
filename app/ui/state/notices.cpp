#include "ui/state/notices.hpp"

#include <iostream>

namespace wg {

void Notices::add(const Notice& notice) {
  constexpr std::size_t most_shown = 3;
  std::erase_if(shown_, [&](const Notice& old) { return old.text == notice.text; });
  if (shown_.size() == most_shown) dismiss(0);
  shown_.push_back(notice);
}

void Notices::complain(const std::string& text) {
  std::cerr << "warpglass: " << text << '\n';
  ++problems_;
  add({text, true});
}

void Notices::report_on(const std::string& path, std::function<void()> save) {
  saves_.push_back({path, std::async(std::launch::async, std::move(save))});
}

void Notices::update() {
  saves_.remove_if([&](Save& save) {
    if (save.done.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
    try {
      save.done.get();
      inform("Saved " + save.path);
    } catch (const std::exception& error) {
      complain(error.what());
    }
    return true;
  });
  std::erase_if(shown_, [](const Notice& notice) {
    const double reading_ms = 3000 + 50.0 * static_cast<double>(notice.text.size());
    return ms_since(notice.since) > (notice.is_problem ? 60'000 : reading_ms);
  });
}

}  // namespace wg
