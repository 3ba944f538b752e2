# Run by barricade_embed: writes FILES into OUTPUT as NUL-terminated C arrays.
set(arrays "")
set(names "")
set(texts "")
set(index 0)
set(sums "")
foreach(file IN LISTS FILES)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${FOLDER} OUTPUT_VARIABLE name)
  string(APPEND arrays "static const unsigned char text_${index}[] = {${bytes}0};\n")
  string(APPEND names "\"${name}\", ")
  string(APPEND texts "(const char *)text_${index}, ")
  # As text, which leaves out carriage returns.
  file(READ ${file} text)
  string(SHA256 sum "${name}\n${text}")
  string(APPEND sums ${sum})
  math(EXPR index "${index} + 1")
endforeach()
string(SHA256 checksum "${sums}")
file(WRITE ${OUTPUT} "${arrays}"
  "const char ${SYMBOL}_checksum[] = \"${checksum}\";\n"
  "const char *const ${SYMBOL}_names[] = {${names}0};\n"
  "const char *const ${SYMBOL}_texts[] = {${texts}0};\n")
