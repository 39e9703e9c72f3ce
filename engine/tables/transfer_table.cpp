#include "engine/tables/transfer_table.hpp"

#include <fmt/core.h>

#include "engine/tables/csv.hpp"

namespace hopscope {

std::string transfer_table(const Transfer& transfer, double low_hz, double high_hz) {
  CsvText table;
  table.plain("hz").plain("gain_db").plain("phase_deg").plain("coherence").end_row();
  const Range wanted = steps_between(low_hz, high_hz, transfer.hz_per_bin).within({0, std::ssize(transfer.bins)});
  for (auto index = wanted.begin; index < wanted.end; ++index) {
    const Transfer::Bin& bin = transfer.bins[index];
    table.plain(fmt::format("{}", static_cast<double>(index) * transfer.hz_per_bin));
    table.number(bin.gain_db(), 4).number(bin.phase_deg(), 3).number(bin.coherence(), 6).end_row();
  }
  return table.take();
}

}  // namespace hopscope
