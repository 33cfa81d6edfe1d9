#include <gmock/gmock.h>

#include <fstream>
#include <random>

#include "course/lessons.hpp"
#include "platform/system.hpp"
#include "scene/command_text.hpp"
#include "scene/document.hpp"
#include "scene/fields.hpp"
#include "scene/paths.hpp"
#include "scene/program_choice.hpp"
#include "scene/values.hpp"
#include "support/environment.hpp"

namespace wg {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

Scene parse(const std::string& text) {
  return parse_document(text, "s.json", "folder").steps.front().scene;
}

std::string error_of(const std::string& text) {
  try {
    parse(text);
  } catch (const DocumentError& error) {
    return error.what();
  }
  return "no error";
}

class Files : public testing::Test {
 protected:
  void SetUp() override { fs::create_directories(folder / "scenes"); }
  void TearDown() override { fs::remove_all(folder); }
  const fs::path folder =
      fs::temp_directory_path() / ("warpglass-scene-" + std::to_string(thread_number()));
};

template <class Owner>
void set_at_random(const std::vector<Field<Owner>>& fields, Owner& owner, std::mt19937& random) {
  for (const Field<Owner>& field : fields) {
    const ParamSpec& spec = field.spec;
    if (random() % 2 == 0 || spec.name == "variant") continue;
    const double real =
        std::uniform_real_distribution(spec.min, std::min(spec.max, 4096.0))(random);
    const int whole = static_cast<int>(real) | (spec.odd ? 1 : 0);
    const std::array<Value, 6> values{
        random() % 2 == 0,
        whole,
        real,
        spec.choices.empty() ? "" : spec.choices[random() % spec.choices.size()],
        Extent{whole, 3},
        Dim3{whole, 3}};
    field.set(owner, values.at(spec.initial.index()));
  }
}

TEST_F(Files, EverySceneComesBackWhole) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 100; ++trial) {
    Scene scene;
    set_at_random(setup_fields(), scene.setup, random);
    set_at_random(view_fields(), scene.view, random);
    if (trial % 2 == 0) set_at_random(setup_fields(), scene.a.emplace(), random);
    save_scene((folder / "s.json").string(), scene);
    const Document document = load_document((folder / "s.json").string());
    ASSERT_TRUE(document.steps.front().scene == scene)
        << read_document_text((folder / "s.json").string());
    EXPECT_TRUE(document.warnings.empty());
  }
}

TEST_F(Files, AnImagePathIsRelativeToTheFile) {
  save_scene((folder / "scenes/s.json").string(),
             {{.source = {(folder / "café 写真.png").string()}}});
  EXPECT_THAT(read_document_text((folder / "scenes/s.json").string()),
              HasSubstr("\"../café 写真.png\""));
  fs::rename(folder / "scenes", folder / "moved");
  EXPECT_EQ(load_document((folder / "moved/s.json").string()).steps[0].scene.setup.source.image,
            folder / "moved/../café 写真.png");
}

TEST_F(Files, AnAddedStepLeavesTheRestOfTheLessonAlone) {
  const std::string head =
      "\xef\xbb\xbf{ // ] }\r\n\"steps\": [{\"text\": \"}]\\\"\", \"scene\": {}}";
  const std::string tail = " /* last */ ],\r\n\"mine\": [{}] }";
  std::ofstream(folder / "l.json") << head << tail;
  append_step((folder / "l.json").string(), {.text = "new", .scene = {{.filter = "circles"}}});
  const std::string text = read_document_text((folder / "l.json").string());
  EXPECT_TRUE(text.starts_with(head) && text.ends_with(tail)) << text;
  EXPECT_EQ(load_document((folder / "l.json").string()).steps.at(1).scene.setup.filter, "circles");
}

TEST_F(Files, AStepIsNotAddedToAScene) {
  save_scene((folder / "s.json").string(), {});
  EXPECT_THROW(append_step((folder / "s.json").string(), {}), DocumentError);
  EXPECT_FALSE(load_document((folder / "s.json").string()).is_lesson);
}

TEST_F(Files, AStepIsAddedToAnEmptyLesson) {
  for (const char* text : {"", "\xef\xbb\xbf\r\n", "{}", "/* { */ {\"title\": \"steps\",}",
                           "{\"steps\": [ // soon\n], \"mine\": [{}]}"}) {
    std::ofstream(folder / "l.json") << text;
    append_step((folder / "l.json").string(), {.text = "one\ntwo"});
    append_step((folder / "l.json").string(), {.text = "three"});
    const Document lesson = load_document((folder / "l.json").string());
    ASSERT_EQ(lesson.steps.size(), 2U) << text;
    EXPECT_EQ(lesson.steps[0].text, "one\ntwo");
  }
}

TEST_F(Files, PathsThatLookLikeOtherThingsComeBack) {
  for (const std::string& image :
       {(folder / "~/a.png").string(), std::string("https://a.test/b.png")}) {
    save_scene((folder / "s.json").string(), {{.source = {image}}});
    EXPECT_EQ(
        fs::path(load_document((folder / "s.json").string()).steps[0].scene.setup.source.image)
            .lexically_normal(),
        fs::path(image).lexically_normal());
  }
}

TEST(Paths, TakeFileUrisAndTheHomeFolder) {
  for (const char* name : {"HOME", "USERPROFILE"}) set_variable(name, "/home/me");
  for (const char* text : {"~/a b%.png", "file:///home/me/a%20b%25.png", "FILE:/home/me/a b%.png",
                           "file://localhost/home/me/a%20b%.png"}) {
    EXPECT_EQ(parse(std::string("{\"image\": \"") + text + "\"}").setup.source.image,
              "/home/me/a b%.png");
  }
  EXPECT_EQ(parse(R"({"kernel-file": "~/k.cu"})").setup.kernel.path, "/home/me/k.cu");
  EXPECT_EQ(plain_path("file:///%c3%A9%00%4"), "/é%00%4");
  for (const char* text : {"~a.png", "a%20b", "file.png", "file://elsewhere.test/a", "file://"}) {
    EXPECT_EQ(plain_path(text), text);
  }
}

TEST(Document, RefusesAnotherProgramsFile) {
  for (const char* text :
       {R"({"name": "foo", "dependencies": {}})", R"({"name": "a", "version": "1.0.2"})",
        R"({"version": 1, "light": true, "card": ""})"}) {
    EXPECT_THAT(error_of(text), HasSubstr("no scene or lesson"));
  }
  EXPECT_THAT(error_of(R"({"title": "x", "Author": 1, "Steps": []})"),
              HasSubstr("\"Steps\"; did you mean \"steps\"?"));
  for (const char* text : {"{}", R"({"version": 1})"}) EXPECT_EQ(error_of(text), "no error");
}

TEST(Document, RefusesARepeatedKey) {
  EXPECT_EQ(error_of("{\"steps\": [{\"scene\": {}}],\n\"st\\u0065ps\": []}"),
            "s.json: line 2: \"steps\" is given a second time, after line 1; keep one");
  EXPECT_THAT(error_of(R"({"a": {"gain": 1, "gain" /**/ : 2}})"), HasSubstr("second time"));
  EXPECT_EQ(error_of(R"({"//": "gain", "gain": 1, "//": "", "a": {"gain": 2}})"), "no error");
}

TEST(Document, SuggestsTheNearestKey) {
  const Document document = parse_document(
      R"({"kernel_size": 5, "owner": 1, "sigam": 2, "zoom": 2, "canvas": {"centerX": 1}})", "s",
      "");
  EXPECT_THAT(document.warnings,
              testing::ElementsAre(HasSubstr("\"centre-x\"?"), HasSubstr("\"kernel-size\"?"),
                                   testing::EndsWith("\"owner\" is ignored"),
                                   HasSubstr("\"sigma\"?"), HasSubstr("belongs in \"canvas\"")));
}

TEST(Document, NamesASlipOfTypingWithItsPlace) {
  const std::pair<const char*, const char*> cases[] = {
      {"{\r\n“filter”: “log”}", "line 2, column 1: use straight double quotes"},
      {"{\"image\": \"é”\n}", "line 1, column 14: use straight double quotes"},
      {"{'gain': 1}", "straight double quotes"},
      {"{\"gain\":\u00a0 1}", "no-break space"},
      {"{\"image\": \"caf\xe9.png\"}", "save the file as UTF-8"},
      {R"({"image": "C:\pictures"})", "backslash"},
      {"{é}", "invalid literal; expected string literal"}};
  for (const auto& [text, words] : cases) EXPECT_THAT(error_of(text), HasSubstr(words));
}

// A parser whose time grows with the square of a list takes minutes over these.
TEST(Document, ReadsALargeFileAndWarnsBriefly) {
  std::string objects;
  std::string keys;
  for (int i = 0; i < 200'000; ++i) objects += "{},";
  for (int i = 0; i < 20'000; ++i) keys += "\"k" + std::to_string(i) + "\": 0,";
  const Document document =
      parse_document("{\"gain\": 2, " + keys + "\"x\": [" + objects + "]}", "s", "");
  EXPECT_EQ(document.warnings.size(), 11U);
}

// Whatever else changes, this text must go on meaning this.
TEST(Document, ReadsVersionOne) {
  const Scene scene = parse(R"({"version": 1, "image": "a.png", "filter": "log", "variant": "naive",
      "block": "32x8", "engine": "cpu", "route": "host-copy", "sigma": 2.5, "kernel-size": 9,
      "zero-sum": false, "a": {"filter": "circles", "size": "64x32", "tile": "4x8"},
      "canvas": {"zoom": 2, "centre-x": 5, "centre-y": 6, "compare": "wipe", "wipe": 0.25,
      "grid": true, "overlay": "memory", "pass": 1, "branch": 2, "pixel": "3,4", "panel": "race",
      "timing": "off"}})");
  const wg::Setup b{"log",
                    "naive",
                    "",
                    KernelChoice{},
                    Dim3{32, 8},
                    {{{"sigma", 2.5}, {"kernel-size", 9}, {"zero-sum", false}}},
                    {(fs::path("folder") / "a.png").string()},
                    EngineChoice::Cpu,
                    Route::HostCopy};
  const wg::Setup a{.filter = "circles",
                    .params = {{{"tile", Extent{4, 8}}}},
                    .source = {.size = Extent{64, 32}}};
  const View view{2, 5, 6,           Compare::Wipe,   0.25,       true, Overlay::Memory,
                  1, 2, Point{3, 4}, Panel::Variants, Timing::Off};
  EXPECT_TRUE((scene == Scene{b, view, a}));
}

TEST(Document, TakesWhatPeopleType) {
  const Document document = parse_document(
      "\xef\xbb\xbf{\r\n// mine\r\n\"sigma\": \"1,5\", \"block\": [8, 4], \"filter\": \"LoG\", "
      "\"sigam\": 2}",
      "s.json", "");
  EXPECT_EQ(document.steps[0].scene.setup.params.get<double>("sigma"), 1.5);
  EXPECT_EQ(document.steps[0].scene.setup.block, (Dim3{8, 4}));
  EXPECT_THAT(document.warnings, testing::ElementsAre(HasSubstr("sigam")));
}

TEST(Document, TakesTrailingCommasAndAQuotedVersion) {
  const Scene scene = parse(R"({"version": "1", "image": "a,}", "block": [8, 4,], /* , */ })");
  EXPECT_EQ(scene.setup.source.image, (fs::path("folder") / "a,}").string());
  EXPECT_EQ(scene.setup.block, (Dim3{8, 4}));
  for (const char* cut : {"{\"a\\", "{/*", "{\"a", "{,/"})
    EXPECT_THAT(error_of(cut), HasSubstr("not valid JSON"));
}

TEST(Document, AnErrorNamesTheFileTheKeyAndTheCause) {
  EXPECT_EQ(error_of(R"({"a": {"sigma": 9}})"),
            "s.json: a.sigma: \"9\" is not allowed; use a number from 0.3 to 8");
  EXPECT_THAT(error_of(R"({"kernel-size": 4})"), HasSubstr("an odd number from 3 to 63"));
  EXPECT_THAT(error_of(R"({"steps": [{"scene": {"canvas": 3}}]})"),
              HasSubstr("steps[0].scene.canvas"));
  EXPECT_THAT(error_of(R"({"filter": "circles", "variant": "naive"})"),
              HasSubstr("raster or tiled"));
  EXPECT_THAT(error_of(R"({"version": 2})"), HasSubstr("newer warpglass"));
  EXPECT_THAT(error_of("{\n\"sigma\": }"), HasSubstr("line 2"));
  EXPECT_THAT(error_of(std::string(5000, '[')), HasSubstr("nested"));
  EXPECT_THAT(error_of(""), HasSubstr("empty"));
}

TEST(Document, TheBuiltInLessonsHaveNoUnknownKeys) {
  EXPECT_EQ(built_in_lessons().size(), 18U);
  for (const Document& lesson : built_in_lessons())
    EXPECT_THAT(lesson.warnings, testing::IsEmpty());
}

TEST_F(Files, AProgramIsSavedWithAllThatWasChosen) {
  Scene scene;
  scene.setup.kernel = {(folder / "main.cu").string(), "int main() {}\n"};
  scene.setup.program = {.is_on = true,
                         .with = {(folder / "util.cpp").string()},
                         .flags = {"-DN=4"},
                         .arguments = "'a b' 7",
                         .input = "1\n2",
                         .timeout_s = 5,
                         .launch = 3,
                         .allocation = "d_out",
                         .formats = {{"d_out", {"uchar3", 0, MemoryDrawing::HeatMap}}}};
  save_scene((folder / "s.json").string(), scene);
  EXPECT_EQ(load_document((folder / "s.json").string()).steps[0].scene, scene);
  scene.view.step_breakpoints = {4, 12};
  save_scene((folder / "s.json").string(), scene);
  EXPECT_EQ(load_document((folder / "s.json").string()).steps[0].scene, scene);
  EXPECT_THAT(command_text(scene),
              testing::EndsWith("util.cpp " + shell_quoted("-DN=4") +
                                " --timeout 5 --launch 3 -- " + shell_quoted("a b") + " 7"));

  const Scene brief = parse(R"({"program": "a.cu"})");
  EXPECT_EQ(std::pair(brief.setup.kernel.path, brief.view.layout),
            std::pair((fs::path("folder") / "a.cu").string(), WindowLayout::Program));
  EXPECT_EQ(parse(R"({"program": {"text": ["int main() {", "}"]}})").setup.kernel.text,
            "int main() {\n}\n");
  EXPECT_THAT(error_of(R"({"program": {"arguments": "x"}})"),
              HasSubstr("program.file: is missing"));
  EXPECT_THAT(error_of(R"({"program": {"file": "a.cu", "launch": -1}})"),
              HasSubstr("program.launch"));
  EXPECT_THAT(error_of(R"({"program": "a.cu", "kernel-file": "b.cu"})"),
              HasSubstr("beside a kernel-file"));
  EXPECT_THAT(shell_words(R"(a\ b "c \" d" '' e'f'g)"),
              testing::ElementsAre("a b", "c \" d", "", "efg"));
}

TEST(CommandText, QuotesAndLeavesOutOtherFiltersParameters) {
  const Scene scene{{.params = {{{"sigma", 2.5}, {"period", 7}}}, .source = {"/a b/it's.png"}},
                    {.centre_x = -3}};
#ifdef _WIN32
  EXPECT_THAT(command_text(scene),
              testing::EndsWith(R"(:\a b\it's.png" --filter log --sigma 2.5 --centre-x=-3)"));
  EXPECT_EQ(shell_quoted(R"(50% "a" \)"), R"("50"^%" ""a"" \\")");
#else
  EXPECT_EQ(command_text(scene),
            "warpglass '/a b/it'\\''s.png' --filter log --sigma 2.5 --centre-x=-3");
#endif
}

}  // namespace
}  // namespace wg
