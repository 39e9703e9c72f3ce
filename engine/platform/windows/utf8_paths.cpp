// Hopscope's text is UTF-8, and so must be a string that becomes a std::filesystem::path. Before version 13, GCC's
// library reads such a string as Latin-1 (its bug 95048), by calling the function below. The linker takes this
// definition in place of the library's, which mends every such conversion at once.

#include <locale>

#include "engine/platform/windows/win32.hpp"

#if __GNUC__ < 13
std::codecvt_base::result std::codecvt<wchar_t, char, std::mbstate_t>::do_in(state_type& /*state*/, const char* from,
                                                                             const char* from_end,
                                                                             const char*& from_next, wchar_t* to,
                                                                             wchar_t* to_end, wchar_t*& to_next) const {
  const int unit_count =
      MultiByteToWideChar(CP_UTF8, 0, from, static_cast<int>(from_end - from), to, static_cast<int>(to_end - to));
  from_next = unit_count > 0 ? from_end : from;
  to_next = to + unit_count;
  return from_next == from_end ? ok : partial;
}
#endif
