// The natives of java.lang.invoke. Two have no body here, since the library never calls them:
// getMembers, and copyOutBootstrapArguments, which is for a VM that resolves arguments lazily.
#include "jdk/invoke/member_resolution.h"
#include "jdk/natives/builtins.h"
#include "jdk/reflection/members.h"
#include "jdk/reflection/values.h"
#include "loading/resolution.h"
#include "objects/boxes.h"
#include "objects/exceptions.h"
#include "objects/strings.h"
#include "runtime/dependencies.h"
#include "runtime/member_name.h"

namespace bromo {
namespace {

// MethodHandles.Lookup.UNCONDITIONAL. Such a lookup speaks for no class in particular.
constexpr int32_t kUnconditionalMode = 0x20;
constexpr int32_t kTrustedMode = -1;

constinit BootClass field_class{"java/lang/reflect/Field"};
constinit JavaField<> call_site_target{"java/lang/invoke/CallSite", "target"};

// Leaves the name of a signature-polymorphic method unresolved, as the library expects.
void init(Thread& thread, Handle<> member, Handle<> reflected) {
  if (field_class.is(*reflected->cls())) {
    Field& field = reflected_field(reflected.get());
    member_name::set_field(member.get(), field, /*is_setter=*/false, is_trusted_final(field));
    return;
  }
  Method& method = reflected_method(reflected.get());
  if (is_signature_polymorphic(method)) return;
  member_name::set_method(member.get(), method, *method.holder);
}

template <typename Member>
Result<void> fill_in_missing(Thread& thread, Handle<> member, const Member& target) {
  if (member_name::clazz.get(member) == nullptr) {
    member_name::clazz.set(member, mirror_of(*target.holder));
  }
  if (member_name::name.get(member) == nullptr) {
    member_name::name.set(member, BROMO_TRY(intern_string(thread, target.name())));
  }
  if (member_name::type.get(member) == nullptr) {
    member_name::type.set(member, BROMO_TRY(new_string(thread, target.descriptor())));
  }
  return {};
}

Result<void> expand(Thread& thread, Handle<> member) {
  if (Method* method = member_name::method(member.get())) {
    return fill_in_missing(thread, member, *method);
  }
  if (Field* field = member_name::field(member.get()))
    return fill_in_missing(thread, member, *field);
  return raise(thread, Throwable::kInternalError, "nothing to expand");
}

Result<Handle<>> resolve(Thread& thread, Handle<> member, Handle<Mirror> caller, int32_t mode,
                         bool is_speculative) {
  bool is_unconditional = mode != kTrustedMode && (mode & kUnconditionalMode) != 0;
  Class* accessor = caller.is_null() || is_unconditional ? nullptr : caller->mirrored();
  return resolve_member_name(thread, member, accessor, is_speculative);
}

Result<Field*> resolved_field(Thread& thread, Handle<> member) {
  Field* field = member_name::field(member.get());
  if (field == nullptr) return raise(thread, Throwable::kInternalError, "not a resolved field");
  return field;
}

Result<int64_t> field_offset(Thread& thread, Handle<> member) {
  return BROMO_TRY(resolved_field(thread, member))->offset;
}

Result<Object*> static_field_base(Thread& thread, Handle<> member) {
  return BROMO_TRY(resolved_field(thread, member))->holder->mirror();
}

// For the library's assertions: an offset or table index, negative for a direct call, and a target.
Result<Handle<Array>> member_vm_info(Thread& thread, Handle<> member) {
  int64_t index = -1;
  Handle<> target = member;
  ReferenceKind kind = member_name::reference_kind(member.get());
  if (Field* field = member_name::field(member.get())) {
    index = field->offset;
    target = mirror_of(*field->holder);
  } else if (kind == ReferenceKind::kInvokeVirtual || kind == ReferenceKind::kInvokeInterface) {
    index = member_name::method(member.get())->table_index;
  }
  Handle<> boxed_index = BROMO_TRY(box(thread, {BasicType::kLong, to_bits(index)}));
  return new_object_array(thread, {boxed_index, target});
}

void set_call_site_target(Thread& thread, Handle<> site, Handle<> target) {
  uint32_t offset = call_site_target.offset_in(*site->cls());
  exchange_reference(&site->field<CompressedRef>(offset), target.get());
  invalidate_call_site_dependents(thread, site);
}

// Compiled code is found through its facts, so a call site's context holds nothing to clear.
void clear_call_site_context(Thread& thread, Handle<> context) {}

// The library's assertions would compare these constants with its own. The VM offers none.
int32_t named_constant(Thread& thread, int32_t which, Handle<> name_box) { return 0; }

constexpr std::string_view kOffsetDescriptor = "(Ljava/lang/invoke/MemberName;)J";
constexpr std::string_view kQueryDescriptor = "(Ljava/lang/invoke/MemberName;)Ljava/lang/Object;";
constexpr std::string_view kSetTargetDescriptor =
    "(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V";

constexpr Builtin kNativesBuiltins[] = {
    builtin<nothing_to_register>("registerNatives", "()V"),
    builtin<init>("init", "(Ljava/lang/invoke/MemberName;Ljava/lang/Object;)V"),
    builtin<expand>("expand", "(Ljava/lang/invoke/MemberName;)V"),
    builtin<resolve>(
        "resolve",
        "(Ljava/lang/invoke/MemberName;Ljava/lang/Class;IZ)Ljava/lang/invoke/MemberName;"),
    builtin<field_offset>("objectFieldOffset", kOffsetDescriptor),
    builtin<field_offset>("staticFieldOffset", kOffsetDescriptor),
    builtin<static_field_base>("staticFieldBase", kQueryDescriptor),
    builtin<member_vm_info>("getMemberVMInfo", kQueryDescriptor),
    builtin<set_call_site_target>("setCallSiteTargetNormal", kSetTargetDescriptor),
    builtin<set_call_site_target>("setCallSiteTargetVolatile", kSetTargetDescriptor),
    builtin<clear_call_site_context>("clearCallSiteContext",
                                     "(Ljava/lang/invoke/MethodHandleNatives$CallSiteContext;)V"),
    builtin<named_constant>("getNamedCon", "(I[Ljava/lang/Object;)I"),
};

}  // namespace

Builtins method_handle_natives_builtins() { return kNativesBuiltins; }

}  // namespace bromo
