// The phrases that linkage errors share, worded as Java users know them.
#pragma once

#include <string>
#include <string_view>

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// "interface", "abstract class" or "class".
std::string_view kind_text(const Class& cls);
// "a.B is in unnamed module of loader 'app'".
std::string origin_text(const Class& cls);
// The same, and then the parent of a custom loader.
std::string origin_text(Thread& thread, const Class& cls);
// The origins of two classes, in one phrase if they share a module.
std::string origins_text(const Class& a, const Class& b);
// As Throwable.toString, but without running Java code.
std::string throwable_text(Object* throwable);

}  // namespace bromo
