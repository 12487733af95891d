# Builds against an installed veilfit: cmake -S examples/cpp -B DIR -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 4.4)
project(text_bayes CXX)

find_package(veilfit 0.1 REQUIRED)

set(CMAKE_CXX_STANDARD 23)
add_executable(text_bayes text_bayes.cpp)
target_link_libraries(text_bayes PRIVATE veilfit::veilfit)

add_executable(text_bayes_static text_bayes.cpp)
target_link_libraries(text_bayes_static PRIVATE veilfit::static)
