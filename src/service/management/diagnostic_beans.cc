#include "service/management/diagnostic_beans.h"

#include <cstdlib>
#include <cstring>
#include <vector>

#include "base/text.h"
#include "jdk/jni/vm_entry.h"
#include "objects/exceptions.h"
#include "objects/java_arrays.h"
#include "objects/strings.h"
#include "service/commands/commands.h"
#include "service/flags_in_force.h"
#include "service/heap_dump/heap_dump.h"

namespace bromo::management {
namespace {

Result<std::string> required_text(Thread& thread, Object* string) {
  if (string == nullptr) return raise(thread, Throwable::kNullPointer);
  return string_text(string);
}

Result<jstring> local_string(Thread& thread, std::string_view text) {
  return reinterpret_cast<jstring>(BROMO_TRY(new_string(thread, text)).slot());
}

FlagRecord::Origin origin_of(const Flag& flag, std::string_view value) {
  if (value != flag_value(flag, options())) {
    return is_changeable(flag) ? FlagRecord::Origin::kManagement : FlagRecord::Origin::kErgonomic;
  }
  const bool is_given = is_flag_given(flag.name, options()) || value != flag_value(flag, Options());
  return is_given ? FlagRecord::Origin::kCommandLine : FlagRecord::Origin::kDefault;
}

Result<FlagRecord> describe_flag(Thread& thread, const Flag& flag, const Options& in_force) {
  const std::string value = flag_value(flag, in_force);
  FlagRecord record = {.name = BROMO_TRY(local_string(thread, flag.name)),
                       .origin = origin_of(flag, value),
                       .is_writeable = is_changeable(flag),
                       .is_external = is_changeable(flag)};
  switch (flag_type(flag)) {
    case FlagType::kBoolean:
      record.type = FlagRecord::Type::kBoolean;
      record.value.z = value == "true";
      break;
    case FlagType::kInteger:
      record.type = FlagRecord::Type::kLong;
      record.value.j = std::strtoll(value.c_str(), nullptr, 10);
      break;
    case FlagType::kReal:
      record.type = FlagRecord::Type::kDouble;
      record.value.d = parse_real(value).value_or(0);
      break;
    case FlagType::kText:
      record.type = FlagRecord::Type::kString;
      record.value.l = BROMO_TRY(local_string(thread, value));
      break;
  }
  return record;
}

Result<const Command*> named_command(Thread& thread, Object* name) {
  return find_command(thread, BROMO_TRY(required_text(thread, name)));
}

}  // namespace

Result<Handle<Array>> flag_names(Thread& thread) {
  std::vector<std::string_view> names;
  for (const Flag& flag : all_flags()) names.push_back(flag.name);
  return new_string_array(thread, names);
}

Result<int32_t> describe_named_flags(Thread& thread, Handle<Array> names,
                                     std::span<FlagRecord> records) {
  if (!names) names = BROMO_TRY(flag_names(thread));
  const Options in_force = options_in_force();
  int32_t found = 0;
  for (int32_t i = 0; i < names->length() && std::cmp_less(i, records.size()); i++) {
    const Flag* flag = find_flag(BROMO_TRY(required_text(thread, load_element(names.get(), i))));
    records[i] = flag == nullptr ? FlagRecord() : BROMO_TRY(describe_flag(thread, *flag, in_force));
    if (flag != nullptr) found++;
  }
  return found;
}

Result<void> set_named_flag(Thread& thread, Handle<> name, jvalue value) {
  const std::string text = BROMO_TRY(required_text(thread, name.get()));
  // The library has checked that the flag is one that may change, and none of those is real.
  const FlagType type = flag_type(*find_flag(text));
  if (type == FlagType::kBoolean) {
    return change_flag(thread, text, value.z != JNI_FALSE ? "true" : "false");
  }
  if (type == FlagType::kInteger) return change_flag(thread, text, std::to_string(value.j));
  return change_flag(thread, text, BROMO_TRY(required_text(thread, to_handle(value.l).get())));
}

Result<int32_t> dump_heap_to(Thread& thread, Handle<> path, bool only_live) {
  const HeapDumpRequest request = {BROMO_TRY(required_text(thread, path.get())), only_live};
  const int error = dump_heap(thread, request).error;
  if (error != 0) return raise_message(thread, {"java/io/IOException"}, std::strerror(error));
  return 0;
}

Result<Handle<Array>> command_names(Thread& thread) {
  std::vector<std::string_view> names;
  for (const Command& command : all_commands()) {
    if (command.audience == Command::Audience::kAnyClient) names.emplace_back(command.name);
  }
  return new_string_array(thread, names);
}

Result<void> describe_commands(Thread& thread, Handle<Array> names, CommandRecord* records) {
  for (int32_t i = 0; i < names->length(); i++) {
    const Command& command = *BROMO_TRY(named_command(thread, load_element(names.get(), i)));
    records[i] = {.name = command.name,
                  .description = command.description,
                  .impact = command.impact_name(),
                  .permission_class = "java.lang.management.ManagementPermission",
                  .permission_name = "control",
                  .argument_count = static_cast<int>(command.parameters.size()),
                  .is_enabled = JNI_TRUE};
  }
  return {};
}

Result<void> describe_arguments(Thread& thread, Handle<> command, ArgumentRecord* records) {
  int position = 0;
  for (const auto& parameter : BROMO_TRY(named_command(thread, command.get()))->parameters) {
    const bool is_switch = parameter.kind == CommandParameter::Kind::kSwitch;
    *records++ = {.name = parameter.name,
                  .description = parameter.description,
                  .type = is_switch ? "BOOLEAN" : "STRING",
                  .default_value = is_switch ? "false" : nullptr,
                  .is_mandatory = parameter.kind == CommandParameter::Kind::kRequired,
                  .is_option = parameter.is_option(),
                  .position = parameter.is_option() ? -1 : position++};
  }
  return {};
}

Result<Handle<>> execute_command(Thread& thread, Handle<> line) {
  const std::string text = BROMO_TRY(required_text(thread, line.get()));
  return new_string(thread, BROMO_TRY(run_command(thread, text)));
}

}  // namespace bromo::management
