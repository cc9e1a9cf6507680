// The class of a lambda. It has the members that the library's would, under the same names, since
// debuggers and serialisers look at them. For `Function<String, Integer> f = s -> s.length() + n`:
//
//   final class Caller$$Lambda$1 implements Function {
//     private final int arg$1;
//     private Caller$$Lambda$1(int n) { arg$1 = n; }
//     public Object apply(Object s) { return Caller.lambda$0(arg$1, (String) s); }
//   }
#include <algorithm>

#include "classfile/descriptor.h"
#include "classfile/primitives.h"
#include "runtime/bootstraps/lambda.h"

namespace bromo {
namespace {

constexpr uint16_t kPrivateFinal = AccessFlags::kPrivate | AccessFlags::kFinal;
constexpr std::string_view kObject = "java/lang/Object";

std::string captured_name(size_t position) { return fmt::format("arg${}", position + 1); }

void cast(CodeWriter& code, const Class& from, const Class& to) {
  if (&from != &to && to.name != kObject) code.class_op(Op::kCheckcast, to.name);
}

void unbox(CodeWriter& code, const Class& from, BasicType to) {
  if (std::optional<BasicType> boxed = boxed_type(from)) {
    code.unbox(from.name, *boxed);
    code.widen(*boxed, to);
    return;
  }
  bool is_numeric = to != BasicType::kBoolean && to != BasicType::kChar;
  std::string_view holder = is_numeric ? "java/lang/Number" : box_class_name(to);
  code.class_op(Op::kCheckcast, holder);
  code.unbox(holder, to);
}

void convert(CodeWriter& code, const Class& from, const Class& to) {
  if (from.is_primitive() && to.is_primitive()) return code.widen(from.basic_type, to.basic_type);
  if (from.is_primitive()) return code.box(from.basic_type);
  if (to.is_primitive()) return unbox(code, from, to.basic_type);
  if (!from.is_subtype_of(to)) cast(code, from, to);
}

class LambdaWriter {
 public:
  LambdaWriter(ClassWriter& writer, const Lambda& lambda)
      : writer_(writer), lambda_(lambda), site_(*lambda.site), captured_(site_.type.parameters) {}

  void write() {
    for (const Class* interface : lambda_.interfaces) writer_.add_interface(interface->name);
    for (size_t i = 0; i < captured_.size(); i++) {
      writer_.add_field(kPrivateFinal, captured_name(i), captured_[i]->descriptor());
    }
    write_constructor();
    for (const Signature& method : lambda_.methods) write_forwarder(method);
    if (lambda_.is_serializable) write_serializer();
    if (captured_.empty()) return write_constant_target();
    write_allocating_target();
  }

 private:
  int captured_slots() const { return parameter_slots(site_.type.descriptor); }

  std::string constructor_descriptor() const {
    std::string_view type = site_.type.descriptor;
    return std::string(type.substr(0, type.size() - return_descriptor(type).size())) + 'V';
  }

  void load_captured(CodeWriter& code, size_t position) {
    code.load(BasicType::kReference, 0);
    code.get_field(writer_.name(), captured_name(position), captured_[position]->descriptor());
  }

  void write_constructor() {
    CodeWriter code(writer_, 1 + captured_slots());
    code.load(BasicType::kReference, 0);
    code.invoke(Op::kInvokespecial, kObject, "<init>", "()V");
    int local = 1;
    for (size_t i = 0; i < captured_.size(); i++) {
      code.load(BasicType::kReference, 0);
      local = load_argument(code, *captured_[i], local);
      code.put_field(writer_.name(), captured_name(i), captured_[i]->descriptor());
    }
    code.return_value(BasicType::kVoid);
    writer_.add_method(AccessFlags::kPrivate, "<init>", constructor_descriptor(), code);
  }

  // Returns the next local.
  static int load_argument(CodeWriter& code, const Class& type, int local) {
    code.load(value_type(type), local);
    return local + slot_count(value_type(type));
  }

  Op invoke_op() const {
    if (lambda_.kind == ReferenceKind::kInvokeStatic) return Op::kInvokestatic;
    if (lambda_.kind == ReferenceKind::kNewInvokeSpecial) return Op::kInvokespecial;
    return lambda_.named->is_interface() ? Op::kInvokeinterface : Op::kInvokevirtual;
  }

  void write_forwarder(const Signature& method) {
    const Signature& needed = lambda_.implementation_type;
    CodeWriter code(writer_, 1 + parameter_slots(method.descriptor));
    if (lambda_.kind == ReferenceKind::kNewInvokeSpecial) code.new_object(lambda_.named->name);
    for (size_t i = 0; i < captured_.size(); i++) load_captured(code, i);
    int local = 1;
    for (size_t i = 0; i < method.parameters.size(); i++) {
      const Class& dynamic = *lambda_.dynamic.parameters[i];
      local = load_argument(code, *method.parameters[i], local);
      cast(code, *method.parameters[i], dynamic);
      convert(code, dynamic, *needed.parameters[captured_.size() + i]);
    }
    code.invoke(invoke_op(), lambda_.named->name, lambda_.implementation->name(), needed.descriptor,
                lambda_.named->is_interface());
    BasicType result = value_type(*method.result);
    if (result != BasicType::kVoid) convert(code, *needed.result, *method.result);
    code.return_value(result);
    writer_.add_method(AccessFlags::kPublic, site_.name, method.descriptor, code);
  }

  void push_captured_array(CodeWriter& code) {
    code.push_int(static_cast<int32_t>(captured_.size()));
    code.class_op(Op::kAnewarray, kObject);
    for (size_t i = 0; i < captured_.size(); i++) {
      code.op(Op::kDup, 1);
      code.push_int(static_cast<int32_t>(i));
      load_captured(code, i);
      if (captured_[i]->is_primitive()) code.box(captured_[i]->basic_type);
      code.op(Op::kAastore, -3);
    }
  }

  void write_serializer() {
    constexpr std::string_view kSerializedLambda = "java/lang/invoke/SerializedLambda";
    CodeWriter code(writer_, 1);
    code.new_object(kSerializedLambda);
    code.push_class(site_.caller.name);
    code.push_string(site_.type.result->name);
    code.push_string(site_.name);
    code.push_string(lambda_.methods[0].descriptor);
    code.push_int(to_number(lambda_.kind));
    code.push_string(lambda_.named->name);
    code.push_string(lambda_.implementation->name());
    code.push_string(lambda_.implementation->descriptor());
    code.push_string(lambda_.dynamic.descriptor);
    push_captured_array(code);
    code.invoke(Op::kInvokespecial, kSerializedLambda, "<init>",
                fmt::format("(Ljava/lang/Class;{0}{0}{0}I{0}{0}{0}{0}[Ljava/lang/Object;)V",
                            "Ljava/lang/String;"));
    code.return_value(BasicType::kReference);
    writer_.add_method(kPrivateFinal, "writeReplace", "()Ljava/lang/Object;", code);
  }

  // A lambda that captures nothing has one instance, which is the appendix.
  void write_constant_target() {
    CodeWriter code(writer_, 1);
    code.load(BasicType::kReference, 0);
    code.return_value(BasicType::kReference);
    add_site_target(writer_, "(Ljava/lang/Object;)Ljava/lang/Object;", code);
  }

  void write_allocating_target() {
    CodeWriter code(writer_, captured_slots());
    code.new_object(writer_.name());
    int local = 0;
    for (const Class* type : captured_) local = load_argument(code, *type, local);
    code.invoke(Op::kInvokespecial, writer_.name(), "<init>", constructor_descriptor());
    code.return_value(BasicType::kReference);
    add_site_target(writer_, site_.type.descriptor, code);
  }

  ClassWriter& writer_;
  const Lambda& lambda_;
  const Site& site_;
  const std::vector<Class*>& captured_;
};

}  // namespace

void write_lambda_class(ClassWriter& writer, const Lambda& lambda) {
  LambdaWriter(writer, lambda).write();
}

}  // namespace bromo
