// Bytecode verification (JVMS 4.10). It needs no running VM: it asks about other classes through
// ClassHierarchy.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.h"
#include "classfile/shape.h"

namespace bromo {

// What the verifier calls a hidden class. The name in its bytes stands for another class, or none.
inline constexpr std::string_view kHiddenClassName = "this.class";

// Answers for the class being verified, as its loader sees the names. An answer may load classes.
class ClassHierarchy {
 public:
  virtual ~ClassHierarchy() = default;

  virtual bool is_hidden() const { return false; }
  virtual Result<bool> is_interface(std::string_view name) = 0;
  // Neither name is that of an array.
  virtual Result<bool> is_subclass(std::string_view name, std::string_view super_name) = 0;
  // JVMS 4.10.1.8: whether `class_name` names a superclass in which this member resolves to a
  // protected one that another run-time package declares.
  virtual Result<bool> is_foreign_protected(std::string_view class_name, std::string_view name,
                                            std::string_view descriptor, bool is_method) = 0;
};

struct Verdict {
  enum class Kind : uint8_t { kAccepted, kVerifyError, kClassFormatError };

  Kind kind = Kind::kAccepted;
  std::string message;
};

// Checks types against stack maps, or infers them for class versions that have none.
Result<Verdict> verify_class(const ClassShape& shape, ClassHierarchy& hierarchy);

}  // namespace bromo
