// The Parser's invocations. It tries ever harder to name the one method that a call will run, and
// then to do without the call: by an intrinsic, or by inlining.
#include "classfile/descriptor.h"
#include "compiler/builder/parser.h"
#include "compiler/intrinsics/intrinsics.h"
#include "compiler/simplify/metadata.h"
#include "compiler/simplify/types.h"
#include "model/versions.h"
#include "objects/jdk_members.h"
#include "runtime/compiled/code_registry.h"
#include "runtime/runtime_calls.h"

namespace bromo::ir {
namespace {

using enum Condition;

// The field that holds the argument, if this is the `valueOf` of a box class that has a cache.
Field* field_of_cached_box(const Method& method) {
  constexpr std::string_view kDescriptors[] = {"(I)Ljava/lang/Integer;", "(J)Ljava/lang/Long;",
                                               "(C)Ljava/lang/Character;", "(S)Ljava/lang/Short;",
                                               "(B)Ljava/lang/Byte;"};
  bool is_boxing = method.name() == "valueOf" &&
                   std::ranges::count(kDescriptors, method.descriptor()) == 1 &&
                   class_name_of(return_descriptor(method.descriptor())) == method.holder->name;
  return is_boxing ? method.holder->find_field("value") : nullptr;
}

bool fits(const Method& target, std::span<Node* const> arguments, BasicType result_type) {
  size_t slots = 0;
  for (const Node* argument : arguments) slots += is_wide(argument->type) ? 2 : 1;
  return slots == target.argument_slots &&
         (result_type == BasicType::kVoid || type_of(result_type) == type_of(target.return_type));
}

// A callee's counts are those of all its callers, and may not add up to what this call brings.
void share_out(float frequency, std::span<Join::Arrival> returns) {
  float total = 0;
  for (const Join::Arrival& path : returns) total += path.block->frequency;
  if (total <= 0) return;
  for (const Join::Arrival& path : returns) path.block->frequency *= frequency / total;
}

}  // namespace

Method* select_runnable(Class& cls, Method& resolved) {
  Method* selected = select_method(cls, resolved);
  bool is_runnable = selected != nullptr && selected->kind == MethodKind::kDeclared &&
                     !selected->flags.is_abstract();
  return is_runnable ? selected : nullptr;
}

void Parser::invoke(Instruction instruction) {
  std::optional<LinkedCall> linked = facts_.callee_of(method_, instruction);
  if (!linked) return leave_to_interpreter(TrapReason::kUnlinked);
  Method& method = *linked->method;
  const ClassShape& shape = *method_.holder->shape;
  Op op = instruction.op();
  bool is_site = linked->named == nullptr;
  int slots = is_site ? instruction.stack_effect(shape).popped : method.argument_slots;
  Invocation call{pop_arguments(slots, linked->appendix),
                  is_site ? instruction.result_type(shape) : method.return_type};

  if (op != Op::kInvokestatic && op != Op::kInvokedynamic) check_not_null(call.arguments[0]);
  if (op == Op::kInvokespecial && method.name() != "<init>") {
    check_special_receiver(call.arguments[0]);
  }
  if (op == Op::kInvokestatic && !is_site) ensure_initialized(*method.holder);
  if (!emit_.is_reachable()) return;
  if (is_site || op == Op::kInvokestatic || op == Op::kInvokespecial) {
    call_direct(call, method);
  } else {
    call_selected(call, method, linked->named);
  }
  merge_after_call(call);
}

// The verifier takes any object for an interface.
void Parser::check_special_receiver(Node* receiver) {
  if (!method_.holder->is_interface() || !emit_.is_reachable()) return;
  Node* interface = graph_.class_constant(method_.holder);
  check({kInstanceOf, receiver, interface}, TrapReason::kClassCast, [&] {
    raise(BROMO_HELPER(runtime::throw_bad_special_receiver),
          {class_of(emit_, receiver), interface});
  });
}

std::span<Node*> Parser::pop_arguments(int slots, const std::optional<KnownValue>& appendix) {
  ArenaVector<Node*> arguments;
  arguments.reserve(graph_.arena(), slots + 1);
  for (Node* value : stack(stack_size_).last(slots)) {
    if (value != nullptr) arguments.push_back(graph_.arena(), value);
  }
  if (appendix) arguments.push_back(graph_.arena(), emit_.constant(*appendix));
  stack_size_ -= slots;
  return arguments.span();
}

Method* Parser::find_only_target(Node* receiver, Method& resolved, Class* named) {
  if (resolved.dispatch == Dispatch::kDirect) return &resolved;
  ReferenceInfo info = both(emit_.info_of(receiver), instance_of(named));
  Class& cls = *info.cls;
  if (!cls.is_linked() || cls.is_interface() || !cls.is_subtype_of(*resolved.holder))
    return nullptr;
  Method* selected = select_runnable(cls, resolved);
  if (selected == nullptr || info.is_exact || selected->flags.is_final()) return selected;
  // A default method can also be displaced by that of another interface.
  if (selected->holder->is_interface()) return nullptr;
  return facts_.assume_not_overridden(*selected) ? selected : nullptr;
}

// JVMS 5.4.6. `named` is the class that the instruction names.
void Parser::call_selected(Invocation& call, Method& resolved, Class* named) {
  Node* receiver = call.arguments[0];
  Method* target = find_only_target(receiver, resolved, named);
  if (target == nullptr) {
    profile_.record_receiver(bci_, receiver);
    call_seen_classes(call, resolved, *named);
  }
  // An interface call finds out for itself whether the class implements the method's holder.
  bool is_checked_by_call = target == nullptr && resolved.holder == named;
  if (named->is_interface() && !is_checked_by_call) {
    Node* interface = graph_.class_constant(named);
    check({kInstanceOf, receiver, interface}, TrapReason::kClassCast, [&] {
      raise(BROMO_HELPER(runtime::throw_interface_not_implemented),
            {class_of(emit_, receiver), interface});
    });
  }
  if (!emit_.is_reachable()) return;
  if (target != nullptr) return call_direct(call, *target);
  bool is_virtual = resolved.dispatch == Dispatch::kVirtual;
  call_out(call, is_virtual ? Opcode::kCallVirtual : Opcode::kCallInterface, resolved);
}

void Parser::call_direct(Invocation& call, Method& target) {
  if (target.is_linker() && call_through_linker(call, target)) return;
  if (is_replaced(target)) return call_direct(call, current_body(target));
  if (call_intrinsic(call, target) || call_boxing(call, target)) return;
  if (call_inline(call, target)) return;
  call_out(call, Opcode::kCall, target);
}

// Looks through `invokeBasic` and `linkTo*` when the method handle or MemberName is a constant.
bool Parser::call_through_linker(Invocation& call, const Method& linker) {
  if (linker.kind == MethodKind::kLinkToNative) return false;
  std::span<Node*> all = call.arguments;
  bool is_basic = linker.kind == MethodKind::kInvokeBasic;
  const Node* selector = is_basic ? all.front() : all.back();
  if (!selector->is(Opcode::kObjectConstant)) return false;
  Method* target = is_basic ? facts_.entry_of_method_handle(selector->root)
                            : facts_.target_of_member_name(selector->root);
  std::span<Node*> arguments = is_basic ? all : all.first(all.size() - 1);
  if (target == nullptr || !fits(*target, arguments, call.result_type)) return false;

  call.arguments = arguments;
  if (!target->is_static()) check_not_null(arguments[0]);
  if (!emit_.is_reachable()) return true;
  if (linker.kind == MethodKind::kLinkToVirtual || linker.kind == MethodKind::kLinkToInterface) {
    call_selected(call, *target, target->holder);
  } else {
    call_direct(call, *target);
  }
  return true;
}

bool Parser::call_intrinsic(Invocation& call, Method& target) {
  Intrinsic intrinsic = find_intrinsic(target);
  if (intrinsic == nullptr) return false;
  // It stands for bytecode that an agent may change or debug. Object's constructor is exempt.
  if (target.holder->super != nullptr && facts_.has_usable_bytecode(target)) {
    if (is_barred_from_compiler(target)) return false;
    facts_.note_inlined(target);
  }
  auto state = [&] { return state_before(); };
  ArenaVector<Method*> callers;
  for (const Parser* scope = this; scope != nullptr; scope = scope->caller_) {
    callers.push_back(graph_.arena(), &scope->method_);
  }
  IntrinsicCall site{emit_,          facts_, target,
                     call.arguments, state,  has_trapped(TrapReason::kIntrinsic),
                     callers.span()};
  bool is_done = intrinsic(site);
  is_done ? return_to(call, site.result) : emit_.arrive(site.ordinary_call);
  emit_.bind(site.ordinary_call);
  if (!is_done) return !emit_.is_reachable();
  call_out(call, Opcode::kCall, target);
  return true;
}

CallSite Parser::call_site(const Invocation& call, Method& target, float frequency) const {
  CallSite site{.target = target, .arguments = call.arguments, .frequency = frequency};
  for (const Parser* scope = this; scope != nullptr; scope = scope->caller_) {
    site.depth++;
    if (building_.inlining.counts_as_level(scope->method_)) site.counted_depth++;
    if (&scope->method_ == &target) site.recursion_depth++;
  }
  return site;
}

bool Parser::call_inline(Invocation& call, Method& target) {
  float frequency = emit_.block()->frequency;
  if (!building_.inlining.should_inline(call_site(call, target, frequency))) return false;
  const MethodFlow& flow = building_.flow_of(target);
  if (!flow.is_usable()) return false;

  facts_.note_inlined(target);
  Parser callee(building_, target, flow, this);
  callee.caller_state_ = state_after_call();
  callee.invocation_ = &call;
  uint32_t earlier_returns = call.returns.arrivals.size();
  callee.enter(call.arguments);
  share_out(frequency, call.returns.arrivals.span().subspan(earlier_returns));
  emit_.resume(nullptr);
  return true;
}

// Whether Integer.valueOf(i) is new or cached, it holds i. So one that is only unboxed is unused.
bool Parser::call_boxing(Invocation& call, Method& target) {
  Field* value = compilation_.is_optimizing() ? field_of_cached_box(target) : nullptr;
  Invocation boxing{call.arguments, BasicType::kReference};
  if (value == nullptr || !call_inline(boxing, target)) return false;
  std::span<Node*> result = emit_.bind(boxing.returns);
  if (result.empty()) return true;
  Node* box = result[0];
  box->info = {target.holder, true, true};
  if (!is_allocation(box)) {
    Node* content = emit_.narrow(value->type, call.arguments[0]);
    Node* marker = graph_.new_node(Opcode::kBox, Type::kReference,
                                   {graph_.class_constant(target.holder), box, content});
    marker->access = Place::of_field(box, *value).access;
    marker->field = value;
    marker->info = box->info;
    box = emit_.add(marker);
  }
  return_to(call, box);
  return true;
}

void Parser::call_out(Invocation& call, Opcode opcode, Method& target) {
  if (!emit_.is_reachable()) return;
  Node* node = graph_.new_node(opcode, type_of(call.result_type), call.arguments);
  if (opcode != Opcode::kCall) {
    node->inputs.push_back(graph_.arena(), class_of(emit_, call.arguments[0]));
  }
  node->method = &target;
  node->state = state_after_call();
  node->range = range_of(target.return_type);
  if (node->type == Type::kReference) {
    node->info = declared_info(*target.holder, return_descriptor(target.descriptor()));
  }
  return_to(call, add_call(node));
}

void Parser::return_to(Invocation& call, Node* result) {
  if (call.result_type == BasicType::kVoid) return emit_.arrive(call.returns);
  emit_.arrive(call.returns, result);
}

}  // namespace bromo::ir
