# These see only what a user does: the public headers and the shared library.
add_library(library_fixtures STATIC fixtures.c)
target_include_directories(library_fixtures PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(library_fixtures PUBLIC fluence_shared PkgConfig::CMOCKA)

fluence_test(normalize SOURCES test_normalize.c LIBRARIES library_fixtures)
fluence_test(sources SOURCES test_sources.c LIBRARIES library_fixtures)

# Turkish has a decimal comma, and its capital I is not that of i.
add_custom_command(OUTPUT tr_TR/LC_NUMERIC COMMAND localedef -i tr_TR -f ISO-8859-9 ./tr_TR)
fluence_test(host SOURCES test_host.c ${CMAKE_CURRENT_BINARY_DIR}/tr_TR/LC_NUMERIC LIBRARIES library_fixtures)
target_compile_definitions(test_host PRIVATE LOCALE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")

fluence_device_test(callbacks SOURCES test_callbacks.c)
fluence_test(shared_sky SOURCES test_shared_sky.c LIBRARIES fluence_render)

# A program that was not built with the sanitizers cannot load a library that was.
if(CMAKE_C_FLAGS MATCHES "-fsanitize")
  message(STATUS "Tests of the installation and of Python: OFF under sanitizers")
  return()
endif()

add_test(NAME installation COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installation ${PROJECT_BINARY_DIR})

find_program(FLUENCE_PYTHON python3 HINTS /usr/bin REQUIRED DOC "A Python with NumPy, for the tests")
add_test(NAME python COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/python ${FLUENCE_PYTHON} $<TARGET_FILE:fluence_shared>
                             $<TARGET_FILE:fluence>)
