// The Methods that stand for `invokeBasic` and `linkTo*`. No class file has them: they are made for
// each erased descriptor on demand, so that callers and stubs can tell where the arguments are.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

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
