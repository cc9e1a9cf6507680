// Compiles kernels (compiler/kernels/kernel.h) with LLVM, which is loaded for the first one.
#pragma once

namespace bromo {

void offer_kernels();
// Waits for any compilation, and allows no more: LLVM destroys its statics when the process exits.
void withdraw_kernels();

}  // namespace bromo
