cmake_minimum_required(VERSION 3.25)
project(Bromo VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(BROMO_HOST_JDK /usr/lib/jvm/java-17-openjdk-amd64 CACHE PATH "The JDK that supplies the class library")

file(GLOB_RECURSE vm_sources CONFIGURE_DEPENDS src/*.cc)
add_library(bromo_vm OBJECT ${vm_sources})
target_include_directories(bromo_vm PUBLIC src)
target_include_directories(bromo_vm SYSTEM PUBLIC ${BROMO_HOST_JDK}/include ${BROMO_HOST_JDK}/include/linux)
# Daemon threads still run while the process exits, so nothing static is ever destroyed.
target_compile_options(bromo_vm PUBLIC -fno-exceptions -fno-rtti -fno-omit-frame-pointer
  -fno-c++-static-destructors -fno-strict-aliasing -Wall -Wextra -Werror -Wno-unused-parameter
  -Wno-invalid-offsetof -Wno-missing-designated-field-initializers -Wno-missing-field-initializers)

add_library(jvm SHARED)
target_link_libraries(jvm PRIVATE bromo_vm -static-libstdc++ -static-libgcc)
