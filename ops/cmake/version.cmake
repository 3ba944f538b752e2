# Run by barricade_version: writes VERSION and the commit of SOURCE into OUTPUT, if they changed.
set(commit "")
# A source archive may lie inside another project's checkout.
if(EXISTS ${SOURCE}/.git)
  execute_process(COMMAND git -C ${SOURCE} describe --always --dirty --abbrev=12 --exclude=*
    OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT [[
#include "ops/server/version.h"
const char barricade_version[] = "@VERSION@";
const char barricade_commit[] = "@commit@";
]] @ONLY)
