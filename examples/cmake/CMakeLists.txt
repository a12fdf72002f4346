cmake_minimum_required(VERSION 3.16)
project(corners CXX)

find_package(pla 1.0 REQUIRED)

add_executable(corners corners.cpp)
target_compile_features(corners PRIVATE cxx_std_17)
target_link_libraries(corners PRIVATE pla::pla)
