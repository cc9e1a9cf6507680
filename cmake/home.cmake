# The `bromo` tool, and the JAVA_HOME that it makes from this build and the host JDK.

file(GLOB tool_sources CONFIGURE_DEPENDS tools/bromo/*.cc)
add_executable(bromo ${tool_sources})
target_compile_options(bromo PRIVATE ${bromo_warnings})
target_compile_definitions(bromo PRIVATE BROMO_VERSION="${PROJECT_VERSION}")
# The tool looks for the VM in ../lib/server, here as in an installed home.
set_target_properties(bromo PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/stage/bin)

add_custom_command(OUTPUT ${BROMO_HOME}/lib/server/libjvm.so
  COMMAND bromo install --quiet --jdk ${BROMO_HOST_JDK} ${BROMO_HOME}
  DEPENDS bromo jvm
  COMMENT "Making the JAVA_HOME ${BROMO_HOME}"
  VERBATIM)
add_custom_target(home ALL DEPENDS ${BROMO_HOME}/lib/server/libjvm.so)
