# The `bromo` tool, and the JAVA_HOME that it makes from this build and the host JDK.

file(GLOB tool_sources CONFIGURE_DEPENDS tools/bromo/*.cc)
add_executable(bromo ${tool_sources})
target_include_directories(bromo PRIVATE src)
find_library(httplib_library cpp-httplib REQUIRED)
target_link_libraries(bromo PRIVATE ${httplib_library})
# Debian's cpp-httplib is built with these, and they change the layout of its classes.
target_compile_definitions(bromo PRIVATE
  CPPHTTPLIB_OPENSSL_SUPPORT CPPHTTPLIB_ZLIB_SUPPORT CPPHTTPLIB_BROTLI_SUPPORT)
# The inspector's page comes in through #embed.
target_compile_options(bromo PRIVATE ${bromo_warnings} -Wno-c23-extensions)
target_compile_definitions(bromo PRIVATE BROMO_VERSION="${PROJECT_VERSION}")
# The tool looks for the VM in ../lib/server, here as in an installed home.
set_target_properties(bromo PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/stage/bin)

if(NOT BROMO_BOOT_IMAGE)
  set(image_option --no-image)
endif()
file(GLOB training_sources CONFIGURE_DEPENDS tools/training/*.java)
foreach(source IN LISTS training_sources)
  cmake_path(GET source FILENAME name)
  configure_file(${source} stage/lib/server/training/${name} COPYONLY)
endforeach()

add_custom_command(OUTPUT ${BROMO_HOME}/lib/server/libjvm.so
  COMMAND bromo install --quiet ${image_option} --jdk ${BROMO_HOST_JDK} ${BROMO_HOME}
  DEPENDS bromo jvm ${training_sources}
  COMMENT "Making the JAVA_HOME ${BROMO_HOME}"
  VERBATIM)
add_custom_target(home ALL DEPENDS ${BROMO_HOME}/lib/server/libjvm.so)
