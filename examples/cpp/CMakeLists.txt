cmake_minimum_required(VERSION 3.16)
project(clusters LANGUAGES C CXX)

find_package(bayora 0.1 REQUIRED)

add_executable(clusters clusters.cpp)
target_compile_features(clusters PRIVATE cxx_std_17)
target_link_libraries(clusters PRIVATE bayora::bayora) # or bayora::static
