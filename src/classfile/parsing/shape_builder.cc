// Walks the members twice: once to learn how much room they need, and once to fill it. A method's
// execution form is its bytes in the class file, unless it has subroutines or call sites.
#include "classfile/parsing/shape_builder.h"

#include <cstring>
#include <map>

#include "classfile/descriptor.h"
#include "classfile/instruction.h"
#include "classfile/parsing/outline.h"
#include "classfile/parsing/subroutines.h"
#include "classfile/parsing/vm_annotations.h"
#include "classfile/versions.h"

namespace bromo {
namespace {

// The flags that JVMS 4.1, 4.5 and 4.6 define. The others are to be ignored.
constexpr uint16_t kClassFlags = 0x7631, kFieldFlags = 0x50df, kMethodFlags = 0x1dff;

// Visits the position of each `invokedynamic`, up to the first malformed instruction.
template <typename Visit>
void for_each_call_site(std::span<const uint8_t> code, Visit visit) {
  if (code.empty() || !std::memchr(code.data(), to_number(Op::kInvokedynamic), code.size())) return;
  for (uint32_t position = 0; position < code.size();) {
    uint32_t length = checked_length(code, Bci{position});
    if (length == 0) return;
    if (code[position] == to_number(Op::kInvokedynamic)) visit(position);
    position += length;
  }
}

void declare_member(MemberShape& member, std::string_view name, std::string_view descriptor,
                    AccessFlags flags) {
  member.name.set(name.data());
  member.descriptor.set(descriptor.data());
  member.hash = member_hash(name, descriptor);
  member.flags = flags;
}

BasicType type_of(std::string_view descriptor) {
  return descriptor.empty() ? BasicType::kVoid : basic_type_of(descriptor[0]);
}

AccessFlags with_synthetic(uint16_t bits, const AttributesOutline& attributes) {
  if (attributes.is_synthetic) bits |= AccessFlags::kSynthetic;
  return {bits};
}

// Sets all that follows from a method's name, descriptor and flags.
void declare_method(MethodShape& method, std::string_view name, std::string_view descriptor,
                    AccessFlags flags) {
  declare_member(method, name, descriptor, flags);
  Parameters parameters(descriptor);
  method.argument_slots =
      static_cast<uint16_t>(parameters.skip_all() + (flags.is_static() ? 0 : 1));
  method.max_locals = method.argument_slots;
  method.return_type = type_of(parameters.result());
}

class ShapeBuilder {
 public:
  ShapeBuilder(ShapeBlock& block, size_t body, bool keep_vm_annotations, ParseErrors& errors)
      : block_(block), body_(body), keep_vm_annotations_(keep_vm_annotations), errors_(errors) {}

  bool build() {
    if (!measure()) return false;
    block_.make_room(room_);
    fill();
    return true;
  }

 private:
  ClassShape& shape() const { return block_.shape(); }
  OutlineReader read_body() const { return {shape(), shape().bytes.span().subspan(body_)}; }
  bool allows_subroutines() const { return shape().major_version < kVersionJava7; }

  template <typename T>
  size_t reserve(size_t count) {
    room_ += ShapeBlock::room_for<T>(count);
    return count;
  }

  bool measure() {
    OutlineReader reader = read_body();
    reader.skip(sizeof(AccessFlags));
    CpIndex this_class = reader.index();
    reader.skip(sizeof(CpIndex));
    reader.skip(reserve<CpIndex>(reader.u2()) * sizeof(CpIndex));
    for (size_t left = reserve<FieldShape>(reader.u2()); left > 0; left--) reader.member();
    size_t method_count = reserve<MethodShape>(reader.u2());
    for (size_t i = 0; i < method_count; i++) {
      OutlineReader code_reader(shape(), reader.member().attributes.code);
      measure_code(i, code_reader.code());
      if (code_reader.is_overrun()) return errors_.fail_in_file("Code segment has wrong length");
    }
    reserve<CpIndex>(call_site_count_);
    reserve<uint32_t>(bootstrap_reader(reader.attributes()).u2());

    if (reader.is_overrun()) return errors_.truncated();
    if (reader.remaining() != 0) {
      return errors_.fail("Extra bytes at the end of class file {}", errors_.class_name());
    }
    if (reader.has_bad_name() || shape().tag_at(this_class) != CpTag::kClass) {
      return errors_.fail_in_file("Invalid constant pool index for a name");
    }
    return true;
  }

  void measure_code(size_t method_index, const CodeOutline& code) {
    if (allows_subroutines() && has_subroutines(code.bytecode)) {
      InlinedCode inlined = inline_subroutines(code, inlining_budget_);
      if (inlined.problem.empty()) {
        reserve<uint8_t>(inlined.code.size());
        reserve<uint16_t>(inlined.original_offsets.size());
        reserve<ExceptionHandler>(inlined.handlers.size());
        inlined_.emplace(method_index, std::move(inlined));
        return;
      }
    }
    reserve<ExceptionHandler>(code.handler_count());
    size_t before = call_site_count_;
    for_each_call_site(code.bytecode, [&](uint32_t) { call_site_count_++; });
    if (call_site_count_ != before) reserve<uint8_t>(code.bytecode.size());
  }

  ByteReader bootstrap_reader(const AttributesOutline& attributes) const {
    if (shape().major_version < kVersionJava7) return ByteReader({});
    return ByteReader(attributes.bootstrap_methods);
  }

  void fill() {
    ClassShape& result = shape();
    call_sites_ = block_.append(result.call_sites, call_site_count_);
    OutlineReader reader = read_body();
    AccessFlags flags{static_cast<uint16_t>(reader.u2() & kClassFlags)};
    // Compilers before Java 6 left this flag off some interfaces.
    if (flags.is_interface()) flags.bits |= AccessFlags::kAbstract;
    result.this_class = reader.index();
    result.super_class = reader.index();
    for (CpIndex& index : block_.append(result.interfaces, reader.u2())) index = reader.index();
    for (FieldShape& field : block_.append(result.fields, reader.u2())) {
      fill_field(field, reader.member());
    }
    for (MethodShape& method : block_.append(result.methods, reader.u2())) {
      fill_method(method, reader.member());
    }
    AttributesOutline attributes = reader.attributes();
    result.flags = with_synthetic(flags.bits, attributes);
    result.attributes = attributes.table;
    result.annotations = vm_annotations(attributes);
    fill_bootstrap_offsets(bootstrap_reader(attributes));
  }

  uint16_t vm_annotations(const AttributesOutline& attributes) const {
    if (!keep_vm_annotations_ || attributes.annotations.empty()) return 0;
    return read_vm_annotations(shape(), attributes.annotations);
  }

  void fill_bootstrap_offsets(ByteReader reader) {
    for (uint32_t& offset : block_.append(shape().bootstrap_offsets, reader.u2())) {
      offset = static_cast<uint32_t>(reader.position() - shape().bytes.data());
      reader.skip(sizeof(CpIndex));
      reader.skip(reader.u2() * sizeof(CpIndex));
    }
  }

  void fill_field(FieldShape& field, const MemberOutline& outline) {
    std::string_view descriptor = shape().utf8_at(outline.descriptor);
    declare_member(field, shape().utf8_at(outline.name), descriptor,
                   with_synthetic(outline.flags.bits & kFieldFlags, outline.attributes));
    field.attributes = outline.attributes.table;
    field.annotations = vm_annotations(outline.attributes);
    field.type = type_of(descriptor);
    if (field.flags.is_static()) {
      field.constant_value = ByteReader(outline.attributes.constant_value).index();
    }
  }

  void fill_method(MethodShape& method, const MemberOutline& outline) {
    std::string_view name = shape().utf8_at(outline.name);
    // JVMS 4.6: the flags of a class initialiser are ignored.
    uint16_t flags = name == "<clinit>" ? AccessFlags::kStatic : outline.flags.bits & kMethodFlags;
    declare_method(method, name, shape().utf8_at(outline.descriptor),
                   with_synthetic(flags, outline.attributes));
    method.attributes = outline.attributes.table;
    method.annotations = vm_annotations(outline.attributes);
    if (!outline.attributes.code.empty()) {
      fill_code(method, OutlineReader(shape(), outline.attributes.code).code());
    }
  }

  void fill_code(MethodShape& method, const CodeOutline& code) {
    method.max_stack = code.max_stack;
    method.max_locals = code.max_locals;
    method.code_attributes = code.attributes;
    if (auto found = inlined_.find(&method - shape().methods.data()); found != inlined_.end()) {
      const InlinedCode& inlined = found->second;
      block_.append_copy<uint8_t>(method.code, inlined.code);
      block_.append_copy<uint16_t>(method.original_offsets, inlined.original_offsets);
      block_.append_copy<ExceptionHandler>(method.handlers, inlined.handlers);
      return;
    }
    std::span<ExceptionHandler> handlers = block_.append(method.handlers, code.handler_count());
    for (size_t i = 0; i < handlers.size(); i++) handlers[i] = code.handler(i);
    method.code.set(code.bytecode.data(), code.bytecode.size());
    if (call_site_count_ != 0) number_call_sites(method, code.bytecode);
  }

  void number_call_sites(MethodShape& method, std::span<const uint8_t> original) {
    std::span<uint8_t> copy;
    for_each_call_site(original, [&](uint32_t position) {
      if (copy.empty()) copy = block_.append_copy(method.code, original);
      call_sites_[next_call_site_] = read_index(&original[position + 1]);
      write_u4(&copy[position + 1], next_call_site_++);
    });
  }

  ShapeBlock& block_;
  size_t body_;
  bool keep_vm_annotations_;
  ParseErrors& errors_;

  size_t room_ = 0;
  size_t call_site_count_ = 0;
  InliningBudget inlining_budget_;
  std::map<size_t, InlinedCode> inlined_;  // By method index.

  std::span<CpIndex> call_sites_;
  uint32_t next_call_site_ = 0;
};

}  // namespace

bool complete_shape(ShapeBlock& block, size_t body, bool keep_vm_annotations, ParseErrors& errors) {
  return ShapeBuilder(block, body, keep_vm_annotations, errors).build();
}

}  // namespace bromo
