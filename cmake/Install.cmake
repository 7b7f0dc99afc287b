# `cmake --install`, by the components of docs/building.md. No installed file names the prefix, so it can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})

# Left to change a search path at installation, CMake ends the one in the build folder with an empty entry. That is the
# working folder, from which a download's libraries would then run. Libraries inside the checkout need CMAKE_BUILD_RPATH.
function(set_search_path target folder path component)
  if(CMAKE_SKIP_RPATH OR CMAKE_SKIP_INSTALL_RPATH)
    return()
  endif()
  set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON
                                             INSTALL_RPATH "${CMAKE_BUILD_RPATH};${PROJECT_BINARY_DIR};${path}")
  install(CODE "cmake_path(APPEND CMAKE_INSTALL_PREFIX [[${folder}]] $<TARGET_FILE_NAME:${target}> OUTPUT_VARIABLE file)
                file(RPATH_SET FILE \"\$ENV{DESTDIR}\${file}\" NEW_RPATH [[${path}]])" COMPONENT ${component})
endfunction()

function(install_program target component)
  if(TARGET ${target})
    install(TARGETS ${target} RUNTIME COMPONENT ${component})
    set_search_path(${target} ${CMAKE_INSTALL_BINDIR} $ORIGIN/${bin_to_lib} ${component})
    add_dependencies(installable ${target})
  endif()
endfunction()

add_custom_target(installable DEPENDS fluence_shared manual)
install_program(fluence program)
install_program(fluence-view viewer)
install_program(fluence-mpi mpi)

set(manual ${PROJECT_BINARY_DIR}/apps/manual)
set(share ${CMAKE_INSTALL_DATADIR})
install(FILES ${manual}/fluence.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT program)
install(FILES ${manual}/fluence.bash DESTINATION ${share}/bash-completion/completions RENAME fluence COMPONENT program)
install(FILES ${manual}/fluence.zsh DESTINATION ${share}/zsh/site-functions RENAME _fluence COMPONENT program)
install(FILES ${manual}/fluence.fish DESTINATION ${share}/fish/vendor_completions.d COMPONENT program)

install(FILES README.md DESTINATION ${share}/doc/fluence COMPONENT docs)
install(DIRECTORY docs examples DESTINATION ${share}/doc/fluence COMPONENT docs)

install(TARGETS fluence_shared EXPORT Fluence
        LIBRARY COMPONENT library NAMELINK_COMPONENT development
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
set_search_path(fluence_shared ${CMAKE_INSTALL_LIBDIR} $ORIGIN library)
install(DIRECTORY include/fluence TYPE INCLUDE COMPONENT development)

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Fluence)
write_basic_package_version_file(FluenceConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT Fluence NAMESPACE Fluence:: FILE FluenceConfig.cmake DESTINATION ${cmake_folder} COMPONENT development)
install(FILES ${PROJECT_BINARY_DIR}/FluenceConfigVersion.cmake DESTINATION ${cmake_folder} COMPONENT development)

file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/fluence.pc.in fluence.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/fluence.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT development)
