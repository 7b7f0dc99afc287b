foreach(part bounds studio view)
  fluence_test(${part} SOURCES test_${part}.c LIBRARIES fluence_scene)
endforeach()
