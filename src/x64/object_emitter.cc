#include "x64/object_emitter.h"

#include <bit>

#include "code/stubs.h"
#include "gc/allocation.h"
#include "gc/barrier.h"
#include "threads/monitor.h"
#include "threads/plain_release.h"
#include "threads/thread.h"

namespace bromo {

using namespace Xbyak::util;

namespace {

constexpr auto kShort = Xbyak::CodeGenerator::T_SHORT;

void pop_lock_entry(MacroAssembler& masm, const Reg64& object, const Label& if_reentered) {
  masm.mov(masm.scratch32, dword[BROMO_THREAD(lock_count)]);
  masm.dec(masm.scratch32);
  masm.mov(dword[BROMO_THREAD(lock_count)], masm.scratch32);
  masm.mov(object, qword[BROMO_THREAD(locks)]);
  masm.mov(object, qword[object + masm.scratch * sizeof(Address)]);
  masm.test(object.cvt8(), monitor::kReentered);
  masm.jnz(if_reentered, kShort);
}

}  // namespace

void ObjectEmitter::load_class(const Reg64& result, const Reg64& object) {
  masm_.mov(result.cvt32(), dword[object + header::kClassWordOffset]);
  masm_.and_(result.cvt32(), header::kClassMask);
}

void ObjectEmitter::load_reference(const Reg64& result, const RegExp& slot) {
  masm_.mov(result.cvt32(), dword[slot]);
  masm_.shl(result, kReferenceShift);
}

void ObjectEmitter::store_reference(const RegExp& slot, const Reg64& value) {
  before_store(slot);
  compress(masm_.scratch, value);
  masm_.mov(dword[slot], masm_.scratch32);
  after_store(slot);
}

void ObjectEmitter::compress(const Reg64& result, const Reg64& value) {
  if (result != value) masm_.mov(result, value);
  masm_.shr(result, kReferenceShift);
}

void ObjectEmitter::before_store(const RegExp& slot) {
  log_for_snapshot([&] { masm_.mov(masm_.scratch32, dword[slot]); });
}

void ObjectEmitter::keep_alive(const Reg64& object) {
  log_for_snapshot([&] { compress(masm_.scratch, object); });
}

void ObjectEmitter::log_for_snapshot(FunctionRef<void()> load_into_scratch) {
  if (!has_snapshot_barrier()) return;
  Label done;
  masm_.cmp(qword[BROMO_THREAD(snapshot_top)], 0);
  masm_.je(done, kShort);
  load_into_scratch();
  masm_.call_stub(stubs.log_for_snapshot);
  masm_.L(done);
}

void ObjectEmitter::after_store(const RegExp& slot) {
  masm_.lea(masm_.scratch, ptr[slot]);
  masm_.shr(masm_.scratch, kCardShift);
  masm_.add(masm_.scratch, qword[BROMO_THREAD(card_base)]);
  masm_.mov(byte[masm_.scratch], kDirtyCard);
}

// The object is at `result`, and would end at the scratch register.
void ObjectEmitter::bump_allocation_top(const Reg64& result, ClassOperand cls, const Label& slow) {
  masm_.cmp(masm_.scratch, qword[BROMO_THREAD(allocation_end)]);
  masm_.ja(slow);
  masm_.mov(qword[BROMO_THREAD(allocation_top)], masm_.scratch);
  masm_.prefetcht1(ptr[masm_.scratch + gc::kLargestBufferSize]);
  if (cls.constant() != nullptr) {
    masm_.mov(dword[result + header::kClassWordOffset], MacroAssembler::kPlaceholder);
    masm_.relocate(Relocation::Kind::kClass, cls.constant());
  } else {
    masm_.mov(dword[result + header::kClassWordOffset], cls.reg().cvt32());
  }
}

void ObjectEmitter::allocate_instance(const Reg64& result, ClassOperand cls, const Label& slow) {
  masm_.mov(result, qword[BROMO_THREAD(allocation_top)]);
  if (cls.constant() != nullptr) {
    masm_.lea(masm_.scratch, ptr[result + cls.constant()->instance_size]);
  } else {
    masm_.mov(masm_.scratch32, dword[cls.reg() + offsetof(Class, instance_size)]);
    masm_.add(masm_.scratch, result);
  }
  bump_allocation_top(result, cls, slow);
}

void ObjectEmitter::allocate_array(const Reg64& result, ClassOperand cls, BasicType element,
                                   const Reg32& length, const Label& slow) {
  // Taken as unsigned, a negative length is larger than any buffer.
  masm_.mov(masm_.scratch32, length);
  masm_.mov(result, qword[BROMO_THREAD(allocation_top)]);
  masm_.lea(masm_.scratch, ptr[result + masm_.scratch * size_in_bytes(element) +
                               (Array::data_offset(element) + kObjectAlignment - 1)]);
  masm_.and_(masm_.scratch, -static_cast<int>(kObjectAlignment));
  bump_allocation_top(result, cls, slow);
  masm_.mov(dword[result + Array::kLengthOffset], length);
}

void ObjectEmitter::allocate_array(const Reg64& result, const Class& cls, int32_t length,
                                   const Label& slow) {
  if (length < 0 || Array::size_for(cls.basic_type, length) > kGB) return masm_.jmp(slow);
  masm_.mov(result, qword[BROMO_THREAD(allocation_top)]);
  masm_.lea(masm_.scratch, ptr[result + Array::size_for(cls.basic_type, length)]);
  bump_allocation_top(result, cls, slow);
  masm_.mov(dword[result + Array::kLengthOffset], length);
}

void ObjectEmitter::compare(const Xbyak::Operand& operand, ClassOperand cls) {
  if (cls.constant() != nullptr) return masm_.compare_class(operand, *cls.constant());
  masm_.cmp(operand, cls.reg().cvt32());
}

// Class::find_super. The entry in hand is at `table + scratch * sizeof(SuperEntry)`.
void ObjectEmitter::probe_first(const Reg64& table, const Reg64& cls, ClassOperand super) {
  const Class* known = super.constant();
  if (known == nullptr) {
    masm_.mov(masm_.scratch32, dword[super.reg() + offsetof(Class, hash)]);
  } else if (known->is_hidden || known->is_array()) {  // Its name may differ from run to run.
    masm_.mov(masm_.scratch32, dword[RegExp(MacroAssembler::kPlaceholder)]);
    masm_.relocate(Relocation::Kind::kClass, known, offsetof(Class, hash));
  } else {
    masm_.mov(masm_.scratch32, known->hash);
  }
  masm_.mov(table.cvt32(), dword[cls + offsetof(Class, super_table)]);
  probe(table, cls, super);
}

void ObjectEmitter::probe(const Reg64& table, const Reg64& cls, ClassOperand super) {
  masm_.and_(masm_.scratch32, dword[cls + offsetof(Class, super_mask)]);
  compare(dword[table + masm_.scratch * sizeof(SuperEntry)], super);
}

void ObjectEmitter::probe_rest(const Reg64& table, const Reg64& cls, ClassOperand super,
                               const Label& fail) {
  Label next;
  masm_.L(next);
  masm_.cmp(dword[table + masm_.scratch * sizeof(SuperEntry)], 0);
  masm_.je(fail);
  masm_.inc(masm_.scratch32);
  probe(table, cls, super);
  masm_.jne(next);
}

void ObjectEmitter::load_probed_methods(const Reg64& table) {
  masm_.mov(table.cvt32(),
            dword[table + masm_.scratch * sizeof(SuperEntry) + offsetof(SuperEntry, methods)]);
}

void ObjectEmitter::find_super_entry(const Reg64& table, const Reg64& cls, ClassOperand super,
                                     const Label& fail) {
  Label found;
  probe_first(table, cls, super);
  masm_.je(found, kShort);
  probe_rest(table, cls, super, fail);
  masm_.L(found);
}

void ObjectEmitter::check_subtype(const Reg64& cls, ClassOperand super, const Reg64& temp,
                                  const Label& fail) {
  constexpr size_t kDisplay = offsetof(Class, display);
  if (const Class* known = super.constant()) {
    if (known->flags.is_final() && !known->is_array()) {
      compare(cls.cvt32(), super);
      return masm_.jne(fail);
    }
    if (known->display_index == Class::kNotInDisplay)
      return find_super_entry(temp, cls, super, fail);
    compare(dword[cls + kDisplay + known->display_index * sizeof(Low<Class>)], super);
    return masm_.jne(fail);
  }
  Label in_table;
  Label done;
  masm_.movzx(masm_.scratch32, byte[super.reg() + offsetof(Class, display_index)]);
  masm_.cmp(masm_.scratch32, Class::kNotInDisplay);
  masm_.je(in_table, kShort);
  compare(dword[cls + masm_.scratch * sizeof(Low<Class>) + kDisplay], super);
  masm_.jne(fail);
  masm_.jmp(done, kShort);
  masm_.L(in_table);
  find_super_entry(temp, cls, super, fail);
  masm_.L(done);
}

void ObjectEmitter::load_interface_table(const Reg64& result, const Reg64& cls,
                                         ClassOperand interface, const Label& fail) {
  find_super_entry(result, cls, interface, fail);
  load_probed_methods(result);
}

void ObjectEmitter::select_method(const Reg64& method, const Reg64& cls, const Reg64& temp,
                                  const Reg64& other_temp, const Label& fail) {
  Label have_table;
  Label done;
  masm_.lea(temp, ptr[vtable(cls)]);
  masm_.cmp(byte[method + offsetof(Method, dispatch)], to_number(Dispatch::kVirtual));
  masm_.jb(done, kShort);
  masm_.je(have_table, kShort);
  masm_.mov(other_temp.cvt32(), dword[method + offsetof(Method, holder)]);
  load_interface_table(temp, cls, other_temp, fail);
  masm_.L(have_table);
  masm_.mov(masm_.scratch32, dword[method + offsetof(Method, table_index)]);
  masm_.mov(method.cvt32(), dword[temp + masm_.scratch * sizeof(Low<Method>)]);
  masm_.L(done);
}

void ObjectEmitter::enter_monitor(const Reg64& object, const Reg64& temp, const Label& slow) {
  static_assert(Class::kUnreserved == 0);
  Label reenter;
  Label push;
  masm_.mov(masm_.scratch32, dword[BROMO_THREAD(lock_count)]);
  masm_.cmp(masm_.scratch32, dword[BROMO_THREAD(lock_capacity)]);
  masm_.jae(slow);
  masm_.mov(temp, qword[BROMO_THREAD(locks)]);
  masm_.lea(temp, ptr[temp + masm_.scratch * sizeof(Address)]);
  load_class(masm_.scratch, object);
  masm_.movzx(masm_.scratch32, word[masm_.scratch + offsetof(Class, lock_reservation)]);
  masm_.cmp(masm_.scratch.cvt16(), word[BROMO_THREAD(reservation_token)]);
  masm_.je(reenter, kShort);
  masm_.test(masm_.scratch32, masm_.scratch32);
  masm_.jnz(slow);
  masm_.dec(word[BROMO_THREAD(locks_until_sample)]);
  masm_.jz(slow);
  // Is it the object that was locked last? A null word lies below the first entry.
  masm_.mov(masm_.scratch, qword[temp - sizeof(Address)]);
  masm_.xor_(masm_.scratch, object);
  masm_.cmp(masm_.scratch, monitor::kReentered);
  masm_.jbe(reenter, kShort);
  masm_.lock();
  masm_.bts(dword[object], std::countr_zero(header::kLocked));
  masm_.jc(slow);
  masm_.mov(masm_.scratch, object);
  masm_.jmp(push, kShort);
  masm_.L(reenter);
  masm_.lea(masm_.scratch, ptr[object + monitor::kReentered]);
  masm_.L(push);
  masm_.mov(qword[temp], masm_.scratch);
  masm_.inc(dword[BROMO_THREAD(lock_count)]);
}

void ObjectEmitter::exit_top_monitor_plainly(const Reg64& temp, const Label& atomic,
                                             const Label& wake) {
  Label done;
  pop_lock_entry(masm_, temp, done);
  masm_.load_function(masm_.scratch, &plain_release::atomic_mask);
  masm_.mov(masm_.scratch32, dword[masm_.scratch]);
  masm_.test(dword[temp], masm_.scratch32);
  masm_.jnz(atomic);
  masm_.and_(byte[temp], static_cast<uint8_t>(~header::kLocked));
  masm_.test(byte[temp + 1], plain_release::kWasQueuedFor >> 8);
  masm_.jnz(wake);
  masm_.L(done);
}

void ObjectEmitter::exit_top_monitor(const Reg64& temp, const Label& wake) {
  Label done;
  pop_lock_entry(masm_, temp, done);
  masm_.lock();
  masm_.and_(dword[temp], ~static_cast<uint32_t>(header::kLocked));
  masm_.test(byte[temp], header::kContended);
  masm_.jnz(wake);
  masm_.L(done);
}

}  // namespace bromo
