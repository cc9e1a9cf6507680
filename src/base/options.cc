#include "base/options.h"

namespace bromo {
namespace {

Options current_options;

}  // namespace

const Options& options() { return current_options; }

void set_options(Options value) { current_options = std::move(value); }

}  // namespace bromo
