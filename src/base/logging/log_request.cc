#include "base/logging/log_request.h"

#include <algorithm>
#include <vector>

#include "base/text.h"

namespace bromo {
namespace {

// In the order of LogTag.
constexpr std::string_view kTagNames[] = {
    "class,load",
    "class,load,cause",
    "class,init",
    "class,unload",
    "gc",
    "gc,start",
    "gc,heap",
    "gc,phases",
    "gc,age",
    "gc,init",
    "gc,metaspace",
    "gc,cpu",
    "gc,marking",
    "gc,ergo",
    "gc,ref",
    "gc,heap,exit",
    "jit,compilation",
    "jit,inlining",
    "deoptimization",
    "jni,resolve",
    "safepoint",
    "cache",
};
static_assert(std::size(kTagNames) == kLogTagCount);

constexpr std::string_view kLevelNames[] = {"off", "error", "warning", "info", "debug", "trace"};

// In the order of LogDecorator, each with its abbreviation.
constexpr std::string_view kDecoratorNames[] = {
    "time t",         "utctime utc", "uptime u", "timemillis tm", "uptimemillis um", "timenanos tn",
    "uptimenanos un", "hostname hn", "pid p",    "tid ti",        "level l",         "tags tg",
};
static_assert(std::size(kDecoratorNames) == to_number(LogDecorator::kCount));

// Tags that launch scripts select on HotSpot. They are accepted though nothing logs to them.
constexpr std::string_view kSilentTags = R"(
add alloc annotation aot arguments attach barrier biasedlocking blocks bot breakpoint bytecode cds
census classhisto cleanup codecache compaction condy constantpool constraints container
continuations coops cpu cset data datacreation dcmd decoder defaultmethods director downcall dump
dynamic ergo event exceptions exit finalizer fingerprint foreign free freelist handshake hashtables
humongous ihop iklass indy install interpreter itables jfr jvmci jvmti lambda library liveness
loader logging malloc map mark marking membername memops metadata metaspace methodcomparator
methodhandles mirror mmu module monitorinflation monitormismatch native nestmates nmethod nmt
normalize numa objecttagging obsolete oldobject oom oopmap oops oopstorage os owner pagesize parser
patch path perf periodic plab placeholders preempt preorder preview promotion protectiondomain
ptrqueue purge record redefine ref refine region reloc remset sampling scavenge sealed setting smr
stackbarrier stackmap stacktrace stackwalk startup startuptime state stats streaming stringdedup
stringtable subclass survivor suspend sweep symboltable system table task thread throttle time timer
tlab tracking trim trimnative unshareable upcall update valuebasedclasses verification verify
vmmutex vmoperation vmthread vtables vtablestubs workgang
)";

bool has_tag(std::string_view tag_set, std::string_view tag) {
  return std::ranges::count(split(tag_set, ','), tag) > 0;
}

bool is_known_tag(std::string_view tag) {
  return std::ranges::any_of(kTagNames, [&](auto tag_set) { return has_tag(tag_set, tag); }) ||
         lists_word(kSilentTags, tag);
}

// A selection such as gc+heap=debug names one tag set; with a star, also all that contain it.
std::string parse_selection(std::string_view selection, LogRequest& request) {
  auto [pattern, level_name] = split_once(selection, '=');
  const auto* level = std::ranges::find(kLevelNames, level_name.empty() ? "info" : level_name);
  if (level == std::end(kLevelNames)) {
    return fmt::format("Invalid level '{}' in log selection.", level_name);
  }
  const bool is_open = pattern == "all" || pattern.ends_with('*');
  if (pattern.ends_with('*')) pattern.remove_suffix(1);
  const auto tags = pattern == "all" ? std::vector<std::string_view>() : split(pattern, '+');
  for (const std::string_view tag : tags) {
    if (!is_known_tag(tag)) return fmt::format("Invalid tag '{}' in log selection.", tag);
  }
  for (size_t i = 0; i < kLogTagCount; ++i) {
    if (std::ranges::all_of(tags, [&](auto tag) { return has_tag(kTagNames[i], tag); }) &&
        (is_open || tags.size() == split(kTagNames[i], ',').size())) {
      request.levels[i] = static_cast<LogLevel>(level - kLevelNames);
    }
  }
  return {};
}

std::string parse_decorators(std::string_view list, LogDecorators& decorators) {
  if (list == "none") return {};
  for (const std::string_view name : split(list.empty() ? "uptime,level,tags" : list, ',')) {
    const auto* found =
        std::ranges::find_if(kDecoratorNames, [&](auto names) { return lists_word(names, name); });
    if (found == std::end(kDecoratorNames)) return fmt::format("Invalid decorator '{}'.", name);
    decorators[found - kDecoratorNames] = true;
  }
  return {};
}

std::string parse_rotation(std::string_view list, LogRotation& rotation) {
  constexpr uint64_t kMaxFileCount = 1000;
  if (list.empty()) return {};
  for (const std::string_view setting : split(list, ',')) {
    const auto [key, text] = split_once(setting, '=');
    const std::optional<uint64_t> value = parse_size(text);
    if (key == "filecount" && value && *value <= kMaxFileCount) {
      rotation.file_count = *value;
    } else if (key == "filesize" && value) {
      rotation.file_size = *value;
    } else {
      return fmt::format("Invalid option '{}' for log file output.", setting);
    }
  }
  return {};
}

// Takes the text up to the next colon that is not within quotes, and drops the quotes.
std::string take_part(std::string_view& text) {
  std::string part;
  for (bool is_quoted = false; !text.empty();) {
    const char next = text.front();
    text.remove_prefix(1);
    if (next == ':' && !is_quoted) break;
    if (next == '"') {
      is_quoted = !is_quoted;
    } else {
      part += next;
    }
  }
  return part;
}

}  // namespace

std::string_view log_tag_name(LogTag tag) { return kTagNames[to_number(tag)]; }

std::string_view log_level_name(LogLevel level) { return kLevelNames[to_number(level)]; }

std::string log_help() {
  std::string help =
      "-Xlog:[TAG[+TAG...][*][=LEVEL],...][:[OUTPUT][:[DECORATOR,...][:filecount=N,filesize=N]]]\n"
      "OUTPUT is stdout, stderr or file=NAME, where %p is the process id and %t the start time.\n";
  const auto list = [&](std::string_view title, const auto& names) {
    help += fmt::format("{}:\n", title);
    for (const std::string_view name : names) help += fmt::format("  {}\n", name);
  };
  list("Tag sets", kTagNames);
  list("Levels", kLevelNames);
  list("Decorators, each with its short form", kDecoratorNames);
  return help;
}

std::string parse_log_request(std::string_view text, LogRequest& request) {
  const std::string selections = take_part(text);
  for (const std::string_view selection : split(selections, ',')) {
    std::string error = parse_selection(selections.empty() ? "all" : selection, request);
    if (!error.empty()) return error;
  }
  const std::string output = take_part(text);
  std::string_view name = output;
  consume_prefix(name, "file=");
  request.output = output.empty() ? "stdout" : name;
  std::string error = parse_decorators(take_part(text), request.decorators);
  return error.empty() ? parse_rotation(text, request.rotation) : error;
}

}  // namespace bromo
