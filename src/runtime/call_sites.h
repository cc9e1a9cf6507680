// What the JDK's java.lang.invoke links for the VM: call sites and dynamically computed constants.
// Each function publishes its result in Class::resolved, where the first of racing threads wins.
#pragma once

#include <cstdint>
#include <string_view>

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// `site` is the instruction's operand: an index into ClassShape::call_sites.
Result<LinkedSite*> link_dynamic_call_site(Thread& thread, Class& caller, uint32_t site);
// For a Methodref that resolves to the signature-polymorphic `declared`. The target of
// `invokeBasic` and `linkTo*` is a linker, with no appendix.
Result<LinkedSite*> link_polymorphic_call_site(Thread& thread, Class& caller, CpIndex index,
                                               Method& declared);

// A field descriptor or "V" that a constant of `from` mentions. Loads it and checks access.
Result<Class*> resolve_type(Thread& thread, Class& from, std::string_view descriptor);
// Any loadable constant, as an object: primitives come back boxed.
Result<Handle<>> resolve_constant(Thread& thread, Class& from, CpIndex index);

}  // namespace bromo
