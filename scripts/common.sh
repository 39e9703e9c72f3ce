# shellcheck shell=bash
# Shared by the scripts beside it. Sourcing it sets $root and $build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build

# shellcheck disable=SC2034
test_packages=(libgtest-dev libgmock-dev libbenchmark-dev xvfb xauth libgl1-mesa-dri ffmpeg python3 pulseaudio
  pulseaudio-utils python3-dev python3-numpy python3-scipy python3-pytest pybind11-dev libdlpack-dev)
# The Python that those packages are for, which need not be the first on the path.
# shellcheck disable=SC2034
python_options=(-DHOPSCOPE_PYTHON=ON -DPython_EXECUTABLE=/usr/bin/python3)
# A name may offer alternatives with |, for packages that releases name differently. The first that exists is installed.
build_packages=(g++ cmake ninja-build pkg-config qt6-base-dev 'qt6-charts-dev|libqt6charts6-dev'
  'qt6-svg-dev|libqt6svg6-dev' qt6-multimedia-dev qt6-qpa-plugins libgl-dev libsndfile1-dev libflac-dev libfftw3-dev libhwy-dev
  libogg-dev libpulse-dev libsoxr-dev libisal-dev libfmt-dev libcli11-dev nlohmann-json3-dev libpugixml-dev
  libglib2.0-dev libmatio-dev libarchive-dev libliquid-dev libeigen3-dev fonts-dejavu-core)
# Debian 12 keeps Qt's OpenGL headers apart; later releases have them in qt6-base-dev.
split_opengl='libqt6opengl6-dev|qt6-base-dev'
# Debian 13 keeps the plugin that draws the icon apart; earlier releases have it in the library.
build_packages+=('qt6-svg-plugins|libqt6svg6')

# Releases that are known to lack Qt 6.4 or CMake 3.25.
refuse_old_release() {
  local id version
  # shellcheck disable=SC1091
  read -r id version < <(source /etc/os-release 2>/dev/null && echo "$ID ${VERSION_ID:-99}") || return 0
  if [[ $id == debian && ${version%%.*} -lt 12 || $id == ubuntu && ${version%%.*} -lt 23 ]]; then
    echo "Hopscope needs Debian 12, Ubuntu 24.04 or later, for Qt 6.4 and CMake 3.25; this is $id $version." >&2
    exit 1
  fi
}

is_installed() {
  local name
  for name in ${1//|/ }; do
    [[ $(dpkg-query -W -f='${db:Status-Abbrev}' "$name" 2>/dev/null) != ii* ]] || return 0
  done
  return 1
}

# install_packages [EXTRA...]: what building needs, and the extras. Says what is missing before it installs anything.
install_packages() {
  command -v dpkg-query >/dev/null || return 0 # On other systems CMake names what it lacks.
  local package name missing=() chosen=() as_root=(env DEBIAN_FRONTEND=noninteractive)
  for package in "${build_packages[@]}" "$@"; do is_installed "$package" || missing+=("$package"); done
  compgen -G '/usr/lib/*/cmake/Qt6OpenGL/Qt6OpenGLConfig.cmake' >/dev/null || missing+=("$split_opengl")
  [[ ${#missing[@]} -gt 0 ]] || return 0
  refuse_old_release
  echo "Installing missing packages: ${missing[*]%%|*}" >&2
  [[ $EUID -eq 0 ]] || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq </dev/null >&2
  for package in "${missing[@]}"; do
    for name in ${package//|/ }; do
      ! apt-cache show "$name" 2>/dev/null | grep '^Package:' >/dev/null || break
    done
    chosen+=("$name")
  done
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${chosen[@]}" </dev/null >&2
}

# Changes when an nvcc is installed, updated or removed.
describe_nvcc() {
  stat --dereference --format='%n %Y' "$(command -v nvcc)" "${CUDA_HOME:-}/bin/nvcc" /{usr/local,opt}/cuda/bin/nvcc \
    2>/dev/null || true
}

# build_target TARGET [CMAKE_OPTION...]. Its output goes to standard error, which leaves standard output to the program.
build_target() {
  local target=$1
  shift
  if [[ ! -f $build/build.ninja || $# -gt 0 || $(describe_nvcc) != "$(cat "$build/nvcc.seen" 2>/dev/null)" ]]; then
    cmake -S "$root" --preset release "$@" </dev/null >&2
    describe_nvcc >"$build/nvcc.seen"
  fi
  cmake --build "$build" --target "$target" --parallel "$(nproc)" </dev/null >&2
}

version() { sed -n 's/^project(Hopscope VERSION \([0-9.]*\).*/\1/p' "$root/CMakeLists.txt"; }

# add_manual FOLDER: what every bundle has to read.
add_manual() {
  cp -r "$root"/{README.md,CHANGELOG.md,LICENSE,docs} "$1"
  mkdir -p "$1/licences"
  cp -rL /usr/share/common-licenses "$1/licences/common"
}

# add_fonts FOLDER: the figures' own, beside the program.
add_fonts() { install -D -m 644 -t "$1/fonts" /usr/share/fonts/truetype/dejavu/DejaVuSans{,-Bold}.ttf; }

# add_licences FOLDER FILE...: those of the Debian packages that these files are from, and where their sources are.
add_licences() {
  local folder=$1/licences package
  shift
  # Debian lists some files under /lib, and others under /usr/lib.
  for package in $(realpath "$@" | sed 'p; s#^/usr##' | { xargs dpkg-query --search 2>/dev/null || true; } |
    cut -d: -f1 | sort -u); do
    cp -L "/usr/share/doc/$package/copyright" "$folder/$package"
    dpkg-query --show --showformat="$package: Debian's source package \${source:Package} \${source:Version}\n" "$package"
  done | sort -u >>"$folder/SOURCES"
}

# Runs a command on a display of its own, large enough for a window at pixel ratio 2.
on_private_display() {
  # A private X server has Mesa's OpenGL unless it is told to use NVIDIA's, which interop needs.
  if [[ -e /dev/nvidiactl ]]; then export __GLX_VENDOR_LIBRARY_NAME=nvidia; fi
  env -u WAYLAND_DISPLAY QT_QPA_PLATFORM=xcb xvfb-run --auto-servernum --server-args='-screen 0 2880x1800x24' "$@"
}
