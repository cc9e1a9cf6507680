// Calls a JNI function by the System V convention. Methods whose signatures agree, once all
// reference types are taken as one, share a wrapper. A reference argument's JNI reference is the
// address of its slot in the native frame.
#include <mutex>
#include <string>
#include <unordered_map>

#include "classfile/descriptor.h"
#include "gc/barrier.h"
#include "model/class.h"
#include "threads/monitor.h"
#include "x64/stubs/argument_frame.h"
#include "x64/stubs/generators.h"
#include "x64/stubs/native_frame.h"

namespace bromo {

using namespace Xbyak::util;
using namespace frame_layout;

namespace {

constexpr auto kShort = Xbyak::CodeGenerator::T_SHORT;
constexpr size_t kWrapperCapacity = 16 * kKB;
constexpr int kFloatRegisters = 8;

void exit_monitors(Thread* thread, uint32_t count) { monitor::exit_down_to(*thread, count); }

class WrapperGenerator : private MacroAssembler {
 public:
  explicit WrapperGenerator(const Method& method)
      : MacroAssembler(kWrapperCapacity), method_(method) {}

  Address generate() {
    build_native_frame(*this, method_.argument_slots);
    if (method_.flags.is_synchronized()) enter_method_monitor(*this);
    prepare_native_call(*this, method_.argument_slots);
    pass_arguments();
    call_function();
    widen_result();
    if (method_.flags.is_synchronized()) {
      mov(rdi, r15);
      mov(esi, dword[frame_word(kLockCountAtEntry)]);
      call_leaf(exit_monitors);
    }
    mov(rax, result_);
    return_from_native_frame(*this);
    return install(CodeKind::kNative);
  }

 private:
  void pass_arguments() {
    uint32_t slot = method_.is_static() ? 0 : 1;
    for (Parameters parameters(method_.descriptor()); parameters.has_next();) {
      BasicType type = basic_type_of(parameters.next()[0]);
      pass(type, slot);
      slot += slot_count(type);
    }
    mov(rdi, r15);
    method_.is_static() ? pass_class() : lea(rsi, ptr[frame_slot(0)]);
  }

  void pass(BasicType type, uint32_t slot) {
    mov(rax, qword[frame_slot(slot)]);
    if (type == BasicType::kReference) {
      lea(scratch, ptr[frame_slot(slot)]);
      test(rax, rax);
      cmovnz(rax, scratch);
    }
    bool is_float = type == BasicType::kFloat || type == BasicType::kDouble;
    if (is_float && floats_ < kFloatRegisters) {
      movq(Xmm(floats_++), rax);
    } else if (!is_float && integers_ < kCArgumentRegisters.size()) {
      mov(reg64(kCArgumentRegisters[integers_++]), rax);
    } else {
      mov(qword[rsp + stack_words_++ * kSlotSize], rax);
    }
  }

  // In a handle of its own, since the function may delete the reference.
  void pass_class() {
    mov(eax, dword[frame_word(kMethod)]);
    mov(eax, dword[rax + offsetof(Method, holder)]);
    mov(eax, dword[rax + offsetof(Class, mirror_slot)]);
    mov(rax, qword[rax]);
    mov(rsi, qword[BROMO_THREAD(handle_top)]);
    mov(qword[rsi], rax);
    add(qword[BROMO_THREAD(handle_top)], sizeof(Object*));
  }

  void call_function() {
    mov(eax, dword[frame_word(kMethod)]);
    mov(rax, qword[rax + offsetof(Method, native_function)]);
    become_safe(*this);
    call(rax);
    bool is_float =
        method_.return_type == BasicType::kFloat || method_.return_type == BasicType::kDouble;
    is_float ? movq(result_, xmm0) : mov(result_, rax);
    become_running(*this);
  }

  void widen_result() {
    switch (method_.return_type) {
      case BasicType::kBoolean:
        test(result_.cvt8(), result_.cvt8());
        setnz(result_.cvt8());
        return movzx(result_, result_.cvt8());
      case BasicType::kByte:
        return movsx(result_, result_.cvt8());
      case BasicType::kChar:
        return movzx(result_, result_.cvt16());
      case BasicType::kShort:
        return movsx(result_, result_.cvt16());
      case BasicType::kReference:
        return resolve_result();
      default:
        return;
    }
  }

  // A function that throws may return anything.
  void resolve_result() {
    Label weak;
    Label done;
    cmp(qword[BROMO_THREAD(pending_exception)], 0);
    jne(done, kShort);
    test(result_, result_);
    jz(done, kShort);
    test(result_.cvt8(), kWeakReferenceTag);
    jnz(weak, kShort);
    mov(result_, qword[result_]);
    jmp(done, kShort);
    L(weak);
    lea(rdi, ptr[result_ - kWeakReferenceTag]);
    call_leaf(load_weak_root);
    mov(result_, rax);
    L(done);
  }

  const Method& method_;
  const Reg64 result_ = rbx;  // C keeps it.
  size_t integers_ = 2;       // The JNIEnv, and the receiver or class.
  int floats_ = 0;
  int stack_words_ = 0;
};

std::string wrapper_key(const Method& method) {
  std::string key{method.is_static() ? 's' : '-', method.flags.is_synchronized() ? 'y' : '-',
                  descriptor_char(method.return_type)};
  for (Parameters parameters(method.descriptor()); parameters.has_next();) {
    key += descriptor_char(basic_type_of(parameters.next()[0]));
  }
  return key;
}

}  // namespace

Address jni_wrapper_for(const Method& method) {
  static std::mutex mutex;
  static std::unordered_map<std::string, Address> wrappers;
  std::lock_guard lock(mutex);
  Address& wrapper = wrappers[wrapper_key(method)];
  if (wrapper == 0) wrapper = WrapperGenerator(method).generate();
  return wrapper;
}

}  // namespace bromo
