#include "x64/interpreter/generator.h"

#include "base/low_memory.h"
#include "base/native_memory.h"
#include "code/stubs.h"
#include "model/method_data.h"
#include "runtime/interpreter_calls.h"
#include "runtime/runtime_calls.h"
#include "runtime/stepping.h"
#include "x64/interpreter/interpreter.h"

namespace bromo {

using namespace frame_layout;

namespace {

constexpr size_t kCapacity = 32 * kKB;
constexpr size_t kTableSize = DispatchTables::Table().size();

}  // namespace

void generate_interpreter() { InterpreterGenerator().generate(); }

InterpreterGenerator::InterpreterGenerator()
    : MacroAssembler(kCapacity), table_(pointer_at<Address>(allocate_low_pages(kPageSize))) {
  if (table_ == nullptr) exit_for_native_memory();
}

void InterpreterGenerator::generate() {
  ud2();  // Where the table leads for opcodes that no execution form contains.
  emit_shared_paths();
  emit_watching();
  emit_method_entry();
  emit_constants();
  emit_local_accesses();
  emit_shuffles();
  for (bool is_wide : {false, true}) {
    emit_integer_arithmetic(is_wide);
    emit_float_arithmetic(is_wide);
  }
  emit_conversions();
  emit_comparisons();
  emit_branches();
  emit_array_accesses();
  for (Op op : {Op::kGetstatic, Op::kPutstatic, Op::kGetfield, Op::kPutfield}) {
    emit_field_access(op);
  }
  emit_allocations();
  emit_type_tests();
  emit_monitors();
  emit_invokes();
  emit_returns();

  Address start = install(CodeKind::kInterpreter);
  BROMO_CHECK(start != 0);
  for (Address& target : std::span(table_, kTableSize)) target += start;
  auto* tables = reinterpret_cast<DispatchTables::Table*>(table_);
  tables[1] = tables[0];
  dispatch_tables = {&tables[0], &tables[1], address_in(start, watching_all_),
                     address_in(start, watching_chosen_)};
  stubs.interpret = address_in(start, entry_);
  stubs.resume_at_bytecode = address_in(start, resume_at_bytecode_);
  stubs.resume_at_handler = address_in(start, resume_at_handler_);
  stubs.resume_after_invoke = address_in(start, resume_after_call_);
  stubs.resume_after_long_invoke = address_in(start, resume_after_long_call_);
}

void InterpreterGenerator::begin(Op op) {
  op_ = op;
  table_[to_number(op)] = getSize();
}

void InterpreterGenerator::next() { dispatch(info_of(op_).length); }

void InterpreterGenerator::dispatch(int distance) {
  movzx(eax, byte[bytecode_ + distance]);
  if (distance != 0) add(bytecode_, distance);
  jmp(qword[rax * sizeof(Address) + address_of(table_)]);
}

// Through the plain table, for an instruction that watchers have seen already.
void InterpreterGenerator::dispatch_unwatched() {
  movzx(eax, byte[bytecode_]);
  jmp(qword[rax * sizeof(Address) + address_of(table_ + kTableSize)]);
}

void InterpreterGenerator::emit_shared_paths() {
  L(resume_at_handler_);
  push(rax);
  L(resume_at_bytecode_);
  restore_registers();
  dispatch(0);

  L(link_);
  call_out(runtime::link_instruction);
  test(rax, rax);
  jnz(call_special_);
  dispatch_unwatched();

  L(throw_null_pointer_);
  call_out(runtime::throw_null_pointer);

  L(throw_out_of_bounds_);  // The index is in esi, and the array in rcx.
  mov(edx, dword[rcx + Array::kLengthOffset]);
  call_out(runtime::throw_index_out_of_bounds);
}

// See runtime/stepping.h.
void InterpreterGenerator::emit_watching() {
  Label unwatched;
  Label elsewhere;
  L(watching_chosen_);
  cmp(qword[BROMO_THREAD(call_diversion)], 0);
  jne(watching_all_, T_SHORT);
  load_method(rax);
  mov(rax, qword[rax + offsetof(Method, lazy_data)]);
  test(rax, rax);
  jz(unwatched, T_SHORT);
  cmp(dword[rax + offsetof(MethodData, keep_count)], 0);
  je(unwatched, T_SHORT);
  L(watching_all_);
  call_out(runtime::run_watchers);
  test(rax, rax);
  jnz(elsewhere, T_SHORT);
  L(unwatched);
  dispatch_unwatched();
  L(elsewhere);
  resume_elsewhere();
}

// Keeps rax.
void InterpreterGenerator::restore_registers() {
  mov(bytecode_, qword[frame_word(kBytecodePointer)]);
  load_method(resolved_);
  mov(resolved_.cvt32(), dword[resolved_ + offsetof(Method, resolved)]);
}

void InterpreterGenerator::save_position() { mov(qword[frame_word(kBytecodePointer)], bytecode_); }

void InterpreterGenerator::load_method(const Reg64& destination) {
  mov(destination.cvt32(), dword[frame_word(kMethod)]);
}

void InterpreterGenerator::load_u2(const Reg64& destination, int offset) {
  movzx(destination.cvt32(), word[bytecode_ + offset]);
  rol(destination.cvt16(), 8);
}

void InterpreterGenerator::load_s4(const Reg64& destination, const RegExp& address) {
  mov(destination.cvt32(), dword[address]);
  bswap(destination.cvt32());
  movsxd(destination, destination.cvt32());
}

void InterpreterGenerator::push_value(const Reg64& value, int slots) {
  for (int i = 0; i < slots; i++) push(value);
}

void InterpreterGenerator::pop_value(const Reg64& value, int slots) {
  for (int i = 0; i < slots; i++) pop(value);
}

void InterpreterGenerator::check_null(const Reg64& object) {
  test(object, object);
  jz(throw_null_pointer_);
}

// Of the constant that the instruction names: Resolution::target in rax, and `info` in rdx.
void InterpreterGenerator::load_resolution() {
  load_u2(rax, 1);
  mov(rdx, qword[resolved_ + rax * sizeof(ResolvedEntry)]);
  mov(eax, edx);
  shr(rdx, 32);
}

void InterpreterGenerator::require_ready(Op op, const Label& otherwise) {
  load_resolution();
  test(dl, Resolution::ready_bit(op));
  jz(otherwise);
}

// JVMS 5.5: the thread that is initialising a class may use it.
void InterpreterGenerator::require_initialized(const Reg64& cls) {
  Label done;
  cmp(byte[cls + offsetof(Class, state)], to_number(ClassState::kInitialized));
  je(done, T_SHORT);
  cmp(qword[cls + offsetof(Class, initializing_thread)], r15);
  jne(link_);
  L(done);
}

}  // namespace bromo
