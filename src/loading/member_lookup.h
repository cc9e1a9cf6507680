// Searches of a class and its supertypes for a member. They check nothing, return null if there is
// no such member, and never reach a safepoint.
#pragma once

#include <string_view>
#include <vector>

#include "model/class.h"

namespace bromo {

// JVMS 5.4.3.2: the class, its superinterfaces, then its superclass.
Field* lookup_field(const Class& cls, std::string_view name, std::string_view descriptor);
// JVMS 5.4.3.3: the class, its superclasses, then its superinterfaces. Like the next, it takes a
// constructor or class initialiser only from `cls` itself.
Method* lookup_method(const Class& cls, std::string_view name, std::string_view descriptor);
// JVMS 5.4.3.4: the interface, the public methods of Object, then its superinterfaces.
Method* lookup_interface_method(const Class& cls, std::string_view name,
                                std::string_view descriptor);

// The first two steps of selection (JVMS 5.4.6) for an interface's method: the nearest method of
// `cls` or a superclass that is neither static nor private.
Method* lookup_overrider(const Class& cls, const MemberKey& key);
// JVMS 6.5, invokespecial: like `lookup_method`, but it passes over static methods.
Method* lookup_instance_method(const Class& cls, const MemberKey& key);
// JVMS 5.4.3.3: the maximally-specific superinterface methods.
std::vector<Method*> maximally_specific_methods(const Class& cls, const MemberKey& key);
// Those of them that are not abstract.
std::vector<Method*> default_methods(const Class& cls, const MemberKey& key);
// Private instance methods count too, as they do for initialisation (JVMS 5.5).
bool declares_default_method(const Class& interface);

}  // namespace bromo
