#include "classfile/verifier.h"

#include "classfile/verification/explanation.h"
#include "classfile/verification/static_constraints.h"
#include "classfile/verification/type_checking.h"
#include "classfile/verification/type_inference.h"
#include "classfile/versions.h"

namespace bromo {
namespace {

using verification::MethodContext;
using verification::TypeTable;

Result<Verdict> verify_methods(const ClassShape& shape, TypeTable& types,
                               void (*verify_types)(MethodContext&)) {
  for (const MethodShape& method : shape.methods) {
    if (method.code.empty()) continue;
    MethodContext context(shape, method, types);
    if (check_static_constraints(context)) verify_types(context);
    if (types.has_thrown()) return Thrown{};
    if (const auto& problem = context.problem()) {
      return Verdict{problem->kind, explain(context, *problem)};
    }
  }
  return Verdict{};
}

}  // namespace

Result<Verdict> verify_class(const ClassShape& shape, ClassHierarchy& hierarchy) {
  TypeTable types(shape, hierarchy);
  if (shape.major_version >= kVersionJava6) {
    Verdict verdict = BROMO_TRY(verify_methods(shape, types, verification::check_types));
    // JVMS 4.10: version 50 gets a second chance, as tools of its time left stack maps stale.
    bool may_fall_back = shape.major_version == kVersionJava6;
    if (verdict.kind != Verdict::Kind::kVerifyError || !may_fall_back) return verdict;
  }
  return verify_methods(shape, types, verification::infer_types);
}

}  // namespace bromo
