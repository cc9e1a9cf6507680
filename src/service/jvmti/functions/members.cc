// Fields and methods.

#include "classfile/attributes.h"
#include "model/debug_tables.h"
#include "model/versions.h"
#include "service/jvmti/core/call.h"
#include "service/jvmti/functions/groups.h"

namespace bromo::jvmti {
namespace {

template <typename Member>
jvmtiError give_names(const Member& member, char** name, char** descriptor, char** generic) {
  if (name != nullptr) *name = copy_text(member.name());
  if (descriptor != nullptr) *descriptor = copy_text(member.descriptor());
  give_generic_signature(generic, member.holder->shape, member.shape->attributes);
  return kOk;
}

template <typename Member>
jvmtiError get_holder(Call& call, Member& member, jclass& holder) {
  call.give(holder, member.holder->mirror());
  return kOk;
}

template <typename Member>
jvmtiError get_modifiers(Call& call, Member& member, jint& modifiers) {
  modifiers = member.flags.bits;
  return kOk;
}

template <typename Member>
jvmtiError is_synthetic(Call& call, Member& member, jboolean& result) {
  result = member.flags.has(AccessFlags::kSynthetic) ||
           member.holder->shape->find_attribute(member.shape->attributes, "Synthetic");
  return kOk;
}

// The functions on fields are given a class too, which the ID makes needless.
template <auto kFunction, typename Output>
jvmtiError on_field(Call& call, Class& cls, Field& field, Output& output) {
  return kFunction(call, field, output);
}

jvmtiError get_field_name(Call& call, Class& cls, Field& field, char** name, char** descriptor,
                          char** generic) {
  return give_names(latest_version(field), name, descriptor, generic);
}

jvmtiError get_method_name(Call& call, Method& method, char** name, char** descriptor,
                           char** generic) {
  return give_names(latest_version(method), name, descriptor, generic);
}

jvmtiError is_native(Call& call, Method& method, jboolean& result) {
  result = method.flags.is_native();
  return kOk;
}

jvmtiError is_method_obsolete(Call& call, Method& method, jboolean& result) {
  result = is_obsolete(method);
  return kOk;
}

template <uint16_t Method::* kCount>
jvmtiError get_slot_count(Call& call, Method& method, jint& count) {
  if (method.flags.is_native()) return JVMTI_ERROR_NATIVE_METHOD;
  count = method.*kCount;
  return kOk;
}

std::span<const uint8_t> bytecode_of(const Method& method) {
  if (method.flags.is_abstract()) return {};
  return original_code(*method.holder->shape, *method.shape);
}

jvmtiError get_extent(Call& call, Method& method, jlocation& first, jlocation& last) {
  if (method.flags.is_native()) return JVMTI_ERROR_NATIVE_METHOD;
  first = method.flags.is_abstract() ? -1 : 0;
  last = std::ssize(bytecode_of(method)) - 1;
  return kOk;
}

jvmtiError get_bytecodes(Call& call, Method& method, jint& count, unsigned char*& bytes) {
  if (method.flags.is_native()) return JVMTI_ERROR_NATIVE_METHOD;
  give_array<unsigned char>(count, bytes, bytecode_of(method));
  return kOk;
}

jvmtiError get_lines(Call& call, Method& body, jint& count, jvmtiLineNumberEntry*& table) {
  const Method& method = described_by(body);
  if (method.flags.is_native()) return JVMTI_ERROR_NATIVE_METHOD;
  std::vector<jvmtiLineNumberEntry> entries;
  for (const LineNumber& each : line_numbers(*method.holder->shape, *method.shape)) {
    entries.push_back({each.original_offset, each.line});
  }
  if (entries.empty()) return JVMTI_ERROR_ABSENT_INFORMATION;
  give_array<jvmtiLineNumberEntry>(count, table, entries);
  return kOk;
}

char* generic_type_of(const LocalVariable& variable, std::span<const LocalVariable> types) {
  for (const LocalVariable& each : types) {
    if (each.slot == variable.slot && each.original_offset == variable.original_offset) {
      return copy_text(each.descriptor);
    }
  }
  return nullptr;
}

// A compiler leaves the table out for a method that has no variables.
bool describes_variables(const ClassShape& shape) {
  return std::ranges::any_of(shape.methods, [&](const MethodShape& method) {
    return !local_variables(shape, method).empty();
  });
}

jvmtiError get_variables(Call& call, Method& body, jint& count, jvmtiLocalVariableEntry*& table) {
  const Method& method = described_by(body);
  if (method.flags.is_native()) return JVMTI_ERROR_NATIVE_METHOD;
  const ClassShape& shape = *method.holder->shape;
  const std::vector<LocalVariable> types = local_variable_types(shape, *method.shape);
  std::vector<jvmtiLocalVariableEntry> entries;
  for (const LocalVariable& each : local_variables(shape, *method.shape)) {
    entries.push_back({each.original_offset, each.length, copy_text(each.name),
                       copy_text(each.descriptor), generic_type_of(each, types), each.slot});
  }
  if (entries.empty() && !describes_variables(shape)) return JVMTI_ERROR_ABSENT_INFORMATION;
  give_array<jvmtiLocalVariableEntry>(count, table, entries);
  return kOk;
}

jvmtiError set_prefixes(Environment& env, jint count, char** prefixes) {
  if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  if (count > 0 && prefixes == nullptr) return JVMTI_ERROR_NULL_POINTER;
  const std::scoped_lock lock(state_mutex);
  env.native_prefixes.clear();
  for (const char* prefix : std::span(prefixes, count)) {
    if (prefix != nullptr) env.native_prefixes.emplace_back(prefix);
  }
  return kOk;
}

jvmtiError set_prefix(Environment& env, const char* prefix) {
  return set_prefixes(env, 1, const_cast<char**>(&prefix));
}

}  // namespace

void add_member_functions(Table& table) {
  bind<get_field_name>(table.GetFieldName);
  bind<on_field<get_holder<Field>, jclass>>(table.GetFieldDeclaringClass);
  bind<on_field<get_modifiers<Field>, jint>>(table.GetFieldModifiers);
  bind<on_field<is_synthetic<Field>, jboolean>, kCanGetSyntheticAttribute>(table.IsFieldSynthetic);
  bind<get_method_name>(table.GetMethodName);
  bind<get_holder<Method>>(table.GetMethodDeclaringClass);
  bind<get_modifiers<Method>>(table.GetMethodModifiers);
  bind<is_synthetic<Method>, kCanGetSyntheticAttribute>(table.IsMethodSynthetic);
  bind<is_native>(table.IsMethodNative);
  bind<is_method_obsolete>(table.IsMethodObsolete);
  bind<get_slot_count<&Method::max_locals>>(table.GetMaxLocals);
  bind<get_slot_count<&Method::argument_slots>>(table.GetArgumentsSize);
  bind<get_extent>(table.GetMethodLocation);
  bind<get_bytecodes, kCanGetBytecodes>(table.GetBytecodes);
  bind<get_lines, kCanGetLineNumbers>(table.GetLineNumberTable);
  bind<get_variables, kCanAccessLocalVariables>(table.GetLocalVariableTable);
  bind<set_prefix, kCanSetNativeMethodPrefix>(table.SetNativeMethodPrefix);
  bind<set_prefixes, kCanSetNativeMethodPrefix>(table.SetNativeMethodPrefixes);
}

}  // namespace bromo::jvmti
