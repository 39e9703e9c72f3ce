# For building on Debian what runs on Windows. Libraries are looked for only in CMAKE_STAGING_PREFIX.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)

# GCC for Windows does not align the stack for AVX (its bug 54412), so no load or store may count on that.
set(CMAKE_C_FLAGS_INIT -Wa,-muse-unaligned-vector-move)
set(CMAKE_CXX_FLAGS_INIT "-Wa,-muse-unaligned-vector-move -Wa,-mbig-obj")

# GCC 12 for Windows counts on which registers an inline function leaves alone. The linker may then take another file's
# copy of it, which uses more, and results are wrong without a sign.
string(APPEND CMAKE_CXX_FLAGS_INIT " -fno-ipa-ra")

# GCC 12's own semaphores can miss a wake-up here, and every std::stop_callback has one.
string(APPEND CMAKE_CXX_FLAGS_INIT " -D_GLIBCXX_USE_POSIX_SEMAPHORE=1")

# Qt and Opus guard their stacks, which here takes a library.
foreach(kind EXE MODULE SHARED)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT -fstack-protector)
endforeach()

set(PKG_CONFIG_ARGN --static)

list(APPEND CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
