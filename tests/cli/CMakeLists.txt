pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

fluence_test(options SOURCES test_options.c LIBRARIES fluence_options)
target_include_directories(test_options PRIVATE ${PROJECT_SOURCE_DIR}/apps)

fluence_test(program SOURCES test_program.c LIBRARIES PkgConfig::JANSSON)
target_compile_definitions(test_program PRIVATE PROGRAM="$<TARGET_FILE:fluence>" TURNTABLE="$<TARGET_FILE:turntable>")
add_dependencies(test_program fluence turntable)
target_compile_definitions(test_options PRIVATE MANUAL="${PROJECT_SOURCE_DIR}/docs/command-line.md")
