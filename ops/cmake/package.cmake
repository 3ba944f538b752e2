# `cmake --install`, and the Debian package that `cpack` makes of the same files.
include(GNUInstallDirs)

install(TARGETS barricade)
install(FILES ops/deploy/barricade.service ops/deploy/barricade-audit.service
  ops/deploy/barricade-audit.timer DESTINATION lib/systemd/system)
# Examples only: an install never writes over an operator's own configuration.
install(DIRECTORY ops/deploy/ DESTINATION ${CMAKE_INSTALL_DATADIR}/barricade
  PATTERN *.service EXCLUDE PATTERN *.timer EXCLUDE PATTERN Dockerfile EXCLUDE)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
if(NOT system_llhttp_FOUND)
  # It is compiled in, so its licence goes with the program.
  install(FILES /usr/share/doc/node-llhttp/copyright TYPE DOC RENAME copyright.llhttp OPTIONAL)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "Barricade <root@localhost>" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "server for a pawn-and-wall race played for money")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Players join staked lobbies over REST and play over WebSocket. Winners are
paid in a double-entry ledger on PostgreSQL.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Symbols alone would allow older libraries, which lack options that we pass them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "adduser, ca-certificates, libcurl4 (>= 7.87), libpq5 (>= 15), libuv1 (>= 1.44)")
# `barricade dev` needs the server's programs. A node whose database is elsewhere does not.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "postgresql (>= 15)")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/ops/debian/*)
# Whatever the builder's umask.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(CPack)
