fluence_device_test(resume SOURCES test_resume.c ../render/session.c)
fluence_device_test(denoise SOURCES test_denoise.c ../render/session.c)
target_compile_definitions(test_denoise PRIVATE SKIP_EXIT_CODE=${skip_exit_code})
fluence_test(fingerprint SOURCES test_fingerprint.c ../render/session.c LIBRARIES test_support)

fluence_test(checkpoint_files SOURCES test_checkpoint_files.c LIBRARIES fluence_scene PkgConfig::XXHASH)
target_compile_definitions(test_checkpoint_files PRIVATE PROGRAM="$<TARGET_FILE:fluence>"
                                                         KEPT="${CMAKE_CURRENT_SOURCE_DIR}/version-1")
add_dependencies(test_checkpoint_files fluence)
