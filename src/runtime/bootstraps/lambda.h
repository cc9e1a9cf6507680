// A lambda's call site, as LambdaMetafactory's documentation describes its arguments.
#pragma once

#include <optional>
#include <vector>

#include "runtime/bootstraps/site.h"

namespace bromo {

struct Lambda {
  const Site* site = nullptr;  // Its parameters are the captured values.
  // The interface's method first, then its bridges.
  std::vector<Signature> methods;
  // What the arguments and the result must be at run time, which erasure has lost.
  Signature dynamic;
  // The functional interface first, then the markers.
  std::vector<Class*> interfaces;
  bool is_serializable = false;

  // The implementation.
  ReferenceKind kind{};
  Class* named = nullptr;
  Method* implementation = nullptr;
  Signature implementation_type;  // As its handle's: with a receiver, or a constructed result.
};

// The type that `cls` is the box of, if any.
std::optional<BasicType> boxed_type(const Class& cls);

void write_lambda_class(ClassWriter& writer, const Lambda& lambda);

}  // namespace bromo
