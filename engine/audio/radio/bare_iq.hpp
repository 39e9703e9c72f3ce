#pragma once

#include "engine/audio/containers/layout.hpp"
#include "engine/audio/radio/radio_name.hpp"

/// IQ with a short header or none. Each gives nothing for any other file, takes a given rate before the file's own, and
/// throws UnknownRate or FileError.
namespace hopscope::radio {

std::optional<Layout> named_iq_layout(const Source& source, const RadioName& name, std::optional<double> given_rate_hz);
/// SDRangel's .sdriq.
std::optional<Layout> sdriq_layout(const Source& source, std::optional<double> given_rate_hz);
/// A NumPy array of complex numbers.
std::optional<Layout> complex_npy_layout(const Source& source, const RadioName& name,
                                         std::optional<double> given_rate_hz);

}  // namespace hopscope::radio
