// Installed machine code, with what the rest of the VM must know about its frames.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/bits.h"
#include "code/anchors.h"
#include "code/code_heap.h"
#include "code/compiled_code.h"
#include "model/root_table.h"

namespace bromo {

// Each `pc` below is a return address: of a call, or of a slow path that may reach a safepoint.
class CompiledMethod {
 public:
  enum class State : uint8_t {
    kInUse,
    kRetired,  // It is entered no more, but frames that run it may go on.
    kInvalid,  // One of its facts is false, and its frames are marked for deoptimisation.
  };

  // Copies the code to the code heap. Null if that is full. Takes over `roots`, which are slots of
  // global_roots().
  static std::unique_ptr<CompiledMethod> create(CompiledCode code, std::span<Object** const> roots);
  ~CompiledMethod();
  CompiledMethod(const CompiledMethod&) = delete;
  CompiledMethod& operator=(const CompiledMethod&) = delete;

  const CodeIdentity& identity() const { return identity_; }
  Method& method() const { return *identity_.method; }
  Address entry() const { return block_->start; }
  uint32_t size() const { return block_->size; }
  uint32_t frame_size() const { return tables_.frame_size; }
  std::span<const Fact> changeable_facts() const { return changeable_facts_; }
  // See anchors.h. The code keeps them alive only while it is running.
  std::span<ClassStorage* const> anchors() const { return anchors_; }

  // Every method whose bytecode went into the code, itself included.
  std::span<const Low<Method>> sources() const { return sources_; }

  std::span<const FrameTables::Site> sites() const { return tables_.sites; }
  // Positioned at the site's header.
  SiteReader record_at(Address pc) const;
  int32_t innermost_scope_at(Address pc) const { return record_at(pc).read_header().scope; }
  const Scope& scope(int32_t index) const { return tables_.scopes[index]; }
  Address address(uint64_t index) const { return tables_.addresses[index]; }

  // `callee_fp` is the frame that the call made, which holds the registers if a slow path saved
  // them. A slot that is visited may hold null.
  void for_each_reference(Address pc, Address fp, Address callee_fp, RootVisitor visit) const;

  // Where to go on after a fault at `faulting_pc`, or 0 if that is no implicit null check.
  Address null_check_continuation(Address faulting_pc) const;
  // The same for an access to a mapped file, which is skipped.
  Address raw_access_continuation(Address faulting_pc) const;

  std::atomic<State> state = State::kInUse;
  std::atomic<bool> is_being_replaced = false;
  std::atomic<uint32_t> trap_count = 0;
  bool is_on_stack = false;                  // Only during a sweep for dead code.
  CompiledMethod* next_of_method = nullptr;  // See CompilationState::first_code.
  Object** keeper = nullptr;  // A weak root, or null. See runtime/continuations/keepers.h.

 private:
  CompiledMethod(CompiledCode& code, std::span<Object** const> roots);

  CodeIdentity identity_;
  CodeBlock* block_ = nullptr;
  std::vector<ClassStorage*> anchors_;
  std::vector<OwnedRoot> roots_;
  FrameTables tables_;  // After `roots_`, whose slots it names.
  std::vector<Fact> changeable_facts_;
  std::vector<Low<Method>> sources_;
};

}  // namespace bromo
