#include "code/fact.h"

#include "model/class.h"

namespace bromo {

bool Fact::still_holds() const {
  switch (kind) {
    case Kind::kNotOverridden:
      return !method->is_overridden.load();
    case Kind::kNoSubclass:
      return cls->first_subclass.load_acquire() == nullptr;
    case Kind::kCallSiteTarget:
      return (*object)->field<std::atomic<CompressedRef>>(index).load() == compress(*value);
    default:
      return true;
  }
}

}  // namespace bromo
