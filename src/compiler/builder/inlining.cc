#include "compiler/builder/inlining.h"

#include <algorithm>
#include <cmath>

#include "base/log.h"
#include "base/options.h"
#include "classfile/instruction.h"
#include "code/stubs.h"
#include "compiler/simplify/types.h"
#include "compiler/tiering/method_filter.h"
#include "model/class.h"
#include "runtime/stepping.h"

namespace bromo::ir {
namespace {

// Sizes of methods are in bytes of bytecode, and sizes of graphs in nodes made so far.
constexpr size_t kTrivialSize = 10;
constexpr size_t kThinSize = 20;
constexpr size_t kQuickSize = 30;
constexpr size_t kWarmSize = 100;

constexpr uint32_t kQuickGraph = 1500;
constexpr uint32_t kRoomyGraph = 2500;
constexpr uint32_t kFullGraph = 6000;
constexpr uint32_t kLargestGraph = 20000;
// A method whose own optimised graph is larger than this gains little from another copy.
constexpr uint32_t kLargeCallee = 900;

constexpr uint32_t kQuickDepth = 4;
constexpr uint32_t kMaxDepth = 64;

// Relative to InliningPolicy::hot_frequency_.
constexpr float kHot = 0.2F, kWarm = 0.04F, kCold = 0.002F;

// JMH keeps a benchmark's results alive by passing them to methods that must stay calls. It says so
// only to VMs whose names it knows, and inlining them would let the work being measured be removed.
bool is_jmh_black_hole(const Method& method) {
  return method.shape->code.size() > kThinSize &&
         method.holder->name == "org/openjdk/jmh/infra/Blackhole";
}

// How often the method's busiest branch runs for each invocation.
float peak_frequency(const Method& method, Profile* profile) {
  if (profile == nullptr) return 1;
  uint32_t peak = 0;
  for (Instruction instruction : Instructions(method.shape->code.span())) {
    if (instruction.info().flow != Flow::kNextOrBranch) continue;
    const uint32_t* cells = profile->cells(instruction.bci());
    peak = std::max({peak, cells[Profile::kTaken], cells[Profile::kNotTaken]});
  }
  return std::max(1.0F, static_cast<float>(peak) / std::max(profile->invocations, 1U));
}

// An `assert` statement runs from its test of $assertionsDisabled to its throw, and is seldom on.
size_t size_without_assertions(const Method& method) {
  size_t size = 0;
  size_t assertion_size = 0;  // So far, of the one that is open.
  for (Instruction instruction : Instructions(method.shape->code.span())) {
    bool is_start =
        instruction.op() == Op::kGetstatic &&
        method.holder->shape->member_at(instruction.cp_index()).name == "$assertionsDisabled";
    (is_start || assertion_size > 0 ? assertion_size : size) += instruction.length();
    if (instruction.op() == Op::kAthrow) assertion_size = 0;
  }
  return size + assertion_size;
}

// A fresh object may never need allocating, and a constant one's fields and methods are known.
uint32_t count_telling_arguments(const CallSite& site) {
  return std::ranges::count_if(site.arguments, [](const Node* argument) {
    return is_allocation(argument) || argument->is(Opcode::kBox) ||
           argument->is(Opcode::kObjectConstant);
  });
}

}  // namespace

InliningPolicy::InliningPolicy(const Compilation& compilation) : compilation_(compilation) {
  if (!compilation.is_optimizing()) return;
  Method& method = *compilation.request.method;
  hot_frequency_ = std::sqrt(peak_frequency(method, compilation.facts.profile_of(method)));
}

bool InliningPolicy::counts_as_level(const Method& method) const {
  bool is_thin = compilation_.is_optimizing() && &method != compilation_.request.method &&
                 method.shape->code.size() <= kThinSize;
  return !is_thin && !method.has(VmAnnotation::kForceInline);
}

bool InliningPolicy::should_inline(const CallSite& site) const {
  std::string_view objection = find_objection(site);
  if (is_logged(LogTag::kJitInlining)) {
    log(LogTag::kJitInlining, "{:{}}{}.{} ({} bytes, frequency {:.3f}): {}", "", 2 * site.depth,
        site.target.holder->name, site.target.name(), site.target.shape->code.size(),
        site.frequency / hot_frequency_, objection.empty() ? "inlined" : objection);
  }
  return objection.empty();
}

std::string_view InliningPolicy::find_objection(const CallSite& site) const {
  const Method& target = site.target;
  if (!compilation_.facts.has_usable_bytecode(target)) return "no bytecode";
  if (target.has(VmAnnotation::kDontInline)) return "@DontInline";
  if (is_jmh_black_hole(target)) return "a black hole";
  if (is_kept_interpreted(target)) return "being debugged";
  if (!options().inline_calls || has_compile_command(target, "dontinline") ||
      has_compile_command(target, "exclude")) {
    return "forbidden by a flag";
  }
  if (site.depth > kMaxDepth) return "too deep";
  if (compilation_.graph.node_count() > kLargestGraph) return "graph is full";
  if (target.has(VmAnnotation::kForceInline) || has_compile_command(target, "inline")) return "";
  if (site.recursion_depth > (compilation_.is_optimizing() ? 1 : 0)) return "recursive";
  if (target.shape->code.size() <= kTrivialSize && !target.flags.is_synchronized() &&
      site.counted_depth <= options().max_inline_level) {
    return "";
  }
  return compilation_.is_optimizing() ? weigh(site) : weigh_quickly(site);
}

std::string_view InliningPolicy::weigh_quickly(const CallSite& site) const {
  const Method& target = site.target;
  if (target.shape->code.size() > kQuickSize) return "too large";
  if (site.counted_depth > kQuickDepth) return "too deep";
  if (compilation_.graph.node_count() > kQuickGraph) return "graph is full";
  if (target.flags.is_synchronized() || !target.shape->handlers.empty()) return "has handlers";
  if (target.entry.load() == stubs.prepare_entry) return "never called";
  return "";
}

std::string_view InliningPolicy::weigh(const CallSite& site) const {
  Method& target = site.target;
  if (site.counted_depth > options().max_inline_level) return "too deep";
  uint32_t graph_size = compilation_.graph.node_count();
  if (graph_size > kFullGraph) return "graph is full";

  uint32_t telling = count_telling_arguments(site);
  float heat = site.frequency / hot_frequency_ * (telling > 0 ? 4 : 1);
  if (graph_size > kRoomyGraph) heat /= 4;
  if (heat < kCold) return "cold";
  size_t size = target.shape->code.size();
  size_t limit = heat >= kHot    ? options().freq_inline_size
                 : heat >= kWarm ? kWarmSize
                                 : options().max_inline_size;
  if (size > limit && size_without_assertions(target) > limit) return "too large";

  const Profile* profile = compilation_.facts.profile_of(target);
  // With several known objects, this copy has little to do with the one for all callers.
  if (profile != nullptr && telling < 2 && profile->optimized_size > kLargeCallee * (1 + telling)) {
    return "large once optimised";
  }
  if (size > options().max_inline_size && profile == nullptr &&
      target.entry.load() == stubs.prepare_entry)
    return "never called";
  return "";
}

}  // namespace bromo::ir
