// Under -XX:+VerifyAccesses, optimised code calls these leaves before it touches a field or an
// element. Without them, an access that a pass has wrongly freed of its check seldom faults.
#pragma once

#include <cstdint>

#include "model/class.h"

namespace bromo::runtime {

void verify_field_access(Object* object, Class* holder);
// The access is to a `type`, at `offset` plus `index` times its size.
void verify_element_access(Object* array, int32_t index, int32_t offset, BasicType type);

}  // namespace bromo::runtime
