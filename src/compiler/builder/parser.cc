#include "compiler/builder/parser.h"

#include "classfile/descriptor.h"
#include "compiler/builder/builder.h"
#include "compiler/simplify/types.h"

namespace bromo::ir {
namespace {

// Until the first branch in a loop says better.
constexpr float kGuessedIterations = 8;
// Frame states can take the method's size times its number of locals.
constexpr size_t kMaxGraphMemory = 128 * kMB;

bool is_interface_type(const Class& cls) {
  return cls.is_array() ? is_interface_type(*cls.component) : cls.is_interface();
}

Node* add_entry_value(Emitter& emit, Opcode opcode, Type type, int64_t number) {
  Node* node = emit.graph().new_node(opcode, type);
  node->bits = number;
  return emit.add(node);
}

}  // namespace

void parse_method(Compilation& compilation) {
  Method& method = *compilation.request.method;
  std::optional<Bci> osr_bci = compilation.request.osr_bci;
  MethodFlow flow(method, osr_bci.value_or(Bci{0}), compilation.graph.arena());
  if (!flow.is_usable()) {
    compilation.failure = "its loops are too tangled";
    return;
  }
  Building building{compilation};
  Block* entry = compilation.graph.new_block();
  entry->frequency = 1;
  building.emit.start(entry);
  Parser parser(building, method, flow, nullptr);
  osr_bci ? parser.parse_for_stack_replacement(*osr_bci) : parser.parse_as_root();
}

const MethodFlow& Building::flow_of(const Method& method) {
  return flows.try_emplace(&method, method, Bci{0}, compilation.graph.arena()).first->second;
}

Parser::Parser(Building& building, Method& method, const MethodFlow& flow, Parser* caller)
    : building_(building),
      compilation_(building.compilation),
      facts_(compilation_.facts),
      graph_(compilation_.graph),
      emit_(building.emit),
      method_(method),
      flow_(flow),
      profile_(compilation_, emit_, method, flow.has_choices()),
      caller_(caller),
      entry_frequency_(emit_.block()->frequency),
      targets_(graph_.arena().array<Target>(flow.order().size())),
      slots_(graph_.arena().array<Node*>(method.max_locals + method.max_stack)) {}

void Parser::parse_as_root() {
  ArenaVector<Node*> arguments;
  int slot = 0;
  auto add_parameter = [&](BasicType type, ReferenceInfo info) {
    Node* parameter = add_entry_value(emit_, Opcode::kParameter, type_of(type), slot);
    parameter->info = info;
    arguments.push_back(graph_.arena(), parameter);
    slot += slot_count(type);
  };
  if (!method_.is_static()) {
    add_parameter(BasicType::kReference,
                  both(instance_of(&method_.holder->original()), {.is_non_null = true}));
  }
  for (Parameters parameters(method_.descriptor()); parameters.has_next();) {
    std::string_view descriptor = parameters.next();
    add_parameter(basic_type_of(descriptor[0]), declared_info(*method_.holder, descriptor));
  }
  enter(arguments.span());
}

void Parser::parse_for_stack_replacement(Bci entry) {
  uint32_t block = flow_.blocks.index_at(entry);
  std::optional<int> monitors = flow_.monitor_depth_at(block);
  if (!monitors) return fail("its monitors are not nested");
  SlotTypes locals =
      SlotTypeFlow(*method_.holder->shape, *method_.shape, flow_.blocks).before(entry);
  flow_.liveness.live_in(block).for_each([&](uint32_t local) {
    Type type = type_of(locals[local]);
    if (type != Type::kVoid) slots_[local] = add_entry_value(emit_, Opcode::kOsrLocal, type, local);
  });
  for (int depth = *monitors + (method_.flags.is_synchronized() ? 1 : 0); depth-- > 0;) {
    locks_.push_back(graph_.arena(),
                     add_entry_value(emit_, Opcode::kHeldLock, Type::kReference, depth));
    locks_.back()->info.is_non_null = true;
  }
  parse_blocks();
}

void Parser::enter(std::span<Node* const> arguments) {
  uint32_t slot = 0;
  for (Node* argument : arguments) {
    slots_[slot] = argument;
    slot += is_wide(argument->type) ? 2 : 1;
  }
  if (method_.flags.is_synchronized()) {
    Node* object = method_.is_static()
                       ? emit_.constant(facts_.mirror_of(method_.holder->original()))
                       : arguments[0];
    lock(object, caller_ == nullptr ? state_before() : caller_->state_before());
    if (caller_ == nullptr) emit_.block()->last()->bits = 1;
  }
  profile_.count_invocation();
  parse_blocks();
}

void Parser::parse_blocks() {
  Target& first = targets_[flow_.order().front()];
  first.lock_count = locks_.size();
  uint32_t first_block = flow_.visit(flow_.order().front()).block;
  emit_.arrive(first.join, snapshot(flow_.liveness.live_in(first_block), {}));

  for (size_t i = 0; i < flow_.order().size() && compilation_.failure.empty(); i++) parse_visit(i);
}

// `position` is in MethodFlow::order.
void Parser::parse_visit(size_t position) {
  uint32_t visit = flow_.order()[position];
  Target& target = targets_[visit];
  bool is_header = flow_.loops.is_header(flow_.visit(visit).block);
  if (is_header) unroll_while_short(position);
  if (target.join.arrivals.empty() || !compilation_.failure.empty()) return;
  visit_ = visit;
  next_bci_ = current_block().start;
  is_header ? start_loop(target) : merge_at_block(target);
  parse_until(current_block().end);
}

void Parser::parse_until(Bci end) {
  while (emit_.is_reachable() && next_bci_ < end) {
    Instruction instruction(method_.shape->code.span(), next_bci_);
    begin_instruction(next_bci_);
    next_bci_ = instruction.next();
    parse(instruction);
    if (graph_.arena().reserved_bytes() > kMaxGraphMemory) fail("it is too large");
  }
  if (end == current_block().end) go_to(end);
}

// The reverse of `snapshot`.
void Parser::load_frame(std::span<Node* const> values, uint32_t lock_count) {
  std::span<Node* const> frame = values.first(values.size() - lock_count);
  std::ranges::copy(frame, slots_.begin());
  stack_size_ = static_cast<uint32_t>(frame.size()) - method_.max_locals;
  locks_.assign(graph_.arena(), values.last(lock_count));
}

void Parser::start_loop(Target& target) {
  std::span<Node*> values = emit_.bind(target.join);
  const SlotSet& assigned = flow_.locals_assigned_in(flow_.visit(visit_).block);
  Block* header = graph_.new_block();
  header->frequency = emit_.block()->frequency * kGuessedIterations;
  graph_.jump(emit_.block(), header);
  for (uint32_t slot = 0; slot < values.size() - target.lock_count; slot++) {
    bool may_change = slot >= method_.max_locals || assigned.contains(slot);
    if (values[slot] == nullptr || !may_change) continue;
    Node* phi = graph_.new_phi(header, values[slot]->type);
    phi->inputs.push_back(graph_.arena(), values[slot]);
    values[slot] = phi;
  }
  emit_.start(header, Writes::everything());
  target.loop_header = header;
  target.header_values = values;

  load_frame(values, target.lock_count);
  begin_instruction(next_bci_);
  Opcode poll = compilation_.is_profiling() ? Opcode::kCountDown : Opcode::kPoll;
  emit_.add(graph_.new_node(poll, Type::kVoid))->state = state_before();
}

void Parser::close_loop(Target& target, std::span<Node*> values) {
  for (size_t slot = 0; slot < values.size(); slot++) {
    Node* expected = target.header_values[slot];
    if (expected == nullptr) continue;
    bool is_phi = expected->is(Opcode::kPhi) && expected->block == target.loop_header;
    if (is_phi && values[slot] != nullptr && values[slot]->type == expected->type) {
      expected->inputs.push_back(graph_.arena(), values[slot]);
    } else if (values[slot] != expected) {
      return fail("a loop changes the shape of its frame");
    }
  }
  graph_.jump(emit_.block(), target.loop_header);
  emit_.resume(nullptr);
}

void Parser::go_to(Bci bci, std::span<Node* const> stack) {
  if (!emit_.is_reachable()) return;
  uint32_t block = flow_.blocks.index_at(bci);
  // Paths that meet only to return stay apart, so that the caller sees which value each has.
  bool is_return = Instruction(method_.shape->code.span(), bci).info().flow == Flow::kReturn;
  if (is_return && locks_.empty() && !flow_.blocks[block].is_handler) return return_from_method();

  Target& target = targets_[flow_.follow(visit_, block)];
  if (target.join.arrivals.empty()) target.lock_count = locks_.size();
  if (target.lock_count != locks_.size()) return fail("its monitors are not nested");
  std::span<Node*> values = snapshot(flow_.liveness.live_in(block), stack);
  target.loop_header != nullptr ? close_loop(target, values) : emit_.arrive(target.join, values);
}

void Parser::begin_instruction(Bci bci) {
  bci_ = bci;
  stack_size_before_ = stack_size_;
  state_before_ = nullptr;
}

void Parser::fail(std::string_view reason) {
  compilation_.failure = reason;
  emit_.resume(nullptr);
}

void Parser::push(Node* value) {
  slots_[method_.max_locals + stack_size_++] = value;
  if (is_wide(value->type)) slots_[method_.max_locals + stack_size_++] = nullptr;
}

Node* Parser::pop() {
  Node* value = slots_[method_.max_locals + --stack_size_];
  return value != nullptr ? value : slots_[method_.max_locals + --stack_size_];
}

std::span<Node*> Parser::snapshot(const SlotSet& live, std::span<Node* const> stack) const {
  auto values = graph_.arena().array<Node*>(method_.max_locals + stack.size() + locks_.size());
  live.for_each([&](uint32_t local) { values[local] = slots_[local]; });
  std::ranges::copy(locks_, std::ranges::copy(stack, values.begin() + method_.max_locals).out);
  return values;
}

FrameState* Parser::new_state(Bci bci, FrameState::Resume resume, uint32_t stack_size) const {
  return graph_.arena().make<FrameState>(
      FrameState{.method = &method_,
                 .caller = caller_state_,
                 .values = snapshot(flow_.liveness.live_before(bci), stack(stack_size)),
                 .bci = bci,
                 .local_count = method_.max_locals,
                 .lock_count = static_cast<uint16_t>(locks_.size()),
                 .resume = resume});
}

FrameState* Parser::state_before() {
  if (state_before_ == nullptr) {
    state_before_ = new_state(bci_, FrameState::Resume::kReexecute, stack_size_before_);
  }
  return state_before_;
}

FrameState* Parser::state_after_call() const {
  return new_state(bci_, FrameState::Resume::kAfterCall, stack_size_);
}

// The verifier lets any object pass for an interface, so those say nothing.
ReferenceInfo Parser::declared_info(const Class& from, std::string_view descriptor) {
  constexpr size_t kPrimitiveArrayLength = 2;
  if (descriptor.size() < kPrimitiveArrayLength || descriptor == "Ljava/lang/Object;") return {};
  if (descriptor.size() > kPrimitiveArrayLength && !compilation_.is_optimizing()) return {};
  Class* cls = facts_.find_class(from, descriptor);
  return cls == nullptr || is_interface_type(*cls) ? ReferenceInfo{} : instance_of(cls);
}

}  // namespace bromo::ir
