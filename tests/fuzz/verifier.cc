// Any body for a method of the JDK. The rest of the class is sound, and the lengths are worked out
// here, so nearly every input gets past the parser. An input is:
//
//   u2 which method   u1 version   u1 max_stack   u1 max_locals
//   u1 count, and the handlers   u1 size, and the StackMapTable   the code
#include "classfile/verifier.h"

#include <algorithm>

#include "classfile/attributes.h"
#include "classfile/byte_reader.h"
#include "classfile/instruction.h"
#include "classfile/jdk_hierarchy.h"
#include "classfile/versions.h"
#include "fuzz/support/class_checks.h"
#include "fuzz/support/target.h"

namespace bromo::fuzz {
namespace {

constexpr size_t kHandlerSize = 8;
constexpr size_t kMajorVersionOffset = 6;
constexpr size_t kMemberHeaderSize = 6;  // Its flags, name and descriptor.

struct Writer {
  void u1(size_t value) { bytes += static_cast<char>(value); }
  void u2(size_t value) {
    u1(value >> 8);
    u1(value);
  }
  void append(Input more) { bytes += as_text(more); }
  void append_sized(Input more) {
    u2(more.size() >> 16);
    u2(more.size());
    append(more);
  }

  std::string bytes;
};

struct Body {
  uint16_t version, max_stack, max_locals;
  Input handlers, stack_map, code;
};

// A method whose place a body takes.
struct Host {
  const ClassShape* shape;
  const MethodShape* method;
  uint16_t code_name, stack_map_name;  // In the constant pool.
};

uint16_t find_utf8(const ClassShape& shape, std::string_view text) {
  for (uint16_t i = 1; i < shape.constant_count(); i++) {
    if (shape.tag_at(CpIndex{i}) == CpTag::kUtf8 && shape.utf8_at(CpIndex{i}) == text) return i;
  }
  return 0;
}

// The methods of a sample of the small classes that have branches.
std::vector<Host> find_hosts(std::vector<OwnedShape>& shapes) {
  constexpr size_t kLargest = 3000;
  constexpr int kStride = 8;
  std::vector<Host> found;
  for (int number = 0; const auto& [name, file] : jdk_classes()) {
    if (file.module != "java.base" || file.bytes.size() > kLargest) continue;
    if (number++ % kStride != 0) continue;
    const ClassShape& shape = *shapes.emplace_back(parse_class(file.bytes, {}).shape);
    const uint16_t stack_map_name = find_utf8(shape, "StackMapTable");
    for (const MethodShape& method : shape.methods) {
      if (stack_map_name == 0 || method.code.empty()) continue;
      found.push_back({&shape, &method, find_utf8(shape, "Code"), stack_map_name});
    }
  }
  return found;
}

const std::vector<Host>& hosts() {
  static std::vector<OwnedShape> shapes;
  static const std::vector<Host> kHosts = find_hosts(shapes);
  return kHosts;
}

Body body_of(const Host& host) {
  const auto& [shape, method, code_name, stack_map_name] = host;
  const Input code = original_code(*shape, *method);
  const uint8_t* table = code.data() + code.size();
  return {shape->major_version,
          method->max_stack,
          method->max_locals,
          {table + sizeof(uint16_t), read_u2(table) * kHandlerSize},
          shape->find_attribute(method->code_attributes, "StackMapTable").value_or(Input()),
          code};
}

std::string encode(size_t host, const Body& body) {
  Writer out;
  out.u2(host);
  for (size_t number : {body.version, body.max_stack, body.max_locals}) out.u1(number);
  out.u1(body.handlers.size() / kHandlerSize);
  out.append(body.handlers);
  out.u1(body.stack_map.size());
  out.append(body.stack_map);
  out.append(body.code);
  return out.bytes;
}

Body decode(ByteReader& in) {
  return {in.u1(),           in.u1(),
          in.u1(),           in.bytes(in.u1() * kHandlerSize),
          in.bytes(in.u1()), in.bytes(in.remaining())};
}

std::string code_attribute(const Host& host, const Body& body) {
  Writer out;
  out.u2(body.max_stack);
  out.u2(body.max_locals);
  out.append_sized(body.code);
  out.u2(body.handlers.size() / kHandlerSize);
  out.append(body.handlers);
  out.u2(body.stack_map.empty() ? 0 : 1);
  if (!body.stack_map.empty()) {
    out.u2(host.stack_map_name);
    out.append_sized(body.stack_map);
  }
  return out.bytes;
}

// The host's class, with that one method.
std::string class_file(const Host& host, const Body& body) {
  const Input original = host.shape->bytes.span();
  const size_t methods = host.shape->methods[0].attributes.offset - kMemberHeaderSize;
  Writer out;
  out.append(original.first(methods - sizeof(uint16_t)));
  out.bytes[kMajorVersionOffset + 1] = static_cast<char>(body.version);
  out.u2(1);
  out.append(original.first(host.method->attributes.offset).last(kMemberHeaderSize));
  out.u2(1);
  out.u2(host.code_name);
  out.append_sized(as_input(code_attribute(host, body)));
  out.append(original.subspan(host.shape->attributes.offset));
  return out.bytes;
}

// The same code in a class of Java 5, after a call of a subroutine that calls another.
std::string with_subroutines(size_t host, Body body) {
  using enum Op;
  const int first = body.max_locals, second = first + 1;
  const auto op = to_number<Op>;
  const int prologue[] = {op(kJsr),    0,      6,        op(kGoto), 0,        17,  // To the code.
                          op(kAstore), first,  op(kJsr), 0,         5,        op(kRet), first,
                          op(kAstore), second, op(kRet), second,    op(kNop), op(kNop), op(kNop)};
  Writer code;
  for (int byte : prologue) code.u1(byte);
  code.append(body.code);
  return encode(host, {.version = kVersionJava5,
                       .max_stack = static_cast<uint16_t>(body.max_stack + 1),
                       .max_locals = static_cast<uint16_t>(second + 1),
                       .code = as_input(code.bytes)});
}

}  // namespace

// Each host's own body, and those of its older forms that are legal.
std::vector<std::string> seeds() {
  std::vector<std::string> all;
  for (size_t i = 0; i < hosts().size(); i++) {
    Body body = body_of(hosts()[i]);
    if (body.stack_map.size() > UINT8_MAX) continue;
    all.push_back(encode(i, body));
    body.version = kVersionJava5;
    body.stack_map = {};
    for (const std::string& older : {encode(i, body), with_subroutines(i, body)}) {
      if (run(as_input(older))) all.push_back(older);
    }
  }
  return all;
}

bool run(Input input) {
  ByteReader in(input);
  const Host& host = hosts()[in.u2() % hosts().size()];
  const OwnedShape shape = parse_class(as_input(class_file(host, decode(in))), {}).shape;
  if (shape == nullptr) return false;
  JdkHierarchy hierarchy(*shape);
  const Result<Verdict> verdict = verify_class(*shape, hierarchy);
  if (!verdict.ok() || verdict.value().kind != Verdict::Kind::kAccepted) return false;
  check_verified_class(*shape);
  return true;
}

}  // namespace bromo::fuzz
