# Run as a script at build time: writes OUTPUT, a header with a hash of the files in HEADERS.

foreach(header IN LISTS HEADERS)
  file(SHA256 ${header} one_hash)
  string(APPEND all_hashes ${one_hash})
endforeach()
string(SHA256 interface_hash "${all_hashes}")
configure_file(${CMAKE_CURRENT_LIST_DIR}/cuda_interface.hpp.in ${OUTPUT} @ONLY)
