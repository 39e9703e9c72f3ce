#pragma once

#include <string>

namespace hopscope {

/// Three significant digits and a unit: "42.7 ms", "3.2 s"; "1:02:03" from a minute up.
std::string format_duration(double seconds);
/// "40 s left", "12 min left" or "3.5 h left".
std::string format_time_left(int seconds);
/// "m:ss" or "h:mm:ss", with this many decimals.
std::string format_minutes(double seconds, int decimals);
/// "hh:mm:ss" on a 24-hour clock, from seconds since some midnight.
std::string format_clock(double seconds, int decimals);
/// Three significant digits and a unit: "23.4 Hz", "1.5 kHz".
std::string format_bandwidth(double hz);

/// In the unit of the farther end, with enough digits to tell the ends apart: "2.10–7.85 kHz".
std::string format_band(double low_hz, double high_hz);

/// Up to six digits and a unit: "100.742 Hz", "44.1 kHz", "2 MHz".
std::string format_rate(double hz);

/// In a table: six, or as many more as it takes to tell one sample from the next.
int decimals_of_seconds(double rate_hz);
/// In a table: three, and more for a signal that is sampled at less than 1 kHz.
int decimals_of_hertz(double rate_hz);

/// Down to the power of ten nearest to `step_hz`: "1000.4 Hz", "63.87 kHz", "433.9200 MHz". The finest is 0.01 Hz, or
/// four digits.
std::string format_frequency(double hz, double step_hz);

/// Semitones above C-1 (the MIDI number): A4 is 69.
double note_number(double hz, double a4_hz);
double note_frequency(double number, double a4_hz);
/// "C♯5".
std::string note_name(int number);
/// The nearest note with the distance from it: "B5 +22¢".
std::string format_note(double hz, double a4_hz);

}  // namespace hopscope
