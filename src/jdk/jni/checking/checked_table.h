// -Xcheck:jni.
#pragma once

#include "jdk/jni/table/groups.h"

namespace bromo::jni {

// Puts checks in front of each function of the table.
void add_checks(Table& table);

}  // namespace bromo::jni
