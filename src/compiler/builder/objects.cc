// The Parser's fields, arrays, allocation and type tests.
#include "compiler/builder/parser.h"
#include "compiler/ir/marks.h"
#include "compiler/simplify/metadata.h"
#include "compiler/simplify/types.h"
#include "runtime/runtime_calls.h"

namespace bromo::ir {
namespace {

using enum Condition;

constexpr float kInitializedProbability = 0.99F;

Object* new_multi_array(Thread& thread, Class* array_class, Array* lengths) {
  std::vector<int32_t> copy(lengths->data<int32_t>(), lengths->data<int32_t>() + lengths->length());
  return runtime::new_multi_array(thread, array_class, lengths->length(), copy.data());
}

}  // namespace

void Parser::ensure_initialized(Class& cls) {
  if (facts_.is_initialized(cls)) return;
  // Whoever called a static method of the class has seen to it.
  for (const Parser* scope = this; scope != nullptr; scope = scope->caller_) {
    if (scope->method_.is_static() && &scope->method_.holder->original() == &cls) return;
  }
  if (compilation_.is_optimizing() && !facts_.is_being_initialized(cls) &&
      !has_trapped(TrapReason::kUninitialized)) {
    return leave_to_interpreter(TrapReason::kUninitialized);
  }

  Join ready;
  auto unless = [&](Test is_ready) {
    Fork fork = emit_.branch(is_ready, kInitializedProbability);
    emit_.resume(fork.if_true);
    emit_.arrive(ready);
    emit_.resume(fork.if_false);
  };
  Node* constant = graph_.class_constant(&cls);
  unless({kEqual, load_raw(emit_, BasicType::kByte, constant, offsetof(Class, state)),
          graph_.int_constant(to_number(ClassState::kInitialized))});
  unless({kEqual, load_raw(emit_, BasicType::kLong, constant, offsetof(Class, initializing_thread)),
          emit_.add(graph_.new_node(Opcode::kCurrentThread, Type::kLong))});
  call_runtime(BROMO_HELPER(runtime::initialize), Type::kVoid, {constant});
  emit_.arrive(ready);
  emit_.bind(ready);
}

void Parser::access_field(Instruction instruction) {
  Field* field = facts_.field_of(method_, instruction);
  if (field == nullptr) return leave_to_interpreter(TrapReason::kUnlinked);
  bool is_write = instruction.op() == Op::kPutfield || instruction.op() == Op::kPutstatic;
  Node* value = is_write ? pop() : nullptr;
  Node* object = nullptr;
  if (field->is_static()) {
    ensure_initialized(*field->holder);
    object = emit_.constant(facts_.mirror_of(*field->holder));
  } else {
    object = pop();
    check_not_null(object);
  }

  if (!is_write) return push(load_field(object, *field));
  if (compilation_.is_optimizing() && emit_.is_reachable() && field->flags.is_final() &&
      is_allocation(object) && (is_allocation(value) || value->is(Opcode::kObjectConstant))) {
    building_.final_values[{object, field}] = {value, emit_.block()};
  }
  store(emit_, Place::of_field(object, *field),
        field->type == BasicType::kBoolean ? emit_.narrow(field->type, value) : value);
  if (field->flags.is_volatile()) {
    emit_.add(graph_.new_node(Opcode::kFence, Type::kVoid))->bits = kFenceOfStore;
  }
}

// After a call or in a loop, only reflection can have changed a final field. Guessing that it has
// not keeps a chain of new objects in sight, and `simplify` often finds the guard to be needless.
Node* Parser::load_field(Node* object, Field& field) {
  bool is_reference = field.type == BasicType::kReference;
  Node* loaded =
      load(emit_, Place::of_field(object, field),
           is_reference ? declared_info(*field.holder, field.descriptor()) : ReferenceInfo{});
  auto stored = building_.final_values.find({object, &field});
  if (stored == building_.final_values.end() || !emit_.is_reachable()) return loaded;
  auto [value, block] = stored->second;
  if (!emit_.is_dominated_by(block) || has_trapped(TrapReason::kChangedFinal)) return loaded;
  guard({kEqual, loaded, value}, TrapReason::kChangedFinal);
  return value;
}

void Parser::check_index(Node* array, Node* index) {
  check_not_null(array);
  Node* length = array_length(emit_, array);
  check({kBelow, index, length}, TrapReason::kRangeCheck, [&] {
    raise(Throwable::kArrayIndexOutOfBounds, BROMO_HELPER(runtime::throw_index_out_of_bounds),
          {index, length});
  });
}

void Parser::load_element(BasicType type) {
  Node* index = pop();
  Node* array = pop();
  check_index(array, index);
  Class* cls = type == BasicType::kReference ? emit_.info_of(array).cls.get() : nullptr;
  push(load(emit_, Place::of_element(array, type, index),
            instance_of(cls == nullptr ? nullptr : cls->component.get())));
}

void Parser::store_element(BasicType type) {
  Node* value = pop();
  Node* index = pop();
  Node* array = pop();
  check_index(array, index);
  if (type == BasicType::kReference) check_array_store(array, value);
  // JVMS 6.5, bastore: a boolean array keeps only the lowest bit.
  if (type == BasicType::kByte && !emit_.range_of(value).is_within(kZeroOrOne)) {
    Test is_boolean{kEqual, class_of(emit_, array),
                    graph_.class_constant(facts_.array_of(BasicType::kBoolean))};
    Node* mask = emit_.select(is_boolean, graph_.int_constant(1), graph_.int_constant(-1));
    value = emit_.binary(Opcode::kAnd, value, mask);
  }
  store(emit_, Place::of_element(array, type, index), value);
}

void Parser::check_array_store(Node* array, Node* value) {
  if (value->is_null()) return;
  // Most arrays are of just the class that they are declared with.
  Class* declared = emit_.info_of(array).cls;
  if (compilation_.is_optimizing() && declared != nullptr && declared->is_array() &&
      !has_trapped(TrapReason::kUnexpectedClass)) {
    guard({kEqual, class_of(emit_, array), graph_.class_constant(declared)},
          TrapReason::kUnexpectedClass);
  }
  check({kCastable, value, component_of(emit_, class_of(emit_, array))}, TrapReason::kArrayStore,
        [&] {
          raise(Throwable::kArrayStore, BROMO_HELPER(runtime::throw_array_store),
                {class_of(emit_, value)});
        });
}

void Parser::allocate_instance(Instruction instruction) {
  Class* cls = facts_.class_at(method_, instruction.cp_index());
  if (cls == nullptr) return leave_to_interpreter(TrapReason::kUnlinked);
  if (cls->is_linked() && cls->is_quick_to_allocate) {
    ensure_initialized(*cls);
    building_.has_allocated = true;
    return push(new_instance(emit_, *cls, state_before()));
  }
  Node* object = call_runtime(BROMO_HELPER(runtime::new_instance), Type::kReference,
                              {graph_.class_constant(cls)});
  object->info = {cls, cls->is_linked(), true};
  push(object);
}

void Parser::allocate_array(Class* array_class) {
  if (array_class == nullptr) return leave_to_interpreter(TrapReason::kUnlinked);
  Node* cls = graph_.class_constant(array_class);
  Node* length = pop();
  check({kGreaterOrEqual, length, graph_.int_constant(0)}, TrapReason::kNegativeArraySize, [&] {
    raise(Throwable::kNegativeArraySize, BROMO_HELPER(runtime::new_array), {cls, length});
  });
  building_.has_allocated |= length->is_constant();
  push(new_array(emit_, cls, array_class->basic_type, length, state_before()));
}

void Parser::allocate_multi_array(Instruction instruction) {
  Class* cls = facts_.class_at(method_, instruction.cp_index());
  if (cls == nullptr) return leave_to_interpreter(TrapReason::kUnlinked);
  Node* lengths =
      new_array(emit_, graph_.class_constant(facts_.array_of(BasicType::kInt)), BasicType::kInt,
                graph_.int_constant(instruction.dimensions()), state_before());
  for (int i = instruction.dimensions(); i-- > 0;) {
    store(emit_, Place::of_element(lengths, BasicType::kInt, graph_.int_constant(i)), pop());
  }
  Node* array = call_runtime(BROMO_HELPER(new_multi_array), Type::kReference,
                             {graph_.class_constant(cls), lengths});
  array->info = {cls, true, true};
  push(array);
}

void Parser::speculate_on_class(Node* object) {
  SeenClasses seen = profile_.classes_at(bci_);
  if (seen.first == nullptr) return;
  if (!seen.saw_null && !has_trapped(TrapReason::kUnexpectedNull) && !object->is_null()) {
    guard({kNotEqual, object, graph_.null()}, TrapReason::kUnexpectedNull);
  }
  ReferenceInfo info = emit_.info_of(object);
  if (seen.second != nullptr || !info.is_non_null || has_trapped(TrapReason::kUnexpectedClass)) {
    return;
  }
  if (info.cls != nullptr && !seen.first->is_subtype_of(*info.cls)) return;
  guard({kEqual, class_of(emit_, object), graph_.class_constant(seen.first)},
        TrapReason::kUnexpectedClass);
}

void Parser::test_type(Instruction instruction) {
  bool is_cast = instruction.op() == Op::kCheckcast;
  Node* object = pop();
  Class* cls = facts_.class_at(method_, instruction.cp_index());
  if (cls == nullptr) {
    // Null passes without the class being resolved.
    guard({kEqual, object, graph_.null()}, TrapReason::kUnlinked);
    return push(is_cast ? graph_.null() : graph_.int_constant(0));
  }

  Node* wanted = graph_.class_constant(cls);
  if (!object->is_null() && !is_instance(emit_.info_of(object), *cls) &&
      !emit_.is_known({kCastable, object, wanted})) {
    profile_.record_class(bci_, object);
    speculate_on_class(object);
  }
  if (!is_cast) return push(emit_.test({kInstanceOf, object, wanted}));
  check({kCastable, object, wanted}, TrapReason::kClassCast, [&] {
    raise(Throwable::kClassCast, BROMO_HELPER(runtime::throw_class_cast),
          {class_of(emit_, object), wanted});
  });
  push(object);
}

}  // namespace bromo::ir
