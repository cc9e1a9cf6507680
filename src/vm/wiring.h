// Joins the layers, which cannot name those above them.
#pragma once

namespace bromo {

// Gives each layer what it needs from the layers above it. The options are set already.
void wire_layers();

}  // namespace bromo
