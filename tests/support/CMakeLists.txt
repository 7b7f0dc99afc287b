add_library(test_support STATIC chi_square.c rendering.c scenes.c)
target_compile_definitions(test_support PRIVATE SKIP_EXIT_CODE=${skip_exit_code})
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_support PUBLIC fluence_render PkgConfig::CMOCKA)

fluence_test(chi_square SOURCES test_chi_square.c LIBRARIES test_support)
