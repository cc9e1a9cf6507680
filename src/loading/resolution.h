// Resolution of symbolic references (JVMS 5.4.3), and the access rules (5.4.4).
#pragma once

#include <string>
#include <string_view>

#include "classfile/opcodes.h"
#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// By name. `accessor` may be null, which skips access checks and loader constraints. A
// signature-polymorphic method resolves to its declaration, whatever the descriptor.
Result<Field*> resolve_field(Thread& thread, Class* accessor, Class& named, std::string_view name,
                             std::string_view descriptor);
Result<Method*> resolve_method(Thread& thread, Class* accessor, Class& named, std::string_view name,
                               std::string_view descriptor);
Result<Method*> resolve_interface_method(Thread& thread, Class* accessor, Class& named,
                                         std::string_view name, std::string_view descriptor);
// The method that `invokespecial` in `caller` runs (JVMS 6.5).
Result<Method*> select_special(Thread& thread, Class* caller, Class& named, Method& resolved);
bool is_signature_polymorphic(const Method& method);

Result<void> check_class_access(Thread& thread, Class& accessor, Class& cls);
bool in_same_package(const Class& a, const Class& b);
// Falls back to the class itself where the claim is not valid. Throws only VirtualMachineErrors.
Result<Class*> nest_host_of(Thread& thread, Class& cls);

// Through the constant pool of `from`, which remembers results and linkage errors.
Result<Class*> resolve_class(Thread& thread, Class& from, CpIndex index);
Result<Handle<>> resolve_string(Thread& thread, Class& from, CpIndex index);

// Resolves the operand of a field or invoke instruction in `caller`, makes that instruction's
// linkage checks, and sets its ready bit. Initialises no class.
Result<Field*> link_field_instruction(Thread& thread, Method& caller, Op op, CpIndex index);
// Returns the resolved method, or for `invokespecial` the selected one. Sets no ready bit where
// those two differ, or for a signature-polymorphic method.
Result<Method*> link_invoke_instruction(Thread& thread, Method& caller, Op op, CpIndex index);

// Whether the instruction writes a final field from outside its class's initialisers.
bool is_forbidden_write(const Method& caller, Op op, const Field& field);

// For the compiler: links the operand of any instruction that names a class, string, field or
// method, if that needs no class loading, runs no Java code and gives no error. Says whether it
// did.
bool try_link_quietly(Thread& thread, Method& caller, Op op, CpIndex index);

// JVMS 5.4.3: a resolution that failed with a LinkageError fails the same way ever after. `entry`
// is an index into Class::resolved. Both leave the exception pending.
Thrown remember_resolution_error(Thread& thread, Class& from, uint32_t entry);
Result<void> rethrow_earlier_resolution_error(Thread& thread, Class& from, uint32_t entry);

// "class A cannot be cast to class B (A and B are in unnamed module of loader 'app')".
std::string class_cast_message(const Class& from, const Class& to);

// For a call whose selection failed: `selected` is abstract or a stand-in, or the receiver does not
// implement the interface. `resolved` is null if it is not known.
Thrown raise_selection_error(Thread& thread, Class& receiver, Method& selected, Method* resolved);
Thrown raise_interface_not_implemented(Thread& thread, Class& receiver, Class& interface);

}  // namespace bromo
