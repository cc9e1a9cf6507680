// Which method has the source file, the line numbers and the variables' names for a body.
//
// An edit moves the lines of the methods below it. Those keep their bodies, so that their frames do
// not become obsolete and their code stays, but the latest version describes them.
#pragma once

#include "model/versions.h"

namespace bromo {

inline const Method& described_by(const Method& body) {
  const Class* latest = body.holder->original().latest;
  if (latest == nullptr || is_replaced(body) || body.kind != MethodKind::kDeclared) return body;
  return *latest->find_method(MemberKey(*body.shape));
}

}  // namespace bromo
