#include "page.h"

namespace bromo {
namespace {

// clang-format off
constexpr char kIndex[] = {
#embed "page/index.html" suffix(, 0)
};
constexpr char kStyle[] = {
#embed "page/style.css" suffix(, 0)
};
constexpr char kCommon[] = {
#embed "page/common.js" suffix(, 0)
};
constexpr char kHeap[] = {
#embed "page/heap.js" suffix(, 0)
};
constexpr char kClasses[] = {
#embed "page/classes.js" suffix(, 0)
};
constexpr char kThreads[] = {
#embed "page/threads.js" suffix(, 0)
};
constexpr char kStepper[] = {
#embed "page/stepper.js" suffix(, 0)
};
constexpr char kInstructions[] = {
#embed "page/instructions.js" suffix(, 0)
};
constexpr char kMain[] = {
#embed "page/main.js" suffix(, 0)
};
// clang-format on

constexpr const char* kScript = "text/javascript";
constexpr PageFile kFiles[] = {
    {"", "text/html", kIndex},
    {"style.css", "text/css", kStyle},
    {"common.js", kScript, kCommon},
    {"heap.js", kScript, kHeap},
    {"classes.js", kScript, kClasses},
    {"threads.js", kScript, kThreads},
    {"stepper.js", kScript, kStepper},
    {"main.js", kScript, kMain},
    {"instructions.js", kScript, kInstructions},
};

}  // namespace

const PageFile* find_page_file(std::string_view name) {
  for (const PageFile& file : kFiles) {
    if (file.name == name) return &file;
  }
  return nullptr;
}

}  // namespace bromo
