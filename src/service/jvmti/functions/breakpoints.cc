// Breakpoints and field watches.

#include "classfile/instruction.h"
#include "service/jvmti/core/call.h"
#include "service/jvmti/debugging/watches.h"
#include "service/jvmti/functions/groups.h"

namespace bromo::jvmti {
namespace {

bool starts_instruction(const Method& method, jlocation location) {
  for (const Instruction instruction : Instructions(method.shape->code.span())) {
    if (location_of(method, instruction.bci()) == location) return true;
  }
  return false;
}

template <bool kIsSet>
jvmtiError change(Call& call, Watch watch) {
  const WorldStopped pause(call.thread);
  if (kIsSet) return add_watch(pause, watch) ? kOk : JVMTI_ERROR_DUPLICATE;
  return remove_watch(pause, watch) ? kOk : JVMTI_ERROR_NOT_FOUND;
}

template <bool kIsSet>
jvmtiError change_breakpoint(Call& call, Method& method, jlocation location) {
  if (!starts_instruction(method, location)) return JVMTI_ERROR_INVALID_LOCATION;
  return change<kIsSet>(call, {&call.env, JVMTI_EVENT_BREAKPOINT, &method, location});
}

template <jvmtiEvent kEvent, bool kIsSet>
jvmtiError change_field_watch(Call& call, Class& cls, Field& field) {
  return change<kIsSet>(call, {.env = &call.env, .event = kEvent, .field = &field});
}

template <jvmtiEvent kEvent, Capability kCapability>
void bind_field_watch(auto& set, auto& clear) {
  bind<change_field_watch<kEvent, true>, kCapability>(set);
  bind<change_field_watch<kEvent, false>, kCapability>(clear);
}

}  // namespace

void add_breakpoint_functions(Table& table) {
  bind<change_breakpoint<true>, kCanGenerateBreakpointEvents>(table.SetBreakpoint);
  bind<change_breakpoint<false>, kCanGenerateBreakpointEvents>(table.ClearBreakpoint);
  bind_field_watch<JVMTI_EVENT_FIELD_ACCESS, kCanGenerateFieldAccessEvents>(
      table.SetFieldAccessWatch, table.ClearFieldAccessWatch);
  bind_field_watch<JVMTI_EVENT_FIELD_MODIFICATION, kCanGenerateFieldModificationEvents>(
      table.SetFieldModificationWatch, table.ClearFieldModificationWatch);
}

}  // namespace bromo::jvmti
