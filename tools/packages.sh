# shellcheck shell=bash
# The Debian and Ubuntu packages that pla needs, and how to get them. Other scripts source this.

library_packages=(libsimde-dev libjansson-dev zlib1g-dev libfast-float-dev
    libbenchmark-dev libcpuinfo-dev libcriterion-dev)
# The peers and the data of the benchmarks, which skip what is not there.
optional_packages=(libopenblas0-pthread libblis4-serial dataset-fashion-mnist)
# shellcheck disable=SC2034 # used by the scripts that source this
packages=(gcc g++ meson ninja-build pkgconf "${library_packages[@]}" "${optional_packages[@]}")
# shellcheck disable=SC2034 # likewise
bochs_packages=(bochs bochs-term bochsbios vgabios isolinux syslinux-common xorriso cpio)

apt_as_root() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@")
    if ((EUID == 0)); then
        "${command[@]}" >/dev/null
    else
        command -v sudo >/dev/null && sudo "${command[@]}" >/dev/null
    fi
}

# Installs those of the named packages that are missing. Without apt, it only names them. An
# optional one that cannot be had is left out.
install_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "There is no apt here. pla needs your system's equivalents of these Debian packages:"
        echo "  $*"
        return
    fi

    local package needed=() optional=()
    for package; do
        if [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) == *[ih]i\ * ]]; then
            continue
        elif [[ " ${optional_packages[*]} " == *" $package "* ]]; then
            optional+=("$package")
        else
            needed+=("$package")
        fi
    done

    local install=(apt_as_root install -y --no-install-recommends)
    # One broken source fails the update, and may have nothing to do with these packages.
    ((${#needed[@]} + ${#optional[@]} == 0)) || apt_as_root update || true
    if ((${#needed[@]})); then
        echo "Installing ${needed[*]}"
        if ! "${install[@]}" "${needed[@]}"; then
            echo "Packages are missing. As root, run: apt-get install ${needed[*]}" >&2
            return 1
        fi
    fi
    for package in "${optional[@]}"; do
        echo "Installing $package"
        "${install[@]}" "$package" || echo "Going on without $package, which is optional."
    done
}
