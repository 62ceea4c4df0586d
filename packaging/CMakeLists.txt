# `cmake --install` installs both components; `cpack` makes a Debian package of each.
include(GNUInstallDirs)

# Installs a program, with its man page and completions, as the component of its name.
function(zaudit_install_program name)
  set(made ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_custom_command(OUTPUT ${made}.1.gz ${made}.bash ${made}.zsh DEPENDS ${name}
    COMMAND ${name} manual --format man --output ${made}.1
    COMMAND gzip -9nf ${made}.1
    COMMAND ${name} manual --format bash --output ${made}.bash
    COMMAND ${name} manual --format zsh --output ${made}.zsh)
  add_custom_target(${name}-manual ALL DEPENDS ${made}.1.gz)

  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME ${name})
  install(TARGETS ${name})
  install(FILES ${made}.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${made}.bash RENAME ${name}
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install(FILES ${made}.zsh RENAME _${name}
    DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
  install(FILES ../LICENSE RENAME copyright DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/${name})
  install(FILES ${ARGN} DESTINATION lib/systemd/system)
endfunction()

zaudit_install_program(zaudit systemd/zaudit.service systemd/zaudit.timer)
zaudit_install_program(zaudit-collect systemd/zaudit-announce.service)

install(FILES ../README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT zaudit)
install(DIRECTORY ../docs ../examples DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT zaudit
  USE_SOURCE_PERMISSIONS)
install(FILES zaudit.cron zaudit-alerts.yml DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples
  COMPONENT zaudit)

set(CPACK_PACKAGE_CONTACT "The zaudit project" CACHE STRING "The packages' Maintainer field")
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
  GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_ZAUDIT_PACKAGE_NAME zaudit)
set(CPACK_DEBIAN_ZAUDIT_DESCRIPTION
  "Checks every link against the plan, from LLDP and port facts, and reports
miscabled, missing and extra cables with the steps that mend them.")
set(CPACK_DEBIAN_ZAUDIT_PACKAGE_DEPENDS passwd)
set(CPACK_DEBIAN_ZAUDIT_PACKAGE_RECOMMENDS "ca-certificates, openssh-client")
set(CPACK_DEBIAN_ZAUDIT_PACKAGE_SUGGESTS "ethtool, lldpd")
set(CPACK_DEBIAN_ZAUDIT_PACKAGE_CONTROL_EXTRA
  ${CMAKE_CURRENT_SOURCE_DIR}/debian/postinst ${CMAKE_CURRENT_SOURCE_DIR}/debian/prerm)

set(CPACK_DEBIAN_ZAUDIT-COLLECT_PACKAGE_NAME zaudit-collect)
set(CPACK_DEBIAN_ZAUDIT-COLLECT_DESCRIPTION
  "The collector for GPU hosts. It writes a host's neighbours, ports and GPUs
to a file for zaudit, and sends LLDP where there is no lldpd.")
set(CPACK_DEBIAN_ZAUDIT-COLLECT_PACKAGE_RECOMMENDS ethtool)
set(CPACK_DEBIAN_ZAUDIT-COLLECT_PACKAGE_SUGGESTS lldpd)
set(CPACK_DEBIAN_ZAUDIT-COLLECT_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/debian/prerm)

include(CPack)
