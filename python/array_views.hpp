#pragma once

#include <dlpack/dlpack.h>
#include <pybind11/pybind11.h>

#include "engine/arrays/array_inverse.hpp"
#include "engine/arrays/sample_array.hpp"

/// Python's arrays as the engine's. Each view is good for as long as its Python object lives.
namespace hopscope::python {

/// Of rows by samples.
SampleArray samples_of(const pybind11::buffer_info& array);

/// An array on a GPU, from a DLPack capsule. The capsule is only looked at, and so stays its maker's to release.
class GpuArray {
 public:
  explicit GpuArray(const pybind11::capsule& capsule);

  int device() const;
  float* floats() const;
  /// Nothing unless the samples of a row lie side by side, and all rows evenly spaced.
  std::optional<SampleArray> samples() const;
  /// Nothing unless it has no gaps.
  std::optional<SpectrumArray> spectra() const;

 private:
  struct Rows {
    std::int64_t count = 1;
    std::int64_t stride = 0;
  };
  /// The axes before the last few, as one. Nothing where they are not evenly spaced.
  std::optional<Rows> rows_before(int last_axes) const;
  std::int64_t length(int axis_from_end) const;
  std::int64_t stride(int axis_from_end) const;

  const DLTensor* array_;
};

}  // namespace hopscope::python
