// Redefined classes.
//
// Redefinition changes nothing that exists. It adds a *version*: a Class that has the new shape,
// constant pool and methods, but no instances, no subtypes and no place in any loader's names. The
// original stays the type, and its methods stay in every dispatch table, resolved entry and method
// handle. Only their entries change, to pass each call on to the version's method, its *body*.
// So a frame that is running an old body, or a compilation or resolution that is reading an old
// pool, goes on undisturbed.
//
// `holder` of a running method may thus be a version. That is the right class to ask for constants,
// and Class::original is the right one to use as a type.
#pragma once

#include "model/class.h"
#include "model/method_data.h"

namespace bromo {

// Whose attributes reflection shows: the class itself unless it has been redefined.
inline Class& latest_version(Class& cls) { return cls.latest != nullptr ? *cls.latest : cls; }
inline const Class& latest_version(const Class& cls) {
  return cls.latest != nullptr ? *cls.latest : cls;
}

inline Method& original_method(Method& body) {
  if (!body.holder->is_version()) return body;
  return *body.holder->original().find_method(MemberKey(*body.shape));
}

// The member's counterpart there.
inline Method& latest_version(Method& method) {
  Class* latest = method.holder->original().latest;
  return latest != nullptr ? *latest->find_method(MemberKey(*method.shape)) : method;
}
inline Field& latest_version(Field& field) {
  return latest_version(*field.holder).fields[&field - field.holder->fields.data()];
}

inline bool is_replaced(const Method& body) {
  const MethodData* data = body.lazy_data.load(std::memory_order_acquire);
  return data != nullptr && data->replacement != nullptr;
}

// What a call to an original method runs. An unchanged method keeps the body that it had.
inline Method& current_body(Method& method) {
  return is_replaced(method) ? *method.data().replacement : method;
}

}  // namespace bromo
