# Run by barricade_embed: writes FILES into OUTPUT as NUL-terminated C arrays.
set(arrays "")
set(names "")
set(texts "")
set(index 0)
foreach(file IN LISTS FILES)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${FOLDER} OUTPUT_VARIABLE name)
  string(APPEND arrays "static const unsigned char text_${index}[] = {${bytes}0};\n")
  string(APPEND names "\"${name}\", ")
  string(APPEND texts "(const char *)text_${index}, ")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE ${OUTPUT} "${arrays}"
  "const char *const ${SYMBOL}_names[] = {${names}0};\n"
  "const char *const ${SYMBOL}_texts[] = {${texts}0};\n")
