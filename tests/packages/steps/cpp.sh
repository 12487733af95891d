# A C++ program built with CMake, against the shared library and the static one, from a prefix that has moved.
needs C++ c++ cmake

cp -r "$ROOT/examples/cpp" source
cp -a "$PREFIX" moved
cmake -S source -B build -DCMAKE_PREFIX_PATH="$PWD/moved" -DCMAKE_CXX_FLAGS='-Wall -Wextra -Werror'
cmake --build build
ldd build/text_bayes | grep -F "$PWD/moved/lib/libveilfit.so"

printf 'weather: More rain tonight\ncooking: 炖汤\n' >expected
build/text_bayes | diff expected -
rm -r moved
build/text_bayes_static | diff expected -
