# shellcheck shell=bash
# Cross-builds the libraries that Hopscope needs on Windows, from Debian's source packages. Sourcing it sets $prefix.
# Each is built once, and kept in the user's cache folder.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/hopscope-windows
prefix=$cache/prefix
host=x86_64-w64-mingw32
# Qt, which there knows Windows 11, and matio are Debian 13's. The tools that build Qt, such as moc, need its version.
later_release=trixie
qt_version=6.8.2
qt_tools=$cache/qt-tools
# shellcheck disable=SC2154
cross_options=(-G Ninja --toolchain "$root/cmake/windows-toolchain.cmake" -DCMAKE_BUILD_TYPE=Release
  -DCMAKE_STAGING_PREFIX="$prefix" -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_PREFIX_PATH="$prefix"
  -DQT_HOST_PATH="$qt_tools" --no-warn-unused-cli)
export PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig:$prefix/share/pkgconfig:/usr/$host/lib/pkgconfig

# An apt of our own, which knows the sources of this machine's Debian packages and changes nothing in the system.
source_apt=(apt-get -qq -o Dir::Etc::sourcelist="$cache/apt/sources.list" -o Dir::Etc::sourceparts="$cache/apt/parts"
  -o Dir::State::lists="$cache/apt/lists" -o Dir::Cache="$cache/apt" -o APT::Sandbox::User="$(id -un)")

# shellcheck disable=SC1091
own_release=$(source /etc/os-release && echo "$VERSION_CODENAME")

fetch_source() {
  local release=$own_release archive part
  [[ $1 != qt6-* && $1 != libmatio ]] || release=$later_release
  # shellcheck disable=SC2016
  archive=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Identifier: Packages' | head -n 1)
  mkdir -p "$cache/apt/lists/partial" "$cache/apt/parts"
  echo "deb-src $archive $release main" >"$cache/apt/sources.list"
  "${source_apt[@]}" update
  # Without the authors' own signatures, which a mirror may lack. apt checks these against Debian's signed index.
  for part in dsc tar diff; do "${source_apt[@]}" source --only-source --download-only "--$part-only" "$1"; done
  dpkg-source --no-check --no-copy --extract ./*.dsc
}

with_cmake() {
  cmake -S . -B cross "${cross_options[@]}" -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "$@"
  cmake --build cross --target install --parallel "$(nproc)"
}

with_configure() {
  [[ -x configure ]] || autoreconf --install
  ./configure --host=$host --prefix="$prefix" --disable-shared CC=$host-gcc-posix CXX=$host-g++-posix \
    CFLAGS='-O2 -Wa,-muse-unaligned-vector-move' "$@"
  make -j"$(nproc)" install
}

# describe NAME LIBRARY: for pkg-config, where a library does not do that itself.
describe() {
  printf 'Name: %s\nDescription:\nVersion: 0\nLibs: -L%s/lib -l%s\n' "$1" "$prefix" "$2" >"$prefix/lib/pkgconfig/$1.pc"
}

with_qt() { with_cmake -DBUILD_SHARED_LIBS=ON -DQT_UNITY_BUILD=ON -DQT_GENERATE_SBOM=OFF "$@"; }

qt_base() {
  local feature without=()
  for feature in tabletevent pkg_config sql dbus printsupport concurrent xml vulkan ssl schannel dtls http libproxy \
    networkdiskcache textmarkdownreader textmarkdownwriter textodfwriter mdiarea wizard undoview columnview \
    fontdialog colordialog calendarwidget lcdnumber dial sessionmanager gif jpeg testlib direct2d; do
    without+=("-DFEATURE_$feature=OFF")
  done
  # Without Direct2D this class is declared, and never defined.
  sed -i 's/^QWindowsFontDatabaseBase::QWindowsFontDatabaseBase/class QCustomFontFileLoader {};\n&/' \
    src/gui/text/windows/qwindowsfontdatabasebase.cpp
  # Debian 12's headers lack what a screen reader needs, and without Direct2D the fonts come from GDI.
  sed -Ei 's/QT_CONFIG\((accessibility|directwrite3)\)/0/' src/plugins/platforms/windows/*.{h,cpp}
  sed -i 's/QT_FEATURE_accessibility/FALSE/' src/plugins/platforms/windows/CMakeLists.txt
  with_qt "${without[@]}" -DFEATURE_stack_clash_protection=OFF # GCC 12 for Windows crashes on it.
}

# Only shaders for video need the library of shader tools. The tools' own qsb compiles them.
qt_multimedia() {
  local tools="find_package(Qt6ShaderToolsTools PATHS $qt_tools/lib/cmake NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)"
  sed -i 's/ ShaderTools//' CMakeLists.txt
  sed -i "s#find_package(Qt6 COMPONENTS ShaderTools)#$tools#" src/multimedia/CMakeLists.txt
  : >src/plugins/CMakeLists.txt # They play files and films. Sound devices need none.
  with_qt -DFEATURE_ffmpeg=OFF -DFEATURE_spatialaudio=OFF
}

# Hopscope's own FFT does nearly all transforms, so FFTW needs no vectors wider than every processor has.
fftw() {
  local options=(--disable-doc --disable-fortran --enable-sse2 --with-our-malloc)
  with_configure "${options[@]}"
  make distclean
  with_configure "${options[@]}" --enable-float
}

liquid() {
  ./bootstrap.sh
  sed -i 's/AC_CHECK_LIB(\[c\].*//; s/sys\/resource.h//' configure.ac
  ./bootstrap.sh
  ./configure --host=$host --enable-simdoverride --enable-fftoverride CC=$host-gcc-posix ac_cv_lib_c_main=yes \
    ac_cv_func_malloc_0_nonnull=yes ac_cv_func_realloc_0_nonnull=yes
  make -j"$(nproc)" libliquid.a AR=$host-ar
  install -D -m 644 include/liquid.h "$prefix/include/liquid/liquid.h"
  install -m 644 libliquid.a "$prefix/lib"
}

isal() {
  make -j"$(nproc)" -f Makefile.unx arch=mingw host_cpu=x86_64 CC=$host-gcc-posix AR=$host-ar lib
  install -D -m 644 -t "$prefix/include/isa-l" include/*.h
  install -m 644 bin/isa-l.a "$prefix/lib/libisal.a"
  describe libisal isal
}

# Of all that it offers beside its core, only the header of mathematical functions is needed.
highway() {
  with_cmake -DHWY_ENABLE_CONTRIB=OFF -DHWY_ENABLE_EXAMPLES=OFF -DHWY_ENABLE_TESTS=OFF
  install -D -m 644 -t "$prefix/include/hwy/contrib/math" hwy/contrib/math/math-inl.h
}

soxr() {
  with_cmake -DBUILD_TESTS=OFF -DWITH_OPENMP=OFF -DWITH_LSR_BINDINGS=OFF
  describe soxr soxr
}

# Without HDF5, and so without version 7.3 of MAT files.
matio() {
  sed -i 's/<Windows.h>/<windows.h>/' src/*.c
  with_cmake -DMATIO_SHARED=ON -DMATIO_MAT73=OFF -DMATIO_WITH_HDF5=OFF -DMATIO_BUILD_TESTING=OFF
}

# library SOURCE_PACKAGE COMMAND...: runs the command in the package's source, unless it has been built already.
library() {
  local package=$1 work=$cache/work/$1
  shift
  [[ ! -f $prefix/licences/$package ]] || return 0
  echo "Building $package for Windows. Its log is $work.log" >&2
  rm -rf "$work"
  mkdir -p "$work"
  # shellcheck disable=SC2064
  trap "echo 'Building $package failed:' >&2; tail $(printf %q "$work.log") >&2" EXIT
  (
    cd "$work" || exit
    fetch_source "$package"
    cd ./*/ || exit
    "$@"
    mkdir -p "$prefix/sources"
    echo "$package: Debian's source package $package $(dpkg-parsechangelog -S Version)" >"$prefix/sources/$package"
    install -D -m 644 debian/copyright "$prefix/licences/$package"
  ) >"$work.log" 2>&1 </dev/null
  trap - EXIT
  rm -rf "$work"
}

build_libraries() {
  [[ -x $qt_tools/lib/qt6/moc ]] || micromamba create -q -y -p "$qt_tools" -c conda-forge "qt6-main=$qt_version" >&2
  library qt6-base qt_base
  library qt6-svg with_qt
  library qt6-charts with_qt
  library qt6-multimedia qt_multimedia
  library fmtlib with_cmake -DFMT_TEST=OFF -DFMT_DOC=OFF
  library nlohmann-json3 with_cmake -DJSON_BuildTests=OFF
  library cli11 with_cmake -DCLI11_BUILD_TESTS=OFF -DCLI11_BUILD_EXAMPLES=OFF -DCLI11_BUILD_DOCS=OFF
  library eigen3 with_cmake -DEIGEN_BUILD_DOC=OFF -DEIGEN_BUILD_PKGCONFIG=ON
  library googletest with_cmake
  library pugixml with_cmake
  library highway highway
  library libogg with_configure
  library libvorbis with_configure
  library opus with_configure --disable-doc --disable-extra-programs --disable-stack-protector
  library flac with_cmake -DBUILD_CXXLIBS=OFF -DBUILD_PROGRAMS=OFF -DBUILD_EXAMPLES=OFF -DBUILD_DOCS=OFF \
    -DINSTALL_MANPAGES=OFF -DWITH_STACK_PROTECTOR=OFF -DWITH_FORTIFY_SOURCE=OFF
  library mpg123 with_configure --with-audio=dummy
  library lame with_configure --disable-frontend
  library libsndfile with_cmake -DBUILD_PROGRAMS=OFF -DBUILD_EXAMPLES=OFF -DBUILD_SHARED_LIBS=ON \
    -DCMAKE_C_FLAGS=-DFLAC__NO_DLL -DCMAKE_C_STANDARD_LIBRARIES=-lshlwapi
  library libsoxr soxr
  library fftw3 fftw
  library liquid-dsp liquid
  library libisal isal
  library libarchive with_cmake -DENABLE_{TAR,CPIO,CAT,TEST,WERROR,CNG,ICONV,ZLIB}=OFF
  library libmatio matio
}
