#include "jdk/stack/frame_info.h"

#include <algorithm>

#include "jdk/jni/vm_entry.h"
#include "jdk/stack/trace_elements.h"
#include "objects/strings.h"
#include "runtime/member_name.h"

namespace bromo::frame_info {
namespace {

constexpr int32_t kIsHidden = 0x400000;

constexpr std::string_view kInfo = "java/lang/StackFrameInfo";
constinit JavaField<> info_member_name{kInfo, "memberName"};
constinit JavaField<int32_t> info_offset{kInfo, "bci"};
constinit JavaField<> info_name{kInfo, "name"};
constinit JavaField<> info_type{kInfo, "type"};

constexpr std::string_view kClassInfo = "java/lang/ClassFrameInfo";
constinit BootClass class_info_class{kClassInfo};
constinit JavaField<> info_class_or_method{kClassInfo, "classOrMemberName"};
constinit JavaField<int32_t> info_flags{kClassInfo, "flags"};

constexpr std::string_view kResolvedName = "java/lang/invoke/ResolvedMethodName";
constinit BootClass resolved_name_class{kResolvedName};
constinit JavaField<> resolved_holder{kResolvedName, "vmholder"};
constinit JavaField<uint32_t> resolved_target{kResolvedName, "vm_target"};

bool is_class_info(Object* info) { return class_info_class.is_superclass_of(*info->cls()); }

void fill_class_info(Object* info, Object* class_or_method, const Method& method) {
  int32_t flags = method.flags.bits | (is_hidden_frame(method) ? kIsHidden : 0);
  if (method.has(VmAnnotation::kCallerSensitive)) flags |= member_name::kIsCallerSensitive;
  info_flags.set(info, info_flags.get(info) | flags);
  info_class_or_method.set(info, class_or_method);
}

Method& method_of(Object* info) {
  if (!is_class_info(info)) return *member_name::method(info_member_name.get(info));
  return *pointer_at<Method>(resolved_target.get(info_class_or_method.get(info)));
}

// The inverse of MethodShape::original_offset. Copies of a subroutine share their line numbers.
Bci bci_of(const MethodShape& method, int32_t offset) {
  const RelativeSpan<uint16_t>& offsets = method.original_offsets;
  if (offsets.empty()) return static_cast<Bci>(offset);
  return static_cast<Bci>(std::find(offsets.begin(), offsets.end(), offset) - offsets.begin());
}

Result<void> expand(Thread& thread, Handle<> info) {
  const Method& method = method_of(info.get());
  info_name.set(info, BROMO_TRY(intern_string(thread, method.name())));
  if (info_type.get(info) == nullptr) {
    info_type.set(info, BROMO_TRY(new_string(thread, method.descriptor())));
  }
  return {};
}

}  // namespace

void set_class(Array* batch, int32_t index, const Method& method) {
  if (batch->cls()->component->kind == ObjectKind::kMirror) {
    return store_element(batch, index, method.holder->mirror());
  }
  fill_class_info(load_element(batch, index), method.holder->mirror(), method);
}

Result<void> set_position(Thread& thread, Handle<> info, TraceEntry position) {
  Method& method = *position.method;
  info_offset.set(info, static_cast<int32_t>(method.shape->original_offset(position.bci)));
  if (!is_class_info(info.get())) {
    member_name::set_method(info_member_name.get(info), method, *method.holder);
    return {};
  }
  Handle<> name = BROMO_TRY(resolved_name_class.allocate(thread));
  resolved_holder.set(name, mirror_of(*method.holder));
  resolved_target.set(name, position.method.bits());
  fill_class_info(info.get(), name.get(), method);
  return {};
}

BROMO_EXPORT void JVM_InitStackTraceElement(JNIEnv* env, jobject element, jobject frame) {
  VmEntry vm(env);
  Object* info = to_handle(frame).get();
  Method& method = method_of(info);
  TraceEntry position{&method, bci_of(*method.shape, info_offset.get(info))};
  vm.finish(describe_frame(vm.thread, to_handle(element), position));
}

BROMO_EXPORT void JVM_ExpandStackFrameInfo(JNIEnv* env, jobject frame) {
  VmEntry vm(env);
  vm.finish(expand(vm.thread, to_handle(frame)));
}

}  // namespace bromo::frame_info
