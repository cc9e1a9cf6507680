// Decides which calls to inline.
//
// The quick tier takes only what is little larger than the call. The optimising tier pays more for
// a call that runs more often, or whose arguments will let much of the body fold away, and pays
// less as the graph grows.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "compiler/compilation.h"

namespace bromo::ir {

struct CallSite {
  Method& target;
  std::span<Node* const> arguments;
  float frequency;  // For each entry to the root method.
  uint32_t depth = 0;
  uint32_t counted_depth = 0;    // See InliningPolicy::counts_as_level.
  uint32_t recursion_depth = 0;  // How many of the calling methods are the target.
};

class InliningPolicy {
 public:
  explicit InliningPolicy(const Compilation& compilation);

  // Against the limits on depth. One that is @ForceInline or only passes a call on does not.
  bool counts_as_level(const Method& method) const;
  bool would_inline(const CallSite& site) const { return find_objection(site).empty(); }
  // The same, and logs the decision.
  bool should_inline(const CallSite& site) const;

 private:
  // Empty if there is none.
  std::string_view find_objection(const CallSite& site) const;
  std::string_view weigh_quickly(const CallSite& site) const;
  std::string_view weigh(const CallSite& site) const;

  const Compilation& compilation_;
  float hot_frequency_ = 1;  // What counts as running often in this root method.
};

}  // namespace bromo::ir
