# A parent whose flags would change the results, and stop at any warning, if they reached pla.
cmake_minimum_required(VERSION 3.16)
project(parent C)

include(FetchContent)
add_compile_options(-Ofast -ffp-contract=fast -march=native -Wall -Wpedantic -Werror)
FetchContent_Declare(pla GIT_REPOSITORY "${REPOSITORY}" GIT_TAG "${COMMIT}")
FetchContent_MakeAvailable(pla)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")

add_executable(search "${pla_SOURCE_DIR}/examples/search/search.c")
target_link_libraries(search PRIVATE pla::pla)

set(support "${pla_SOURCE_DIR}/tests/support")
add_executable(fingerprint "${pla_SOURCE_DIR}/tests/core/fingerprint.c"
               "${support}/oracle.c" "${support}/policies.c" "${support}/problems.c")
target_include_directories(fingerprint PRIVATE
                           "${pla_SOURCE_DIR}" "${pla_SOURCE_DIR}/src" "${support}")
target_compile_options(fingerprint PRIVATE -ffp-contract=off)
target_link_libraries(fingerprint PRIVATE pla::pla)
