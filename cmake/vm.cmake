# The VM's code (bromo_vm) and the library that the Java launcher loads (jvm).

set(bromo_warnings -Wall -Wextra -Werror -Wno-unused-parameter -Wno-invalid-offsetof
  -Wno-missing-designated-field-initializers -Wno-missing-field-initializers)

file(GLOB_RECURSE vm_sources CONFIGURE_DEPENDS src/*.cc)
add_library(bromo_vm OBJECT ${vm_sources})
target_include_directories(bromo_vm PUBLIC src)
target_include_directories(bromo_vm SYSTEM PUBLIC
  ${BROMO_HOST_JDK}/include ${BROMO_HOST_JDK}/include/linux)
# Daemon threads still run while the process exits, so nothing static is ever destroyed.
target_compile_options(bromo_vm PUBLIC -fno-exceptions -fno-rtti -fno-omit-frame-pointer
  -fno-c++-static-destructors -fno-strict-aliasing -ffunction-sections -fdata-sections
  ${bromo_warnings})
set_source_files_properties(src/base/version.cc PROPERTIES
  COMPILE_DEFINITIONS BROMO_VERSION="${PROJECT_VERSION}")
if(BROMO_PRECOMPILE_HEADERS)
  target_precompile_headers(bromo_vm PRIVATE cmake/precompiled.h)
endif()

# Every page and relocation is paid for at each start, so the library needs only libc and libm.
set(jvm_exports ${CMAKE_CURRENT_LIST_DIR}/libjvm.map)
add_library(jvm SHARED)
target_link_libraries(jvm PRIVATE bromo_vm)
target_link_options(jvm PRIVATE -static-libstdc++ -static-libgcc
  LINKER:--version-script=${jvm_exports},--build-id=fast,-Bsymbolic,--gc-sections,--as-needed
  LINKER:-z,pack-relative-relocs,-z,noexecstack)
set_target_properties(jvm PROPERTIES
  LINK_DEPENDS ${jvm_exports}
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/stage/lib/server)
