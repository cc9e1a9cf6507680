// Tells the address of a member from any other, such as a wrong ID from native code or one whose
// class has been unloaded. Takes no lock, and is safe in signal handlers.
#pragma once

#include "base/low_segments.h"
#include "model/class.h"

namespace bromo {

template <typename Member>
bool is_one_of_its_holder(const Member* member, std::span<Member> Class::* members) {
  if (!is_readable_low(member) || !is_readable_low(member->holder.get())) return false;
  const std::span<Member> all = member->holder.get()->*members;
  const size_t offset = address_of(member) - address_of(all.data());
  return offset < all.size_bytes() && offset % sizeof(Member) == 0;
}

inline bool is_field(const Field* field) { return is_one_of_its_holder(field, &Class::fields); }

// The stand-ins of dispatch tables and the linkers are in no list, so their holder vouches for
// them.
inline bool is_method(const Method* method) {
  if (is_one_of_its_holder(method, &Class::methods)) return true;
  return is_readable_low(method) && method->kind != MethodKind::kDeclared &&
         method->kind <= MethodKind::kLinkToInterface && is_readable_low(method->holder.get()) &&
         is_one_of_its_holder(method->holder->methods.data(), &Class::methods);
}

}  // namespace bromo
