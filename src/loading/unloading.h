// Class unloading (JLS 12.7). model/class_storage.h says what keeps a class alive.
#pragma once

#include "model/class.h"

namespace bromo {

// Frees every storage that is not live, with its classes and its loader, and clears the marks of
// the others. For the end of a full collection, while the world is still stopped and once nothing
// will look at a dead object's class again.
void unload_dead_classes();

// Gives the system the memory that unloaded classes have left in the C heap. Unloading does so only
// once there is much of it, so this is for after a collection that somebody asked for.
void release_unloaded_memory();

// `forget` is called at the start of each unloading that frees something. It drops whatever refers
// to a class whose storage is not live. Register before the first such class exists.
void add_unloading_listener(void (*forget)());

}  // namespace bromo
