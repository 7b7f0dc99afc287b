pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

# Apart from the program, so that tests can parse a command line without running it.
add_library(fluence_options STATIC console.c film_flags.c flag_table.c flag_values.c options.c resume_flags.c)
target_link_libraries(fluence_options PUBLIC Fluence::fluence)

add_executable(fluence cameras.c help.c inspect.c json.c main.c merge.c outputs.c progress.c render.c summary.c view.c)
target_link_libraries(fluence PRIVATE fluence_options PkgConfig::JANSSON m)
set_target_properties(fluence PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
