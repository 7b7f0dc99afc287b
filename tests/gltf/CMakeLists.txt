pkg_check_modules(GLTF_TEST_ENCODERS REQUIRED IMPORTED_TARGET draco libwebp stb)
find_package(meshoptimizer REQUIRED)
find_package(Ktx CONFIG QUIET)

add_library(gltf_test_model STATIC model.c draco_encoder.cpp)
target_include_directories(gltf_test_model PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(gltf_test_model PUBLIC fluence_gltf fluence_json_read PkgConfig::CMOCKA
                                             PkgConfig::GLTF_TEST_ENCODERS meshoptimizer::meshoptimizer)
target_link_libraries(gltf_test_model PUBLIC fluence_image $<TARGET_NAME_IF_EXISTS:KTX::ktx>)

foreach(topic demand files geometry materials nodes poses sharing)
  fluence_test(gltf_${topic} SOURCES test_${topic}.c LIBRARIES gltf_test_model)
endforeach()
target_link_libraries(test_gltf_materials PRIVATE fluence_prepare)

fluence_device_test(sequences BRUTE SOURCES test_sequences.c)
target_link_libraries(test_sequences PRIVATE gltf_test_model)
