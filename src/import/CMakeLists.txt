pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(IMAGE_CODECS REQUIRED IMPORTED_TARGET spng libdeflate libjpeg libwebp)
pkg_check_modules(EXR_CODEC REQUIRED IMPORTED_TARGET OpenEXR)

add_library(fluence_json STATIC json.c skim.c sweep.c)
target_link_libraries(fluence_json PUBLIC fluence_base PkgConfig::JANSSON)

add_library(fluence_image STATIC image.c png_filters.c png_stream.c png_truecolor.c)
target_link_libraries(fluence_image PUBLIC fluence_scene PRIVATE PkgConfig::IMAGE_CODECS)

find_package(Ktx CONFIG QUIET)
message(STATUS "KTX2 textures: ${Ktx_FOUND}")
target_compile_definitions(fluence_image PUBLIC FLUENCE_HAS_KTX=$<BOOL:${Ktx_FOUND}>)
if(Ktx_FOUND)
  target_sources(fluence_image PRIVATE ktx2.c)
  target_link_libraries(fluence_image PRIVATE KTX::ktx)
endif()

add_subdirectory(gltf)

add_library(fluence_import STATIC arrays.c assembly.c environment.c exr_reader.cpp hdr_reader.c load.c motion.c
                                  scene_demand.c scene_json.c scene_names.c spelling.c typed_json.c)
target_link_libraries(fluence_import PUBLIC fluence_scene
                                     PRIVATE fluence_gltf fluence_json fluence_json_read PkgConfig::EXR_CODEC)

target_sources(fluence_import PRIVATE camera_file.c lens_file.c shipped_lenses.c)
set(lenses ${CMAKE_CURRENT_SOURCE_DIR}/lenses)
set_source_files_properties(shipped_lenses.c PROPERTIES COMPILE_DEFINITIONS LENS_FOLDER="${lenses}"
                            OBJECT_DEPENDS "${lenses}/gauss.50mm.json;${lenses}/portrait.85mm.json")
