# Each NAME_fuzz.c is one target; fuzz.h says what it defines. Its line "// Uses: LAYER..." names
# what it links. Every target runs briefly under ctest, driven by sample.c. With BARRICADE_FUZZ,
# which tests/fuzz/run sets, it is linked with libFuzzer as well.
option(BARRICADE_FUZZ "Link the fuzz targets with libFuzzer (needs clang)" OFF)

file(GLOB sources CONFIGURE_DEPENDS *_fuzz.c)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  file(STRINGS ${source} uses REGEX "^// Uses: " LIMIT_COUNT 1)
  string(REPLACE "// Uses: " "" uses "${uses}")
  separate_arguments(uses)

  add_executable(${name}_sample ${source} sample.c)
  target_link_libraries(${name}_sample PRIVATE strict ${uses})
  add_test(NAME ${name}_sample COMMAND ${name}_sample)

  if(BARRICADE_FUZZ)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE strict ${uses} -fsanitize=fuzzer)
  endif()
endforeach()
