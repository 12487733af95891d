# The installed libraries' names and symbols, and C programs built with pkg-config.
needs C cc pkg-config

version=$(pkg-config --modversion veilfit)
grep -F "#define VEILFIT_VERSION \"$version\"" "$PREFIX/include/veilfit.h"
readelf -d "$PREFIX/lib/libveilfit.so" | grep -F "soname: [libveilfit.so.${version%.*}]"
test -z "$(nm -Dj --defined-only "$PREFIX/lib/libveilfit.so" | grep -v ^veilfit_)"
test -z "$(nm -gj --defined-only "$PREFIX/lib/libveilfit.a" | grep -v ^veilfit_)"
test -z "$(grep -rIlF "$ROOT" "$PREFIX")"

mkdir examples
cp -r "$ROOT/examples/c" "$ROOT/examples/data" examples
cc -std=c23 -Iexamples/c/common examples/c/text_bayes.c $(pkg-config --cflags --libs veilfit) -o shared
LD_LIBRARY_PATH=$PREFIX/lib ./shared | tee output
grep -F "veilfit $version," output
grep -E '^ +weather +明天有暴雨' output

# The page's program is also C11, for a host that has not moved on.
awk -v language=c -f "$ROOT/tests/c/snippets.awk" "$ROOT/docs/c-api.md" >docs.c
cc -std=c11 docs.c $(pkg-config --cflags --libs --static veilfit | sed 's/-lveilfit/-l:libveilfit.a/') -o static
./static
