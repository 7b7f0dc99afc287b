add_executable(turntable turntable.c)
target_link_libraries(turntable PRIVATE Fluence::fluence m)
