#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/errors.hpp"

namespace hopscope {

std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

/// "1: first; 2: second".
std::string numbered_list(const std::vector<std::string>& items);

/// A finite number with a decimal point, whatever the locale. The whole text must be used.
std::optional<double> to_number(std::string_view text);

/// Like to_number, within [low, high]; otherwise a UsageError that starts with `what`.
double parse_number(std::string_view text, const Phrase& what, double low, double high);
std::int64_t parse_integer(std::string_view text, const Phrase& what, std::int64_t low, std::int64_t high);

/// Specialise with `static constexpr std::array names`, in the enumerators' order.
template <class Enum>
struct EnumNames;

std::size_t parse_choice(std::string_view text, const Phrase& what, std::span<const char* const> names);

template <class Enum>
const char* name_of(Enum value) {
  return EnumNames<Enum>::names.at(static_cast<std::size_t>(value));
}

template <class Enum>
Enum parse_enum(std::string_view text, const Phrase& what) {
  return static_cast<Enum>(parse_choice(text, what, EnumNames<Enum>::names));
}

}  // namespace hopscope
