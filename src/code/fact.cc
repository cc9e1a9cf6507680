#include "code/fact.h"

#include "model/class.h"

namespace bromo {

bool Fact::still_holds() const {
  switch (kind) {
    case Kind::kNotOverridden:
      return !method->is_overridden.load();
    case Kind::kCallSiteTarget:
      return (*object)->field<std::atomic<CompressedRef>>(cls->fields[index].offset).load() ==
             compress(*answer.object);
    default:
      return true;
  }
}

std::string_view name_of(Fact::Kind kind) {
  static constexpr char kNames[][24] = {
      "a class reference",   "a field reference", "a call's target",      "a constant",
      "a loaded class",      "a mirror",          "an initialised class", "a profiled class",
      "an inlined method",   "a field's value",   "an element's value",   "an array's length",
      "a mirrored class",    "a member's target", "a method handle",      "an overridden method",
      "a call site's target"};
  static_assert(std::size(kNames) == to_number(Fact::Kind::kCallSiteTarget) + 1);
  return kNames[to_number(kind)];
}

}  // namespace bromo
