cmake_minimum_required(VERSION 3.25)
project(Bromo VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(BROMO_HOST_JDK /usr/lib/jvm/java-17-openjdk-amd64 CACHE PATH
    "The JDK that supplies the class library")
set(BROMO_HOME ${CMAKE_BINARY_DIR}/jdk CACHE PATH "Where the build puts Bromo's JAVA_HOME")
option(BROMO_PRECOMPILE_HEADERS "Precompile the standard library's headers" OFF)
option(BROMO_BOOT_IMAGE "Give the JAVA_HOME a boot image" OFF)
option(BROMO_FUZZ "Add the libFuzzer targets, and the unit tests under sanitizers" OFF)

if(NOT EXISTS ${BROMO_HOST_JDK}/include/jni.h)
  message(FATAL_ERROR "${BROMO_HOST_JDK} is not a JDK. Set BROMO_HOST_JDK to an OpenJDK 17.")
endif()

include(cmake/vm.cmake)
include(cmake/home.cmake)
include(cmake/packages.cmake)
include(cmake/tests.cmake)
if(BROMO_FUZZ)
  include(cmake/sanitizers.cmake)
endif()
