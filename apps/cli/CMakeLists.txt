pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(BATCH_HASH REQUIRED IMPORTED_TARGET libxxhash>=0.8)

# The command line and the files that it names, for every program that takes these flags.
add_library(fluence_options STATIC batch_flags.c cameras.c console.c film_flags.c flag_table.c flag_values.c json.c
                                   options.c outputs.c paths.c progress.c resume_flags.c summary.c)
target_link_libraries(fluence_options PUBLIC Fluence::fluence PkgConfig::JANSSON m)

# What fluence and fluence-mpi share.
add_library(fluence_commands STATIC
  help.c inspect.c merge.c program.c render.c view.c
  batch/batch.c batch/folder.c batch/hashes.c batch/history.c batch/inputs.c batch/journal.c batch/names.c batch/plan.c
  batch/process.c batch/record.c batch/settings.c batch/supervisor.c batch/viewpoints.c batch/worker.c)
target_include_directories(fluence_commands PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(fluence_commands PUBLIC fluence_options PRIVATE PkgConfig::BATCH_HASH Threads::Threads)

add_executable(fluence main.c)
target_link_libraries(fluence PRIVATE fluence_commands)
set_target_properties(fluence PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
