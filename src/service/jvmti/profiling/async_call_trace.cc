// AsyncGetCallTrace: the Java stack of a thread that a profiler's signal has interrupted. It is no
// part of JVMTI, but profilers look for it, since samples at safepoints fall in the wrong places.
//
// The thread may be anywhere: half-way into a frame, or rewriting its stack. So unlike the VM's own
// walk, this one checks each frame pointer, address and method before it reads through it, and
// takes no lock. Compiled code has a position only at its sites, so the next site stands for the
// interrupted instruction.

#include <ucontext.h>

#include <algorithm>

#include "code/compiled_method.h"
#include "code/stubs.h"
#include "jdk/jni/vm_entry.h"
#include "model/member_validity.h"
#include "service/jvmti/core/ids.h"

namespace bromo::jvmti {

struct CallFrame {
  jint location;  // A bytecode offset, or kInNativeMethod.
  jmethodID method;
};

struct CallTrace {
  JNIEnv* env;  // The interrupted thread's.
  jint frame_count;
  CallFrame* frames;
};

namespace {

using namespace frame_layout;

constexpr jint kInNativeMethod = -3;
// In place of a count of frames.
constexpr jint kNotWalkable = -6, kNoThread = -8;

// On entering a leaf: padding, the return address and the saved frame pointer.
constexpr Address kMostBelowLeafFrame = 3 * Address{kSlotSize};

struct Position {
  Address pc = 0, fp = 0;
};

class AsyncWalk {
 public:
  AsyncWalk(const Thread& thread, std::span<CallFrame> frames) : thread_(thread), frames_(frames) {}

  jint run(const mcontext_t& machine) {
    if (thread_.state == ThreadState::kSafe) {
      walk_from(caller_of(thread_.exit_frame));
      return static_cast<jint>(count_);
    }
    const Position top = {static_cast<Address>(machine.gregs[REG_RIP]),
                          static_cast<Address>(machine.gregs[REG_RBP])};
    add_frame(top);
    walk_from(caller_of_top(top, machine.gregs[REG_RSP]));
    return count_ == 0 && thread_.exit_frame != 0 ? kNotWalkable : static_cast<jint>(count_);
  }

 private:
  // Zero if that is not on the stack.
  Address word_at(Address address) const {
    const bool is_readable = address % sizeof(Address) == 0 && thread_.is_on_stack(address);
    return is_readable ? *pointer_at<Address>(address) : 0;
  }

  Position caller_of(Address fp) const {
    Position caller = {word_at(fp + kReturnAddress), word_at(fp + kCallerFp)};
    if (caller.pc == stubs.deoptimize_on_return) {
      caller.pc = word_at(caller.fp + kOriginalReturnAddress);
    }
    return caller.fp > fp ? caller : Position();
  }

  // Before code has built its frame, after it has left it, and if it needs none, the frame pointer
  // is the caller's and the return address is on top of the stack or under the saved pointer.
  Position caller_of_top(Position top, Address sp) const {
    const Address pc = word_at(word_at(sp) == top.fp ? sp + kSlotSize : sp);
    const CodeBlock* caller = code_heap::find(pc);
    const bool lacks_frame = caller != nullptr && may_lack_frame(top, sp, *caller);
    return lacks_frame ? Position{pc, top.fp} : caller_of(top.fp);
  }

  static bool may_lack_frame(Position top, Address sp, const CodeBlock& caller) {
    const CodeBlock* block = code_heap::find(top.pc);
    if (block == nullptr) {
      const Address slots = caller.kind == CodeKind::kCompiled ? caller.compiled->frame_size() : 0;
      return top.fp - sp <= slots + kMostBelowLeafFrame;
    }
    if (block->kind == CodeKind::kCompiled) return top.fp - sp != block->compiled->frame_size();
    return block->kind != CodeKind::kInterpreter;
  }

  // Native code between two Java frames need not keep a frame pointer, so it is stepped over.
  void walk_from(Position at) {
    while (at.fp != 0 && count_ < frames_.size()) {
      add_frame(at);
      const CodeBlock* block = code_heap::find(at.pc);
      const bool is_entry = block != nullptr && block->kind == CodeKind::kEntry;
      const Address link = is_entry ? word_at(at.fp + kPreviousExitFrame) : at.fp;
      at = link >= at.fp ? caller_of(link) : Position();
    }
  }

  void add_frame(Position at) {
    const CodeBlock* block = code_heap::find(at.pc);
    if (block == nullptr) return;
    if (block->kind == CodeKind::kCompiled) return add_scopes(*block->compiled, at.pc);
    if (block->kind != CodeKind::kInterpreter && block->kind != CodeKind::kNative) return;
    auto* method = pointer_at<Method>(static_cast<uint32_t>(word_at(at.fp + kMethod)));
    if (!is_method(method)) return;
    const Address offset = word_at(at.fp + kBytecodePointer) - address_of(method->code);
    add(*method, static_cast<Bci>(offset < method->shape->code.size() ? offset : 0));
  }

  void add_scopes(const CompiledMethod& code, Address pc) {
    const auto site =
        std::ranges::lower_bound(code.sites(), pc - code.entry(), {}, &FrameTables::Site::offset);
    if (site == code.sites().end()) return add(code.method(), Bci{0});
    int32_t index = code.innermost_scope_at(code.entry() + site->offset);
    for (; index != Scope::kNoCaller; index = code.scope(index).caller) {
      add(*code.scope(index).method, code.scope(index).bci);
    }
  }

  void add(Method& method, Bci bci) {
    if (count_ == frames_.size()) return;
    const auto location = static_cast<jint>(location_of(method, bci));
    frames_[count_++] = {location < 0 ? kInNativeMethod : location, id_of(method)};
  }

  const Thread& thread_;
  std::span<CallFrame> frames_;
  size_t count_ = 0;
};

}  // namespace

BROMO_EXPORT void AsyncGetCallTrace(CallTrace* trace, jint depth, void* context) {
  if (trace->env == nullptr) {
    trace->frame_count = kNoThread;
    return;
  }
  AsyncWalk walk(thread_of(trace->env), std::span(trace->frames, std::max(depth, 0)));
  trace->frame_count = walk.run(static_cast<const ucontext_t*>(context)->uc_mcontext);
}

}  // namespace bromo::jvmti
