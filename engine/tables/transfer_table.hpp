#pragma once

#include "engine/cross/transfer.hpp"

namespace hopscope {

/// The columns hz, gain_db, phase_deg and coherence, for the bins between two frequencies.
std::string transfer_table(const Transfer& transfer, double low_hz, double high_hz);

}  // namespace hopscope
