# shellcheck shell=bash disable=SC2034 # .ci/run sources this, and reads the two lists
# What a user of the libraries would do. Each check runs in an empty folder, and stops at its first
# error. Those in the first list are given an installed prefix.

installed_checks=(libraries_are_versioned only_the_api_is_exported
    static_libraries_define_only_pla_names libpla_needs_only_the_c_library
    libpla_never_prints_or_exits headers_compile_alone examples_link_by_pkg_config
    examples_link_statically one_kernel_adds_little_code cmake_finds_a_moved_prefix
    cmake_honours_components_and_ranges programs_run_from_a_moved_prefix)
source_checks=(subproject_from_git_in_a_debug_parent subproject_in_a_fast_math_parent
    cmake_fetches_into_a_fast_math_parent archive_builds_the_library_alone
    only_optional_packages_may_be_missing)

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
    cp "$checkout"/examples/{kernels,search,train}/*.c "$checkout/tests/install/reader.c" .
    for program in kernels:pla search:pla train:pla reader:pla-io; do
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

one_kernel_adds_little_code() {
    local call bytes=()
    for call in 0 'pla_dot_f32((size_t)n, x, x)'; do
        echo "#include <pla/kernels.h>
            float x[9]; int main(int n, char **v) { return $call; }" >one.c
        cc -O2 -static -Wl,--gc-sections -I"$1/include" one.c "$1/lib/libpla.a" -lm -o one
        bytes+=("$(size one | awk 'NR == 2 { print $1 + $2 }')")
    done
    echo "pla_dot_f32 adds $((bytes[1] - bytes[0])) bytes"
    ((bytes[1] - bytes[0] < 200000))
}

# finds ANSWER ARGUMENTS: whether find_package(pla ARGUMENTS) finds the prefix `copy`.
finds() {
    rm -rf build
    printf '%s\n' 'cmake_minimum_required(VERSION 3.19)' 'project(p NONE)' \
        "find_package(pla $2 QUIET PATHS \"$PWD/copy\" NO_DEFAULT_PATH)" \
        'if(pla_FOUND)' 'message(STATUS found=yes)' 'else()' 'message(STATUS found=no)' 'endif()' \
        >CMakeLists.txt
    cmake -B build | grep -x -- "-- found=$1"
}

cmake_honours_components_and_ranges() {
    local version
    version=$(PKG_CONFIG_PATH=$1/lib/pkgconfig pkg-config --modversion pla)
    cp -a "$1" copy
    finds yes "0.5...$version"
    finds yes "$version...<99"
    finds no "0.5...<$version"
    finds no "$version.1...99"
    finds yes 'COMPONENTS io'
    finds no 'COMPONENTS unknown'
    rm copy/lib/libpla-io.*
    finds no 'COMPONENTS io'
    finds yes 'OPTIONAL_COMPONENTS io'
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

cmake_fetches_into_a_fast_math_parent() {
    CXX=false cmake -S "$checkout/tests/install/cmake_parent" -B build \
        -DREPOSITORY="file://$checkout" -DCOMMIT="$(git -C "$checkout" rev-parse HEAD)"
    cmake --build build --parallel "$(nproc)"
    prints search build/search
    build/fingerprint
}

# These stand in for a system that has no package, and can install any but $absent.
only_optional_packages_may_be_missing() {
    mkdir bin
    # shellcheck disable=SC2016 # the stand-in expands these
    printf '#!/bin/sh\n%s\n' 'case "$*" in *"$absent"*) exit 100 ;; esac' >bin/apt-get
    printf '#!/bin/sh\n%s\n' 'exit 1' >bin/dpkg-query
    printf '#!/bin/sh\n%s\n' 'exec "$@"' >bin/sudo
    chmod +x bin/*
    PATH=$PWD/bin:$PATH absent=libblis4-serial install_packages meson libblis4-serial
    ! PATH=$PWD/bin:$PATH absent=meson install_packages meson libblis4-serial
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
