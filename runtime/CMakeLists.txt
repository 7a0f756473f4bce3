# add_subdirectory(playprint), then target_link_libraries(game PRIVATE playprint).
# It is a static library, unless BUILD_SHARED_LIBS is on.
cmake_minimum_required(VERSION 3.16)
project(playprint C)

file(GLOB_RECURSE PLAYPRINT_SOURCES CONFIGURE_DEPENDS src/*.c)
add_library(playprint ${PLAYPRINT_SOURCES})
target_include_directories(playprint PUBLIC include PRIVATE src)
set_target_properties(playprint PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
                                           C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
if(BUILD_SHARED_LIBS)
  target_compile_definitions(playprint PRIVATE PLAYPRINT_EXPORTS)
endif()
if(NOT MSVC)
  # Fused multiplications would round differently on each processor.
  target_compile_options(playprint PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math)
  target_link_libraries(playprint PUBLIC m)
endif()
