cmake_minimum_required(VERSION 3.25)
project(barricade VERSION 0.2.0 LANGUAGES C)

option(BARRICADE_TESTS "Build the tests" OFF)
option(BARRICADE_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(BARRICADE_WERROR "Treat compiler warnings as errors" OFF)

include(ops/cmake/compiler.cmake)
include(ops/cmake/dependencies.cmake)
include(ops/cmake/layers.cmake)

# A layer is the C files of one folder, and may use only what stands after USES.
barricade_layer(engine/base USES PkgConfig::crypto PkgConfig::utf8proc)
barricade_layer(engine PARTS modes USES engine_base)
barricade_layer(engine/ai USES engine)
barricade_layer(engine/puzzles USES engine_ai)
barricade_layer(ledger/money USES engine_base)
barricade_layer(ledger/pg USES engine_base PkgConfig::uv PkgConfig::pq)
barricade_layer(ledger/reconcile/statement USES ledger_money)
barricade_layer(ledger PARTS books seal reports audit reconcile payments
  USES ledger_money ledger_reconcile_statement ledger_pg PkgConfig::crypto PkgConfig::jansson)
barricade_layer(lobby PARTS match seating USES engine ledger_money)
barricade_layer(lobby/runtime USES lobby)
barricade_layer(lobby/store USES lobby_runtime ledger_pg PkgConfig::jansson)
barricade_layer(lobby/accounts USES lobby ledger PkgConfig::crypto PkgConfig::jansson)
barricade_layer(lobby/audit USES lobby ledger)
barricade_layer(lobby/queue USES lobby_store)
barricade_layer(lobby/puzzles USES engine_puzzles ledger_pg PkgConfig::jansson)
barricade_layer(lobby/ratings USES ledger_pg)
barricade_layer(lobby/social USES lobby_accounts)
barricade_layer(lobby/arena USES lobby_accounts)
barricade_layer(api/net PARTS tls http ws
  USES engine_base PkgConfig::uv llhttp PkgConfig::ssl PkgConfig::crypto)
barricade_layer(api/client USES api_net PkgConfig::curl)
barricade_layer(api/auth USES api_client PkgConfig::crypto PkgConfig::jansson)
barricade_layer(api PARTS json rest routes ws jobs
  USES api_net api_auth lobby_store lobby_accounts lobby_audit lobby_puzzles lobby_queue
  lobby_ratings lobby_social lobby_arena)
barricade_layer(ops/log USES engine_base PkgConfig::uv PkgConfig::jansson)
barricade_layer(ops/devdb USES engine_base PkgConfig::uv PkgConfig::pq)
barricade_layer(ops/config USES api ops_log)
barricade_layer(ops/server USES ops_config engine_ai)
barricade_layer(ops/loadgen USES engine api_client PkgConfig::jansson)
barricade_layer(ops/cli USES ops_server ops_devdb ops_loadgen)

barricade_version(ops_server)

barricade_openapi(api)
barricade_embed(api web api/web/*.* RECURSE)

barricade_embed(ledger_pg migrations migrations/*.* RECURSE)
barricade_embed(ledger book_checks ledger/audit/checks/*.sql)
barricade_embed(ledger reconcile_entries ledger/reconcile/reconcile_entries.sql)
barricade_embed(ledger report_queries ledger/reports/queries/*.sql)
barricade_embed(lobby_audit match_checks lobby/audit/*.sql)
barricade_embed(lobby_audit chain_checks lobby/audit/chain/*.sql)

add_executable(barricade ops/main.c)
target_link_libraries(barricade PRIVATE ops_cli)

include(ops/cmake/package.cmake)

if(BARRICADE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
