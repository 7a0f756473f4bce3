cmake_minimum_required(VERSION 3.16)
project(bot C)

set(PLAYPRINT ${CMAKE_CURRENT_SOURCE_DIR}/../../runtime CACHE PATH "What `playprint runtime` wrote")
add_subdirectory(${PLAYPRINT} playprint)
add_executable(bot bot.c)
target_link_libraries(bot PRIVATE playprint)
