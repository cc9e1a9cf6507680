# `cmake --install` and the packages. A package holds only Bromo's own files. The rest of a home
# belongs to the host JDK, so `bromo install` adds it on the machine where the home is used.

set(installed_home lib/jvm/bromo)
install(TARGETS bromo DESTINATION ${installed_home}/bin COMPONENT files)
install(TARGETS jvm DESTINATION ${installed_home}/lib/server COMPONENT files)
install(FILES ${training_sources} DESTINATION ${installed_home}/lib/server/training COMPONENT files)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/bromo COMPONENT files)
install(DIRECTORY docs DESTINATION share/doc/bromo COMPONENT files)
install(DIRECTORY examples DESTINATION share/doc/bromo USE_SOURCE_PERMISSIONS COMPONENT files)
file(CREATE_LINK ../${installed_home}/bin/bromo ${CMAKE_BINARY_DIR}/bromo SYMBOLIC)
install(FILES ${CMAKE_BINARY_DIR}/bromo DESTINATION bin COMPONENT files)

install(CODE "
  set(home \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${installed_home}\")
  execute_process(COMMAND \"\${home}/bin/bromo\" install --jdk [[${BROMO_HOST_JDK}]] \"\${home}\"
    COMMAND_ERROR_IS_FATAL ANY)"
  COMPONENT home)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_INSTALL_CMAKE_PROJECTS ${CMAKE_BINARY_DIR} Bromo files /)
set(CPACK_PACKAGE_NAME bromo)
set(CPACK_PACKAGE_FILE_NAME bromo-${PROJECT_VERSION}-linux-x86_64)
set(CPACK_PACKAGE_CONTACT "The Bromo project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Java virtual machine that starts hot")
set(CPACK_PACKAGE_DESCRIPTION
  "Runs programs on the stock OpenJDK class library, and remembers what it compiled.")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION java)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "openjdk-17-jdk-headless, libdeflate0")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libllvm19)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libzydis4.0)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA packaging/debian/*)
include(CPack)
