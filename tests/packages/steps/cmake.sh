# What find_package accepts, and the language standard that its targets bring.
needs CMake cc c++ cmake pkg-config

version=$(pkg-config --modversion veilfit)
abi=${version%.*}

# Prints 1 if find_package finds veilfit with these arguments, and else 0.
found() {
    mkdir -p request
    cat >request/CMakeLists.txt <<END
cmake_minimum_required(VERSION 4.4)
project(request NONE)
find_package(veilfit $* QUIET)
file(WRITE answer "\${veilfit_FOUND}")
END
    cmake --fresh -S request -B request/build -DCMAKE_PREFIX_PATH="$PREFIX" >&2 && cat request/answer
}
for request in '' "$abi" "$version EXACT" "$abi...<99" '0.0.1...<99' "0.0.1...$version"; do
    test "$(found "$request")" = 1
done
for request in 0.0.1 99 "$version.1" "$version.1...99" '0.0.1...0.0.9' "0.0.1...<$version"; do
    test "$(found "$request")" = 0
done

# Builds and runs a project in one language, which asks for an older standard than veilfit.hpp needs.
run_host() {
    local language=$1 standard=$2 source=$3
    cat >"$language/CMakeLists.txt" <<END
cmake_minimum_required(VERSION 3.16)
project(host $language)
find_package(veilfit $abi REQUIRED)
set(CMAKE_${language}_STANDARD $standard)
add_executable(host $source)
target_link_libraries(host PRIVATE veilfit::veilfit)
END
    cmake -S "$language" -B "$language/build" -DCMAKE_PREFIX_PATH="$PREFIX"
    cmake --build "$language/build"
    "$language/build/host"
}
mkdir C CXX
printf '#include <veilfit.h>\nint main(void) { return veilfit_threads() == 0; }\n' >C/host.c
printf '#include <veilfit.hpp>\nint main() { return veilfit::threads() == 0; }\n' >CXX/host.cpp
run_host C 99 host.c
run_host CXX 17 host.cpp
