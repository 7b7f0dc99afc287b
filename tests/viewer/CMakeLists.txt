pkg_check_modules(VIEWER_STB REQUIRED IMPORTED_TARGET stb)
set(program_folder PROGRAM_FOLDER="$<TARGET_FILE_DIR:fluence>")

fluence_test(viewer_controller SOURCES test_controller.c LIBRARIES fluence_viewer_engine)

fluence_test(viewer_engine SOURCES test_engine.c LIBRARIES fluence_viewer_engine PkgConfig::VIEWER_STB)
target_compile_definitions(test_viewer_engine PRIVATE ${program_folder})
add_dependencies(test_viewer_engine fluence)

if(TARGET fluence-view)
  pkg_check_modules(XLIB REQUIRED IMPORTED_TARGET x11)
  fluence_test(viewer_window SOURCES desktop.c test_window.c LIBRARIES PkgConfig::XLIB PkgConfig::VIEWER_STB)
  target_compile_definitions(test_viewer_window PRIVATE ${program_folder})
  add_dependencies(test_viewer_window fluence fluence-view)
else()
  add_test(NAME viewer_window COMMAND sh -c "echo 'this build has no viewer'; exit ${skip_exit_code}")
  set_tests_properties(viewer_window PROPERTIES SKIP_RETURN_CODE ${skip_exit_code})
endif()
