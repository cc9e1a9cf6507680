// LLVM's C interface, found by name at run time. So neither building nor starting needs LLVM.
#include "x64/kernels/llvm.h"

#include <dlfcn.h>

#include <array>

#include "base/check.h"
#include "base/log.h"

namespace bromo::llvm {
namespace {

// Every handle in the interface is an opaque pointer.
using Ref = void*;

constexpr const char* kTriple = "x86_64-unknown-linux-gnu";
constexpr const char* kLayout =
    "target datalayout = "
    "\"e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128\"\n";
// Enumerators of llvm-c/TargetMachine.h.
constexpr int kDefaultOptimization = 2, kPositionIndependent = 2, kSmallCodeModel = 3,
              kObjectFile = 1;

void* open_library() {
  for (const char* name : {"libLLVM.so.19.1", "libLLVM.so.20.1", "libLLVM.so.21.1"}) {
    if (void* library = dlopen(name, RTLD_LAZY | RTLD_LOCAL)) return library;
  }
  log(LogTag::kJitCompilation, "LLVM is not installed, so no loop is vectorised");
  return nullptr;
}

void* library() {
  static void* const kLibrary = open_library();
  return kLibrary;
}

template <typename Result = void, typename... Args>
Result call(const char* name, Args... args) {
  void* function = dlsym(library(), name);
  if (function == nullptr) fatal("LLVM has no {}", name);
  return reinterpret_cast<Result (*)(Args...)>(function)(args...);
}

Ref make_target_machine() {
  for (const char* step : {"LLVMInitializeX86TargetInfo", "LLVMInitializeX86Target",
                           "LLVMInitializeX86TargetMC", "LLVMInitializeX86AsmPrinter"}) {
    call(step);
  }
  // Lets a loop be vectorised around a sum of floats, whose own additions keep their order.
  std::array arguments{"bromo", "-force-ordered-reductions"};
  call("LLVMParseCommandLineOptions", static_cast<int>(arguments.size()), arguments.data(), "");
  return call<Ref>("LLVMCreateTargetMachine", call<Ref>("LLVMGetTargetFromName", "x86-64"), kTriple,
                   "x86-64", "", kDefaultOptimization, kPositionIndependent, kSmallCodeModel);
}

Ref parse(Ref context, const std::string& text) {
  Ref buffer =
      call<Ref>("LLVMCreateMemoryBufferWithMemoryRangeCopy", text.data(), text.size(), "kernel");
  Ref module = nullptr;
  char* error = nullptr;
  if (call<int>("LLVMParseIRInContext", context, buffer, &module, &error) != 0) {
    fatal("LLVM cannot read a kernel: {}\n{}", error, text);
  }
  call("LLVMSetTarget", module, kTriple);
  return module;
}

// Says whether the result has a vector loop.
bool optimize(Ref module, Ref machine) {
  Ref settings = call<Ref>("LLVMCreatePassBuilderOptions");
  call("LLVMPassBuilderOptionsSetLoopVectorization", settings, 1);
  BROMO_CHECK(call<Ref>("LLVMRunPasses", module, "default<O2>", machine, settings) == nullptr);
  call("LLVMDisposePassBuilderOptions", settings);
  char* text = call<char*>("LLVMPrintModuleToString", module);
  bool is_vectorized = std::string_view(text).find("vector.body") != std::string_view::npos;
  log<LogLevel::kTrace>(LogTag::kJitCompilation, "{}", text);
  call("LLVMDisposeMessage", text);
  return is_vectorized;
}

std::vector<uint8_t> emit(Ref module, Ref machine) {
  Ref buffer = nullptr;
  char* error = nullptr;
  if (call<int>("LLVMTargetMachineEmitToMemoryBuffer", machine, module, kObjectFile, &error,
                &buffer) != 0) {
    fatal("LLVM cannot compile a kernel: {}", error);
  }
  const auto* start = call<const uint8_t*>("LLVMGetBufferStart", buffer);
  std::vector<uint8_t> file(start, start + call<size_t>("LLVMGetBufferSize", buffer));
  call("LLVMDisposeMemoryBuffer", buffer);
  return file;
}

}  // namespace

std::vector<uint8_t> compile_if_vectorized(const std::string& module_text) {
  if (library() == nullptr) return {};
  static Ref machine = make_target_machine();
  Ref context = call<Ref>("LLVMContextCreate");
  Ref module = parse(context, kLayout + module_text);
  std::vector<uint8_t> file =
      optimize(module, machine) ? emit(module, machine) : std::vector<uint8_t>();
  call("LLVMContextDispose", context);  // And with it the module.
  return file;
}

}  // namespace bromo::llvm
