# shellcheck shell=bash
# The Debian and Ubuntu packages that pla needs, and how to get them. Other scripts source this.

library_packages=(libsimde-dev libjansson-dev zlib1g-dev libfast-float-dev libcsv-dev
    libbenchmark-dev libcpuinfo-dev libcriterion-dev)
# shellcheck disable=SC2034 # used by the scripts that source this
packages=(gcc g++ meson ninja-build pkgconf "${library_packages[@]}"
    libopenblas0-pthread libblis4-serial dataset-fashion-mnist)

# Installs those of the named packages that are missing. Without apt, it only names them.
install_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "There is no apt here. pla needs your system's equivalents of these Debian packages:"
        echo "  $*"
        return
    fi

    local package missing=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) == *[ih]i\ * ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        apt=(sudo "${apt[@]}")
    fi
    echo "Installing ${missing[*]}"
    # One broken source fails the update, and may have nothing to do with these packages.
    "${apt[@]}" update || true
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}
