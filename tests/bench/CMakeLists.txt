add_executable(bench_floor EXCLUDE_FROM_ALL floor.cpp)
zaudit_link(bench_floor simdjson sqlite3)
