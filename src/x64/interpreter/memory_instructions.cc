// Array elements and fields.
#include "classfile/instruction.h"
#include "runtime/runtime_calls.h"
#include "x64/interpreter/generator.h"

namespace bromo {

using frame_layout::kSlotSize;

namespace {

using enum BasicType;

// In the order of `iaload` to `saload`.
constexpr std::array kElementTypes{kInt, kLong, kFloat, kDouble, kReference, kByte, kChar, kShort};
// The commonest first.
constexpr std::array kFieldTypes{kReference, kInt,  kBoolean, kLong, kByte,
                                 kDouble,    kChar, kFloat,   kShort};

}  // namespace

void InterpreterGenerator::push_from(const RegExp& address, BasicType type) {
  switch (type) {
    case kReference:
      objects_.load_reference(rax, address);
      break;
    case kBoolean:
    case kByte:
      movsx(eax, byte[address]);
      break;
    case kChar:
      movzx(eax, word[address]);
      break;
    case kShort:
      movsx(eax, word[address]);
      break;
    default:
      mov(rax.changeBit(size_in_bytes(type) * 8), ptr[address]);
  }
  push_value(rax, slot_count(type));
}

// The value is in rax.
void InterpreterGenerator::store_to(const RegExp& address, BasicType type) {
  if (type == kReference) return objects_.store_reference(address, rax);
  if (type == kBoolean) and_(eax, 1);
  mov(ptr[address], rax.changeBit(size_in_bytes(type) * 8));
}

// Leaves the array in rcx and the index, which is `depth` slots down, in rsi.
void InterpreterGenerator::check_element(int depth) {
  mov(esi, dword[rsp + depth * kSlotSize]);
  mov(rcx, qword[rsp + (depth + 1) * kSlotSize]);
  check_null(rcx);
  cmp(esi, dword[rcx + Array::kLengthOffset]);
  jae(throw_out_of_bounds_);
}

// Of the reference in rax into the array in rcx.
void InterpreterGenerator::check_array_store() {
  Label wrong_class;
  Label done;
  test(rax, rax);
  jz(done);
  objects_.load_class(rdi, rax);
  objects_.load_class(rdx, rcx);
  mov(edx, dword[rdx + offsetof(Class, component)]);
  objects_.check_subtype(rdi, rdx, rbx, wrong_class);
  jmp(done, T_SHORT);
  L(wrong_class);
  mov(rsi, rdi);
  call_out(runtime::throw_array_store);
  L(done);
}

void InterpreterGenerator::emit_array_accesses() {
  for (int i = 0; i < std::ssize(kElementTypes); i++) {
    BasicType type = kElementTypes[i];
    RegExp element = rcx + rsi * size_in_bytes(type) + Array::data_offset(type);
    begin(Op::kIaload + i);
    check_element(0);
    pop_value(rax, 2);
    push_from(element, type);
    next();

    begin(Op::kIastore + i);
    check_element(slot_count(type));
    pop_value(rax, slot_count(type));
    pop_value(rdx, 2);
    if (type == kReference) check_array_store();
    if (type == kByte) {  // JVMS 6.5, bastore: it serves boolean arrays too.
      objects_.load_class(rdx, rcx);
      mov(edi, eax);
      and_(edi, 1);
      cmp(byte[rdx + offsetof(Class, basic_type)], to_number(kBoolean));
      cmove(eax, edi);
    }
    store_to(element, type);
    next();
  }

  begin(Op::kArraylength);
  pop(rcx);
  check_null(rcx);
  push_from(rcx + Array::kLengthOffset, kInt);
  next();
}

void InterpreterGenerator::emit_field_access(Op op) {
  bool is_static = op == Op::kGetstatic || op == Op::kPutstatic;
  bool is_store = op == Op::kPutstatic || op == Op::kPutfield;
  begin(op);
  require_ready(op, link_);
  if (is_store) {
    Label allowed;
    test(edx, Resolution::kIsFinal);
    jz(allowed, T_SHORT);
    load_method(rcx);
    cmp(byte[rcx + offsetof(Method, may_write_finals)], 0);
    je(link_);
    L(allowed);
  }
  if (is_static) {
    mov(ecx, dword[rax + offsetof(Field, holder)]);
    require_initialized(rcx);
    mov(ecx, dword[rcx + offsetof(Class, mirror_slot)]);
    mov(rcx, qword[rcx]);
  }
  mov(esi, edx);
  shr(esi, Resolution::kOffsetShift);
  movzx(edi, dl);
  shr(edi, Resolution::kTypeShift);

  Label fence;
  for (BasicType type : kFieldTypes) {
    Label other_type;
    cmp(edi, to_number(type));
    jne(other_type);
    if (is_store) pop_value(rax, slot_count(type));
    if (!is_static) {
      pop(rcx);
      check_null(rcx);
    }
    if (is_store) {
      store_to(rcx + rsi, type);
      test(edx, Resolution::kIsVolatile);
      jnz(fence);
    } else {
      push_from(rcx + rsi, type);
    }
    next();
    L(other_type);
  }
  if (!is_store) return;
  L(fence);
  full_fence();
  next();
}

}  // namespace bromo
