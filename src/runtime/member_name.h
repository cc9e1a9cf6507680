// java.lang.invoke.MemberName, by which method handles and stack frames refer to a member. Once it
// is resolved, its injected field holds the address of the Method or Field, and `clazz` keeps that
// alive. Nothing here reaches a safepoint.
#pragma once

#include <cstdint>

#include "objects/jdk_members.h"

namespace bromo::member_name {

// The bits of `flags`, above the member's modifiers.
inline constexpr int32_t kIsMethod = 0x10000;
inline constexpr int32_t kIsConstructor = 0x20000;
inline constexpr int32_t kIsField = 0x40000;
inline constexpr int32_t kIsCallerSensitive = 0x100000;
inline constexpr int32_t kIsTrustedFinal = 0x200000;

inline constexpr std::string_view kClassName = "java/lang/invoke/MemberName";
inline constinit JavaField<Mirror*> clazz{kClassName, "clazz"};
inline constinit JavaField<> name{kClassName, "name"};
inline constinit JavaField<> type{kClassName, "type"};
inline constinit JavaField<int32_t> flags{kClassName, "flags"};
inline constinit JavaField<uint32_t> target{kClassName, "vm_target"};

ReferenceKind reference_kind(Object* member);

// Null unless the name is resolved, and to that kind of member.
Method* method(Object* member);
Field* field(Object* member);

// For a call through the class `named`, which selects by the receiver where it has to.
void set_method(Object* member, Method& method, Class& named);
// For a call of exactly this instance method.
void set_special_method(Object* member, Method& method);
void set_field(Object* member, Field& field, bool is_setter, bool is_trusted_final);

}  // namespace bromo::member_name
