// A thread stops the world now and then, and counts the method that each running thread is in. So
// samples fall on safepoints, and a short method without a loop counts for its caller.
#include <algorithm>
#include <chrono>
#include <mutex>
#include <thread>
#include <unordered_map>

#include "base/uptime.h"
#include "code/compiled_method.h"
#include "model/method_data.h"
#include "service/inspect/views.h"
#include "threads/frame.h"
#include "threads/safepoint.h"

namespace bromo::inspector {
namespace {

constexpr std::chrono::milliseconds kSamplePeriod{25};
constexpr int64_t kLeaseNanos = 5 * kNanosPerSecond;
constexpr size_t kMostMethods = 30;

struct MethodSamples {
  uint64_t count = 0;
  std::string_view tier;  // Like the rest, at the latest sample.
  bool is_inlined = false;
  bool is_cached = false;
  uint32_t deoptimizations = 0;
};

struct Sampler {
  std::mutex mutex;
  int64_t lease_end = 0;  // Zero while no thread samples.
  uint64_t total = 0;
  std::unordered_map<std::string, MethodSamples> by_method;
};

Sampler& sampler() {
  static Sampler state;
  return state;
}

std::string_view tier_of(const Frame& frame) {
  if (frame.kind() != CodeKind::kCompiled) return "interpreted";
  return frame.compiled().identity().tier == Tier::kQuick ? "quick" : "optimised";
}

void sample(const Thread& thread) {
  const JavaFrames top(thread);
  if (thread.status != ThreadStatus::kRunnable || top.done() || top.method().flags.is_native()) {
    return;
  }
  const bool is_compiled = top.frame().kind() == CodeKind::kCompiled;
  Method& compiled_in = is_compiled ? top.frame().compiled().method() : top.method();
  MethodSamples& samples = sampler().by_method[method_label(top.method())];
  samples = {.count = samples.count + 1,
             .tier = tier_of(top.frame()),
             .is_inlined = &compiled_in != &top.method(),
             .is_cached = is_compiled && top.frame().compiled().identity().is_recalled,
             .deoptimizations = compiled_in.data().compilation.discard_count};
  sampler().total++;
}

void sample_while_leased(Thread& thread) {
  while (true) {
    {
      const SafeScope safe(thread);
      std::this_thread::sleep_for(kSamplePeriod);
    }
    const WorldStopped pause(thread);
    const std::lock_guard lock(sampler().mutex);
    for (const Thread* other : pause.threads()) sample(*other);
    if (uptime_nanos() > sampler().lease_end) {
      sampler().lease_end = 0;
      return;
    }
  }
}

void renew_lease() {
  if (sampler().lease_end == 0) {
    sampler().by_method.clear();
    sampler().total = 0;
    if (!start_vm_thread("Sampler", sample_while_leased)) return;
  }
  sampler().lease_end = uptime_nanos() + kLeaseNanos;
}

}  // namespace

JsonObject hot_methods_view() {
  const std::lock_guard lock(sampler().mutex);
  renew_lease();
  std::vector<std::pair<std::string, MethodSamples>> hottest(sampler().by_method.begin(),
                                                             sampler().by_method.end());
  std::ranges::sort(hottest, std::greater(), [](const auto& entry) { return entry.second.count; });
  hottest.resize(std::min(hottest.size(), kMostMethods));
  JsonArray methods;
  for (const auto& [name, samples] : hottest) {
    methods.add(JsonObject()
                    .add("name", name)
                    .add("samples", samples.count)
                    .add("tier", samples.tier)
                    .add("inlined", samples.is_inlined)
                    .add("cached", samples.is_cached)
                    .add("deoptimizations", samples.deoptimizations));
  }
  return JsonObject().add("total", sampler().total).add("methods", methods);
}

}  // namespace bromo::inspector
