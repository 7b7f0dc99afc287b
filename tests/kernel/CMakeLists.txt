foreach(name maths sampler distribution texture accumulate camera sky exact_power beam)
  fluence_test(${name} SOURCES test_${name}.c LIBRARIES test_support)
endforeach()
