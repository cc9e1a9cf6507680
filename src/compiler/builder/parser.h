// Runs one method's bytecode on a frame of nodes instead of values. An inlined method gets a parser
// of its own, while its caller's waits at the call.
//
// What is rare is not compiled at all, but left to the interpreter by a guard: failed checks, calls
// that throw, operands that are not linked, and in the optimising tier whatever the profile never
// saw. Once such a trap has been taken, the next compilation builds the slow path instead.
#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "compiler/builder/heap_access.h"
#include "compiler/builder/inlining.h"
#include "compiler/builder/method_flow.h"
#include "compiler/builder/profiling.h"
#include "compiler/compilation.h"
#include "compiler/simplify/emitter.h"
#include "objects/exceptions.h"

namespace bromo::ir {

// What the parsers of one compilation share.
struct Building {
  const MethodFlow& flow_of(const Method& method);

  Compilation& compilation;
  Emitter emit{compilation.graph, &compilation.facts,
               compilation.is_optimizing() ? Lowering::kOff : Lowering::kOn};
  InliningPolicy inlining{compilation};
  std::unordered_map<const Method*, MethodFlow> flows;
  bool has_allocated = false;
  // The new or constant objects that were put in the final fields of new ones, and where.
  std::map<std::pair<const Node*, const Field*>, std::pair<Node*, Block*>> final_values;
};

// The method that a receiver of the class runs. Null if the call would throw instead.
Method* select_runnable(Class& cls, Method& resolved);

struct SeenTarget;

class Parser {
 public:
  Parser(Building& building, Method& method, const MethodFlow& flow, Parser* caller);

  void parse_as_root();
  void parse_for_stack_replacement(Bci entry);

 private:
  // Where the paths to one MethodFlow::Visit gather.
  struct Target {
    Join join;
    uint32_t lock_count;
    Block* loop_header;              // Once that is built,
    std::span<Node*> header_values;  // with the frame that back edges must match.
  };

  struct Invocation {
    std::span<Node*> arguments;  // One for each, however many slots it takes.
    BasicType result_type;
    Join returns;  // With the result, unless that is void.
  };

  // parser.cc: the frame, and the walk over blocks.
  void enter(std::span<Node* const> arguments);
  void parse_blocks();
  void parse_visit(size_t position);
  void parse_until(Bci end);
  void load_frame(std::span<Node* const> values, uint32_t lock_count);
  void start_loop(Target& target);
  void close_loop(Target& target, std::span<Node*> values);
  void go_to(Bci bci) { go_to(bci, stack(stack_size_)); }
  void go_to(Bci bci, std::span<Node* const> stack);
  void begin_instruction(Bci bci);
  void fail(std::string_view reason);
  const BytecodeBlock& current_block() const { return flow_.blocks[flow_.visit(visit_).block]; }

  std::span<Node*> stack(uint32_t size) const { return slots_.subspan(method_.max_locals, size); }
  void push(Node* value);
  Node* pop();
  std::span<Node*> snapshot(const SlotSet& live, std::span<Node* const> stack) const;
  FrameState* new_state(Bci bci, FrameState::Resume resume, uint32_t stack_size) const;
  // Runs the current instruction again. Valid until that pushes anything.
  FrameState* state_before();
  FrameState* state_after_call() const;
  bool has_trapped(TrapReason reason) const { return bromo::has_trapped(method_, bci_, reason); }
  ReferenceInfo declared_info(const Class& from, std::string_view descriptor);

  // unrolling.cc: loops that end after a few iterations.
  void unroll_while_short(size_t position);
  void parse_iteration(size_t position);
  std::optional<int64_t> find_iterations_left(std::span<Node*> frame);
  Node* foresee(Instruction instruction, std::span<Node*> frame, std::vector<Node*>& stack);

  // instructions.cc: constants, locals, the stack and arithmetic.
  void parse(Instruction instruction);
  void load_constant(Instruction instruction);
  void load_local(uint16_t local);
  void store_local(uint16_t local);
  void shuffle(const Stack& effect);
  void arithmetic(Instruction instruction);
  void divide(Opcode opcode);
  void compare(Op op);

  // control.cc: branches, returns and monitors.
  void conditional_branch(Instruction instruction);
  void branch(Test test, Instruction instruction);
  bool is_never_taken(Bci target, uint32_t count, uint64_t total) const;
  float guess_probability(Bci target, Bci next) const;
  void add_checkpoint(Bci target, uint32_t stack_size);
  void take_edge(Bci target, uint32_t cell);
  void multiway_branch(Instruction instruction);
  void return_from_method();
  void lock(Node* object, FrameState* state);
  void unlock(Node* object);
  void exit_monitor();

  // exceptions.cc: checks, and the way from a throw to its handler.
  void guard(Test test, TrapReason reason);
  void leave_to_interpreter(TrapReason reason);
  // Goes on only if the test holds. `raise` builds the throw for when it does not.
  void check(Test test, TrapReason reason, FunctionRef<void()> raise);
  void check_not_null(Node* object);
  void raise(Helper thrower, std::initializer_list<Node*> arguments = {});
  // The same, where `thrower` always makes a new exception of one class.
  void raise(ThrowableClass type, Helper thrower, std::initializer_list<Node*> arguments = {});
  bool is_dropped_by_handler(const Class& exception) const;
  bool drops_its_exception(Bci handler) const;
  Node* call_runtime(Helper helper, Type type, std::initializer_list<Node*> arguments);
  Node* add_call(Node* call, bool is_known_to_throw = false);
  bool needs_exception_edge(bool is_known_to_throw) const;
  void dispatch_exception(Node* exception);
  void throw_in_interpreter(Node* exception);

  // objects.cc: fields, arrays, allocation and type tests.
  void ensure_initialized(Class& cls);
  void access_field(Instruction instruction);
  Node* load_field(Node* object, Field& field);
  void check_index(Node* array, Node* index);
  void load_element(BasicType type);
  void store_element(BasicType type);
  void check_array_store(Node* array, Node* value);
  void allocate_instance(Instruction instruction);
  void allocate_array(Class* array_class);
  void allocate_multi_array(Instruction instruction);
  void test_type(Instruction instruction);
  void speculate_on_class(Node* object);

  // calls.cc: dispatch and inlining.
  void invoke(Instruction instruction);
  void check_special_receiver(Node* receiver);
  std::span<Node*> pop_arguments(int slots, const std::optional<KnownValue>& appendix);
  void call_selected(Invocation& call, Method& resolved, Class* named);
  Method* find_only_target(Node* receiver, Method& resolved, Class* named);
  void call_direct(Invocation& call, Method& target);
  bool call_through_linker(Invocation& call, const Method& linker);
  bool call_intrinsic(Invocation& call, Method& target);
  CallSite call_site(const Invocation& call, Method& target, float frequency) const;
  bool call_inline(Invocation& call, Method& target);
  bool call_boxing(Invocation& call, Method& target);
  void call_out(Invocation& call, Opcode opcode, Method& target);
  void return_to(Invocation& call, Node* result);

  // receivers.cc: tests for the classes that a call has seen.
  void call_seen_classes(Invocation& call, Method& resolved, Class& required);
  void call_if_selected(Invocation& call, const Method& resolved, const SeenTarget& target,
                        float remaining_share, bool is_certain);

  // merges.cc: where paths meet, and the few instructions that are better parsed before they do.
  void merge_at_block(Target& target);
  void merge_after_call(Invocation& call);
  Bci find_tail(uint32_t slot, uint32_t stack_size, bool is_reference);
  bool is_cheap_to_repeat(Instruction instruction);
  void repeat_tail(const Join& paths, uint32_t slot, uint32_t lock_count, Bci end);

  Building& building_;
  Compilation& compilation_;
  Facts& facts_;
  Graph& graph_;
  Emitter& emit_;
  Method& method_;
  const MethodFlow& flow_;
  Profiling profile_;

  // These three are null in the root.
  Parser* caller_;
  FrameState* caller_state_ = nullptr;
  Invocation* invocation_ = nullptr;

  float entry_frequency_ = 1;
  std::span<Target> targets_;  // By visit.
  uint32_t visit_ = 0;
  Bci bci_{};
  Bci next_bci_{};
  // Set while instructions are being parsed once for each of several paths: where that ends.
  std::optional<Bci> tail_end_;

  std::span<Node*> slots_;  // Locals, then the operand stack, as in FrameState.
  uint32_t stack_size_ = 0;
  ArenaVector<Node*> locks_;
  uint32_t stack_size_before_ = 0;
  FrameState* state_before_ = nullptr;
};

}  // namespace bromo::ir
