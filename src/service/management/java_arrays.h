// Java arrays of what the VM has gathered.
#pragma once

#include <span>
#include <string_view>

#include "objects/jdk_members.h"

namespace bromo::management {

Result<Handle<Array>> array_of(Thread& thread, BootClass& type, std::span<const Handle<>> objects);
Result<Handle<Array>> array_of_objects(Thread& thread, std::span<const Handle<>> objects);
Result<Handle<Array>> array_of_strings(Thread& thread, std::span<const std::string_view> texts);

}  // namespace bromo::management
