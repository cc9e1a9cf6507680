// What the JDK's java.lang.invoke links for the VM: call sites and dynamically computed constants.
// Each function publishes its result in Class::resolved, where the first of racing threads wins.
#pragma once

#include <cstdint>
#include <optional>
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

// Which linker a signature-polymorphic method is, if any.
std::optional<MethodKind> linker_kind(const Method& declared);
// The one linker of this kind for the descriptor, once erased to basic types.
Result<Method*> linker_method(Thread& thread, MethodKind kind, std::string_view descriptor);

// The way from a method handle to code: handle.form.vmentry is a MemberName, whose injected int
// field holds the address of its Method or Field. Known once any linker exists.
struct MethodHandleLayout {
  uint32_t handle_form, form_vmentry, member_name_target;
  uint32_t entry_point_stub;  // Of a NativeEntryPoint. Known once a `linkToNative` exists.
};
const MethodHandleLayout& method_handle_layout();

// What `invokeBasic` would run. Null if the handle is not fully constructed.
Method* entry_of_method_handle(Object* handle);

}  // namespace bromo
