# shellcheck shell=bash disable=SC2034 # .ci/run sources this, and reads the two lists
# What a user of the libraries would do. Each check runs in an empty folder, and stops at its first
# error. Those in the first list are given an installed prefix.

installed_checks=(libraries_are_versioned only_the_api_is_exported
    static_libraries_define_only_pla_names libpla_needs_only_the_c_library
    libpla_never_prints_or_exits headers_compile_alone examples_link_by_pkg_config
    examples_link_statically cmake_finds_a_moved_prefix
    programs_run_from_a_moved_prefix)
source_checks=(subproject_from_git_in_a_debug_parent subproject_in_a_fast_math_parent
    archive_builds_the_library_alone)

checkout=$PWD
warnings=(-Wall -Wextra -Wconversion -Wpedantic -Werror)

# prints NAME COMMAND...: the output must be that of tests/install/expected/NAME.
prints() {
    "${@:2}" | diff -u "$checkout/tests/install/expected/$1" -
}

# Fails, and shows them, if standard input has any lines that the pattern does not match.
only() {
    awk -v pattern="$1" '$0 !~ pattern { print "unexpected: " $0; bad = 1 } END { exit bad || !NR }'
}

libraries_are_versioned() {
    local name version
    version=$(PKG_CONFIG_PATH=$1/lib/pkgconfig pkg-config --modversion pla)
    for name in libpla libpla-io; do
        ls "$1/lib/$name".{a,so,"so.$version"}
        readelf -d "$1/lib/$name.so" | grep -F "soname: [$name.so.${version%%.*}]"
    done
}

only_the_api_is_exported() {
    cat "$1"/include/pla/*.h | tr '\n' ' ' | grep -oE 'PLA_API [a-z][^(;]*\(' |
        grep -oE '\w+\($' | tr -d '(' | sort >declared
    nm -D --defined-only -j "$1"/lib/libpla{,-io}.so | sort >exported
    only '^pla_' <exported
    diff -u declared exported
}

# Hidden names still take part in a static link, where they could clash with the application's.
static_libraries_define_only_pla_names() {
    nm -g --defined-only "$1"/lib/libpla{,-io}.a | awk 'NF == 3 && $2 !~ /[WVu]/ { print $3 }' |
        only '^pla_'
}

libpla_needs_only_the_c_library() {
    objdump -p "$1/lib/libpla.so" | awk '$1 == "NEEDED" { print $2 }' |
        only '^(libc|libm|libpthread|ld-linux.*)[.]so'
}

libpla_never_prints_or_exits() {
    nm -D --undefined-only -j "$1/lib/libpla.so" >imported
    ! grep -E '^_*(v?[fd]?printf|f?puts|f?write|perror|f?open|exit|abort|assert_fail)(64|_chk)?@' imported
}

headers_compile_alone() {
    local header compiler
    for header in "$checkout"/include/pla/*.h; do
        echo "#include <pla/${header##*/}>" >alone
        for compiler in {gcc,clang}' -x c -std=c11' {g++,clang++}' -x c++ -std=c++11'; do
            $compiler "${warnings[@]}" -I"$1/include" -fsyntax-only alone
        done
    done
}

# link_programs PREFIX PKG_CONFIG_OPTIONS [CC_OPTION...]
link_programs() {
    local program flags
    cp "$checkout"/examples/{kernels,train}/*.c "$checkout/tests/install/reader.c" .
    for program in kernels:pla train:pla reader:pla-io; do
        flags=$(PKG_CONFIG_PATH=$1/lib/pkgconfig xargs pkg-config "${program#*:}" <<<"$2")
        program=${program%:*}
        xargs cc -std=c11 "${warnings[@]}" "${@:3}" "$program.c" -o "$program" <<<"$flags"
        prints "$program" "./$program"
    done
}

examples_link_by_pkg_config() {
    link_programs "$1" '--cflags --libs' -Wl,-rpath,"$1/lib"
}

examples_link_statically() {
    link_programs "$1" '--cflags --libs --static' -static
}

cmake_finds_a_moved_prefix() {
    local static
    cp -a "$1" moved
    cp "$checkout"/examples/cmake/* "$checkout/tests/install/reader.c" .
    cat >>CMakeLists.txt <<EOF
enable_language(C)
add_executable(reader reader.c)
target_link_libraries(reader PRIVATE pla::io)
EOF
    for static in OFF ON; do
        cmake -B $static -DCMAKE_PREFIX_PATH="$PWD/moved" -Dpla_USE_STATIC_LIBS=$static \
            -DCMAKE_CXX_FLAGS="${warnings[*]}"
        cmake --build $static
        prints corners $static/corners
        prints reader $static/reader
    done
    ldd OFF/corners | grep -F "$PWD/moved/lib/libpla.so"
    rm -r moved
    prints reader ON/reader
}

programs_run_from_a_moved_prefix() {
    local program
    cp -a "$1" moved
    for program in pla pla-bench; do
        ldd moved/bin/$program | awk '/libpla/ { print $3 }' | only "^$PWD/moved/"
        ls moved/share/man/man1/$program.1
    done
    printf '3,3,yes\n4,3,yes\n1,1,no\n' >points.csv
    moved/bin/pla train points.csv -o model.json
    moved/bin/pla predict model.json points.csv | diff <(cut -d, -f3 points.csv) -
    moved/bin/pla-bench --benchmark_list_tests | grep -c dot
}

# embed MESON_OPTION...: builds a parent project around the last commit, fetched by a wrap.
embed() {
    cp "$checkout"/tests/install/parent/* "$checkout/examples/train/train.c" .
    mkdir subprojects
    cat >subprojects/pla.wrap <<EOF
[wrap-git]
url = file://$checkout
revision = head
depth = 1

[provide]
dependency_names = pla, pla-io
EOF
    meson setup build --force-fallback-for pla "$@"
    meson compile -C build ./train
    prints train build/train
}

subproject_from_git_in_a_debug_parent() {
    embed --buildtype debug -Dpla:default_library=static
}

subproject_in_a_fast_math_parent() {
    embed --buildtype release -Dflags=-Ofast,-ffast-math,-ffp-contract=fast,-march=native \
        -Dpla:tests=enabled
    meson test -C build --suite pla:portable --verbose
    ninja -C build "$(realpath -m --relative-to build build/subprojects/pla/src/io/libpla-io.so)"
    nm build/subprojects/pla/src/*/libpla*.so >symbols
    ! grep set_fast_math symbols
}

# With no C++ compiler and no library that pkg-config can find, the other parts must step aside.
archive_builds_the_library_alone() {
    git clone -q "$checkout" clone
    meson setup packing clone -D{io,cli,bench,tests}=disabled
    meson dist -C packing --no-tests --formats gztar
    tar -xf packing/meson-dist/pla-*.tar.gz
    CXX=false PKG_CONFIG_LIBDIR=$PWD CMAKE=false meson setup build pla-*/ --prefix "$PWD/prefix" --libdir lib
    meson install -C build
    cc "$checkout/examples/train/train.c" -Iprefix/include prefix/lib/libpla.a -lm -pthread -o train
    prints train ./train
}
