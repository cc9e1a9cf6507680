// Writes the Code attribute of a generated method (JVMS 4.7.3), and works out its stack size.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "classfile/opcodes.h"
#include "classfile/writing/class_writer.h"

namespace bromo {

class CodeWriter {
 public:
  // The places that branch to a position further on.
  using Label = std::vector<size_t>;

  CodeWriter(ClassWriter& cls, int argument_slots) : class_(cls), max_locals_(argument_slots) {}

  // An instruction without operands, and by how many slots it grows the stack.
  void op(Op op, int growth);

  void push_int(int32_t value);
  void push_long(uint64_t bits);
  void push_string(std::string_view text);
  void push_class(std::string_view name);
  void load(BasicType type, int local);
  void store(BasicType type, int local);
  void return_value(BasicType type);

  void new_object(std::string_view name);  // Leaves it on the stack twice.
  // `checkcast`, `instanceof` or `anewarray`.
  void class_op(Op op, std::string_view name);
  void get_static(std::string_view holder, std::string_view name, std::string_view descriptor);
  void get_field(std::string_view holder, std::string_view name, std::string_view descriptor);
  void put_field(std::string_view holder, std::string_view name, std::string_view descriptor);
  void invoke(Op op, std::string_view holder, std::string_view name, std::string_view descriptor,
              bool is_interface = false);

  // Conversions of the value on top of the stack.
  void widen(BasicType from, BasicType to);
  void box(BasicType type);
  void unbox(std::string_view holder, BasicType type);

  // At a label, the stack must be empty and the locals as they were on entry.
  void branch(Op op, int operands, Label& label);
  void bind(const Label& label);

  void write_attribute(ByteWriter& out) const;

 private:
  void op_with_constant(Op op, CpIndex index, int growth);
  void access_local(Op op_for_int, Op op_for_int_0, BasicType type, int local, int growth);
  ByteWriter stack_map_table() const;

  ClassWriter& class_;
  ByteWriter code_;
  std::vector<size_t> bound_positions_;
  int max_locals_;
  int depth_ = 0;
  int max_depth_ = 0;
};

}  // namespace bromo
