pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# barricade_tests(FOLDER USES target...)
# Each FOLDER/*_test.c is one cmocka program; the folder's other C files are linked into each.
# A program runs in tests/, so it finds its data by relative path.
function(barricade_tests folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  string(REPLACE / _ prefix ${folder})
  file(GLOB programs CONFIGURE_DEPENDS ${folder}/*_test.c)
  file(GLOB helpers CONFIGURE_DEPENDS ${folder}/*.c)
  list(FILTER helpers EXCLUDE REGEX "_test\\.c$")
  set(uses strict PkgConfig::cmocka ${arg_USES})
  if(helpers)
    add_library(${prefix} STATIC ${helpers})
    target_link_libraries(${prefix} PUBLIC ${uses})
    set(uses ${prefix})
  endif()
  foreach(program IN LISTS programs)
    cmake_path(GET program STEM name)
    add_executable(${prefix}_${name} ${program})
    target_link_libraries(${prefix}_${name} PRIVATE ${uses})
    add_test(NAME ${prefix}_${name} COMMAND ${prefix}_${name}
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  endforeach()
endfunction()

# Linking a layer whole, with only what it may use, fails if it calls anything else.
get_property(layers GLOBAL PROPERTY BARRICADE_LAYERS)
foreach(layer IN LISTS layers)
  add_executable(layer_${layer} layer.c)
  target_link_libraries(layer_${layer} PRIVATE
    -Wl,--whole-archive $<TARGET_FILE:${layer}> -Wl,--no-whole-archive ${layer})
endforeach()

barricade_tests(unit/engine USES engine PkgConfig::jansson)
barricade_tests(unit/puzzle USES unit_engine lobby_puzzles)
barricade_tests(unit/ai USES engine_ai)
barricade_tests(unit/ledger USES ledger_money)
barricade_tests(unit/statement USES ledger_reconcile)
barricade_tests(unit/books USES ledger_reports)
barricade_tests(unit/lobby USES lobby lobby_ratings lobby_social)
barricade_tests(unit/store USES lobby_store)
barricade_tests(unit/net USES api_net)
barricade_tests(integration/net USES api_client)
barricade_tests(unit/auth USES api_auth)
barricade_tests(integration/auth USES unit_auth ssl)
barricade_tests(unit/api USES api)

add_executable(echo_server echo/echo_server.c)
target_link_libraries(echo_server PRIVATE api_net)

add_subdirectory(fuzz)

# A throwaway PostgreSQL.
file(GLOB database_sources CONFIGURE_DEPENDS integration/support/*.c)
add_library(test_database STATIC ${database_sources})
target_link_libraries(test_database PUBLIC ledger_pg ops_devdb PkgConfig::cmocka)

barricade_tests(unit/ops USES ops_cli)
barricade_tests(integration/ops USES test_database ops_cli)
barricade_tests(integration/pg USES test_database)
barricade_tests(integration/ledger USES test_database lobby_store lobby_audit ledger_books)
target_link_libraries(integration_ledger_audit_command_test PRIVATE ops_cli)
barricade_tests(unit/audit USES lobby_audit)
add_executable(audit_games bench/audit_games.c)
target_link_libraries(audit_games PRIVATE engine)
file(GLOB peer_load_sources CONFIGURE_DEPENDS bench/peer_load/*.c)
add_executable(peer_load ${peer_load_sources}
  ${PROJECT_SOURCE_DIR}/ops/cli/arguments.c)
target_link_libraries(peer_load PRIVATE ops_loadgen)
add_executable(computer_match bench/computer/match.c)
target_link_libraries(computer_match PRIVATE unit_ai)
add_executable(computer_train bench/computer/train.c bench/computer/fit.c)
target_link_libraries(computer_train PRIVATE engine_ai m)
add_custom_target(bench DEPENDS barricade audit_games computer_match computer_train peer_load)

barricade_tests(sim USES lobby_runtime)
# The audit's replay is pure, though the rest of its layer needs PostgreSQL.
foreach(name replay transcript)
  target_sources(sim PRIVATE ${PROJECT_SOURCE_DIR}/lobby/audit/${name}.c)
endforeach()
add_executable(simulate sim/program/simulate.c)
target_link_libraries(simulate PRIVATE sim)
barricade_tests(integration/store USES sim lobby_store test_database)
