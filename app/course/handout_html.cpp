#include "course/handout_html.hpp"

#include <fmt/format.h>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include "course/prose.hpp"

namespace wg {
namespace {

constexpr const char* handout_style = R"(
body { font: 17px/1.5 Inter, system-ui, sans-serif; color: #1b1f27; background: white;
       max-width: 1110px; margin: 2em auto; padding: 0 1em }
h2 { font-size: 1.2em; margin: 2em 0 0.4em; break-after: avoid }
p { max-width: 46em; white-space: pre-line; overflow-wrap: break-word }
code { font: 0.92em "JetBrains Mono", ui-monospace, monospace; white-space: pre-wrap }
figure { display: flex; gap: 6px; align-items: flex-start; margin: 1em 0; break-inside: avoid }
figure.listing { display: block }
code, pre { font-variant-ligatures: none !important }
.beside { display: flex; gap: 1em; align-items: flex-start }
.beside > div { flex: 1; min-width: 0 }
.beside > figure { flex: none; width: 17% }
figcaption { font-size: 0.85em; color: #59616e; break-after: avoid }
img { min-width: 0; height: auto; border: 1px solid #d0d5dd }
pre { font: 0.8em/1.4 "JetBrains Mono", ui-monospace, monospace; margin: 0.2em 0; padding: 0.5em 0;
      border: 1px solid #d0d5dd; white-space: pre-wrap; overflow-wrap: anywhere; orphans: 4; widows: 4 }
pre span { display: block; padding: 0 0.6em 0 3.6em; break-inside: avoid }
/* Numbers and counters are not part of the text, so a copy of it compiles. */
pre span::before { content: attr(data-line); float: left; margin-left: -3.6em; width: 2.6em;
                   text-align: right; color: #6b7380 }
pre span[data-note] { display: flex; justify-content: space-between; gap: 0 1em; position: relative }
pre span[data-note]::before { position: absolute }
pre span[data-note]::after { content: attr(data-note); flex: none; color: #0a5ca8 }
pre .marked { background: #dcebfb; font-weight: 600; print-color-adjust: exact }
.room { height: 4.5em; border-bottom: 1px solid #d0d5dd; max-width: 46em; break-before: avoid }
footer { margin-top: 3em; font-size: 0.85em; color: #59616e }
@media print { body { font-size: 11pt; margin: 0 } p { break-inside: avoid } h2 + p { break-after: avoid } }
)";

std::string html_paragraph(std::string_view label, std::string_view text) {
  if (text.empty()) return {};
  std::string html = label.empty() ? "<p>" : fmt::format("<p><strong>{}</strong> ", label);
  for (const ProseSpan& span : prose_spans(text)) {
    html +=
        span.is_code ? "<code>" + markup_escaped(span.text) + "</code>" : markup_escaped(span.text);
  }
  return html + "</p>\n";
}

std::string base64_of(std::string_view bytes) {
  namespace iterators = boost::archive::iterators;
  using Letters = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  std::string text(Letters(bytes.begin()), Letters(bytes.end()));
  return text.append((3 - bytes.size() % 3) % 3, '=');
}

std::string html_listing(const HandoutListing& listing) {
  std::string html = fmt::format("<figure class=\"listing\"><figcaption>{}</figcaption><pre>",
                                 markup_escaped(listing.name));
  for (const auto& [number, code, is_marked, note] : listing.lines) {
    html += fmt::format(
        "<span data-line=\"{}\"{}{}>{}\n</span>", number, is_marked ? " class=\"marked\"" : "",
        note.empty() ? "" : " data-note=\"" + markup_escaped(note) + "\"", markup_escaped(code));
  }
  html += "</pre></figure>\n";
  for (const std::string& finding : listing.findings) html += html_paragraph("", finding);
  return html;
}

std::string html_section(const HandoutStep& step, int number) {
  std::string html =
      fmt::format("<section>\n<h2>{}</h2>\n",
                  step.title.empty() ? fmt::format("Step {}", number)
                                     : fmt::format("{}. {}", number, markup_escaped(step.title)));
  html += html_paragraph("", step.text);
  const bool is_beside = step.has_picture_beside_code && !step.listings.empty();
  if (is_beside) html += "<div class=\"beside\"><div>\n";
  for (const HandoutListing& listing : step.listings) html += html_listing(listing);
  if (is_beside) html += "</div>\n";
  if (!step.figures.empty()) html += "<figure>\n";
  for (const auto& [png, size, description] : step.figures) {
    html += fmt::format(
        "<img width=\"{}\" height=\"{}\" alt=\"{}\" src=\"data:image/png;base64,{}\">\n",
        size.width, size.height, markup_escaped(description), base64_of(png));
  }
  if (!step.figures.empty()) html += "</figure>\n";
  if (is_beside) html += "</div>\n";
  html += html_paragraph("Question.", step.question) + html_paragraph("Answer.", step.answer);
  if (!step.question.empty() && step.answer.empty()) html += "<div class=\"room\"></div>\n";
  return html + "</section>\n";
}

}  // namespace

std::string handout_html(const Handout& handout) {
  std::string html = fmt::format(
      "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<title>{0}</title>\n<style>{1}</style>\n</head>\n<body>\n<h1>{0}</h1>\n",
      markup_escaped(handout.title), handout_style);
  int number = 0;
  for (const HandoutStep& step : handout.steps) html += html_section(step, ++number);
  return html + "<footer>" + markup_escaped(handout.footer) + "</footer>\n</body>\n</html>\n";
}

}  // namespace wg
