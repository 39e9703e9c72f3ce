#pragma once

#include <pthread.h>

#include <memory>
#include <system_error>

namespace hopscope {

/// What `make` gave when this thread first came to this place in the code. It lasts until the thread ends.
///
/// Use it in place of a `thread_local` that has a destructor: GCC for Windows frees that before it destroys it.
template <class Make>
auto& of_this_thread(Make make) {
  using Value = decltype(make());
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    if (const int code = pthread_key_create(&made, [](void* value) { delete static_cast<Value*>(value); }); code != 0)
      throw std::system_error(code, std::generic_category());
    return made;
  }();
  if (void* const known = pthread_getspecific(key)) return *static_cast<Value*>(known);

  auto value = std::make_unique<Value>(make());
  if (pthread_setspecific(key, value.get()) != 0) throw std::bad_alloc();
  return *value.release();
}

}  // namespace hopscope
