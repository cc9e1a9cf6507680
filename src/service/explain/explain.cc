#include "service/explain/explain.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <optional>

#include "base/host.h"
#include "base/logging/log_file.h"
#include "base/text.h"
#include "objects/exceptions.h"
#include "objects/exhaustion.h"
#include "objects/strings.h"
#include "service/explain/advice.h"
#include "service/explain/quantities.h"
#include "service/explain/retention.h"
#include "service/json.h"

namespace bromo {
namespace {

constexpr int64_t kNotableGrowth = 64 * kKB;
constexpr uint64_t kManyLoaders = 10;

struct Report {
  Retention now;
  std::optional<Retention> earlier;
  std::vector<Advice> advice;

  // Of a holder that was too small to be listed earlier, all of it.
  int64_t growth_of(const Holder& holder) const {
    if (!earlier) return 0;
    const auto found = std::ranges::find(earlier->holders, holder.path, &Holder::path);
    return static_cast<int64_t>(holder.bytes -
                                (found == earlier->holders.end() ? 0 : found->bytes));
  }
  int64_t growth() const {
    return earlier ? static_cast<int64_t>(now.live_bytes - earlier->live_bytes) : 0;
  }
};

std::string describe_growth(int64_t bytes) {
  if (std::abs(bytes) < kNotableGrowth) return "";
  return fmt::format(" ({} by {} since the last report)", bytes > 0 ? "grew" : "shrank",
                     describe_bytes(std::abs(bytes)));
}

std::string describe_holders(const Report& report) {
  std::string text = fmt::format("Live objects take {}{}.", describe_bytes(report.now.live_bytes),
                                 describe_growth(report.growth()));
  text +=
      report.now.holders.empty() ? " No one object holds much of that.\n" : " Most is held by:\n";
  for (const Holder& holder : report.now.holders) {
    std::string contents;
    for (const ClassShare& share : holder.contents) {
      contents += fmt::format("{} × {}, ", describe_count(share.count), share.name);
    }
    text += fmt::format("  {} → {}{}{}\n", holder.path, contents, describe_bytes(holder.bytes),
                        describe_growth(report.growth_of(holder)));
  }
  return text;
}

std::string describe_loaders(const Retention& retention, uint64_t least_loaders) {
  std::string text;
  for (const LoaderGroup& group : retention.loader_groups) {
    if (group.loaders < least_loaders) continue;
    text += fmt::format("  {} → {} × {}, with {} classes\n", group.path,
                        describe_count(group.loaders), group.name, describe_count(group.classes));
  }
  return text.empty() ? "" : "Class loaders are kept alive by:\n" + text;
}

std::string as_text(const Report& report) {
  std::string text = describe_holders(report) + describe_loaders(report.now, kManyLoaders) + "\n";
  if (report.advice.empty()) text += "The recent collections show nothing wrong.\n";
  for (const auto& [finding, remedy] : report.advice) text += finding + "\n  " + remedy + "\n";
  return text;
}

JsonObject holder_as_json(const Holder& holder) {
  JsonArray contents;
  for (const auto& [name, count, bytes] : holder.contents) {
    contents.add(JsonObject().add("class", name).add("count", count).add("bytes", bytes));
  }
  return JsonObject().add("path", holder.path).add("bytes", holder.bytes).add("contents", contents);
}

std::string as_json(const Report& report) {
  JsonArray holders, groups, advice;
  for (const Holder& holder : report.now.holders) {
    holders.add(holder_as_json(holder).add("growth", report.growth_of(holder)));
  }
  for (const auto& [name, loaders, classes, path] : report.now.loader_groups) {
    groups.add(JsonObject()
                   .add("class", name)
                   .add("count", loaders)
                   .add("classes", classes)
                   .add("path", path));
  }
  for (const auto& [finding, remedy] : report.advice) {
    advice.add(JsonObject().add("finding", finding).add("remedy", remedy));
  }
  JsonObject json;
  json.add("liveBytes", report.now.live_bytes).add("growth", report.growth());
  return json.add("holders", holders).add("loaders", groups).add("advice", advice).text() + "\n";
}

// From a file of /proc whose lines are like "Name:   12 kB".
std::optional<uint64_t> bytes_listed_in(const std::string& path, std::string_view name) {
  const std::string text = read_text_file(path).value_or("");
  const size_t start = text.find(name);
  if (start == std::string::npos) return std::nullopt;
  return std::strtoull(&text[start + name.size()], nullptr, 10) * kKB;
}

// At worst the analysis takes about as much memory as the objects do. It must not bring the kernel
// to kill the process.
bool can_afford_analysis() {
  const uint64_t needed = heap::usage().used;
  return needed < bytes_listed_in("/proc/meminfo", "MemAvailable:").value_or(UINT64_MAX) &&
         needed + bytes_listed_in("/proc/self/status", "VmRSS:").value_or(0) < available_memory();
}

}  // namespace

Result<std::string> explain_memory(Thread& thread, ReportFormat format) {
  if (!can_afford_analysis()) {
    return raise(
        thread, Throwable::kIllegalState,
        "The analysis may need {}, more than is spare. Try GC.run first, or GC.class_histogram.",
        describe_bytes(heap::usage().used));
  }
  static std::optional<Retention> latest;  // Used only in a pause.
  Report report;
  {
    const WorldStopped pause(thread);
    report.now = find_retention(pause);
    report.earlier = std::exchange(latest, report.now);
  }
  report.advice = advise(heap::recent_pauses(), report.now.live_bytes, heap::usage().max);
  return format == ReportFormat::kJson ? as_json(report) : as_text(report);
}

void explain_uncaught(Thread& thread, Handle<> exception) {
  static constinit std::atomic<bool> has_explained = false;
  const std::optional<Exhausted> exhausted = exhaustion_behind(exception.get());
  if (!exhausted || exhausted == Exhausted::kArraySize || !can_afford_analysis()) return;
  if (has_explained.exchange(true)) return;
  const Report report = {.now = find_retention(WorldStopped(thread))};
  std::string text = describe_loaders(report.now, 1);
  if (exhausted != Exhausted::kMetaspace) {
    text = describe_holders(report) + describe_loaders(report.now, kManyLoaders);
    if (report.now.live_bytes < heap::usage().max / 4) {
      text =
          "Little of the heap is held now. Either one allocation was too large, or the methods "
          "that the error ended held the memory in their variables.\n";
    }
  }
  const SafeScope safe(thread);
  write_fully(STDERR_FILENO, text);
}

}  // namespace bromo
