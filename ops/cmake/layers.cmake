# barricade_layer(FOLDER [PARTS subfolder...] [USES target...])
# Makes a static library of the C files in FOLDER and its PARTS, which may call each other.
# lobby/runtime becomes the target lobby_runtime.
function(barricade_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PARTS;USES")
  string(REPLACE / _ target ${folder})
  set(root ${PROJECT_SOURCE_DIR}/${folder})
  list(TRANSFORM arg_PARTS REPLACE ".+" "${root}/\\0/*.c")
  file(GLOB sources CONFIGURE_DEPENDS ${root}/*.c ${arg_PARTS})
  add_library(${target} STATIC ${sources})
  target_link_libraries(${target} PUBLIC strict ${arg_USES})
  set_property(GLOBAL APPEND PROPERTY BARRICADE_LAYERS ${target})
endfunction()

# barricade_embed(TARGET SYMBOL PATTERN [RECURSE] [EXCLUDE regex])
# Builds the files that match PATTERN into TARGET, in name order, as
#   const char *const SYMBOL_names[], *const SYMBOL_texts[], SYMBOL_checksum[];
# Both arrays end with NULL. With RECURSE it takes subfolders too, and a name is a relative path.
# EXCLUDE leaves out the names that match.
function(barricade_embed target symbol pattern)
  cmake_parse_arguments(PARSE_ARGV 3 embed RECURSE EXCLUDE "")
  set(glob GLOB)
  if(embed_RECURSE)
    set(glob GLOB_RECURSE)
  endif()
  set(pattern ${PROJECT_SOURCE_DIR}/${pattern})
  cmake_path(GET pattern PARENT_PATH folder)
  file(${glob} files RELATIVE ${folder} CONFIGURE_DEPENDS ${pattern})
  if(embed_EXCLUDE)
    list(FILTER files EXCLUDE REGEX "${embed_EXCLUDE}")
  endif()
  list(TRANSFORM files PREPEND ${folder}/)
  embed_files(${target} ${symbol} ${folder} "${files}")
endfunction()

# barricade_openapi(TARGET)
# Joins api/openapi/*.json into openapi.json in the build folder, and embeds that as `openapi`.
function(barricade_openapi target)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/api/openapi/*.json)
  set(output ${PROJECT_BINARY_DIR}/openapi.json)
  set(script ${PROJECT_SOURCE_DIR}/ops/cmake/openapi.cmake)
  # The folder's own time changes when a file is removed.
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -P ${script}
    DEPENDS ${files} ${PROJECT_SOURCE_DIR}/api/openapi ${script}
    VERBATIM)
  embed_files(${target} openapi ${PROJECT_BINARY_DIR} ${output})
endfunction()

function(embed_files target symbol folder files)
  set(output ${PROJECT_BINARY_DIR}/embedded/${symbol}.c)
  set(script ${PROJECT_SOURCE_DIR}/ops/cmake/embed.cmake)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DSYMBOL=${symbol} "-DFILES=${files}" -DOUTPUT=${output}
      -DFOLDER=${folder} -P ${script}
    DEPENDS ${files} ${script}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()

# barricade_version(TARGET)
# Builds what ops/server/version.h declares into TARGET. Every build asks git for the commit.
function(barricade_version target)
  set(output ${PROJECT_BINARY_DIR}/embedded/version.c)
  add_custom_target(version
    COMMAND ${CMAKE_COMMAND} -DVERSION=${PROJECT_VERSION} -DSOURCE=${PROJECT_SOURCE_DIR}
      -DOUTPUT=${output} -P ${PROJECT_SOURCE_DIR}/ops/cmake/version.cmake
    BYPRODUCTS ${output}
    VERBATIM)
  add_dependencies(${target} version)
  target_sources(${target} PRIVATE ${output})
endfunction()
