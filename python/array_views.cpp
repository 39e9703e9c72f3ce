#include "python/array_views.hpp"

namespace hopscope::python {

SampleArray samples_of(const pybind11::buffer_info& array) {
  const bool is_complex = array.format.find('Z') != std::string::npos;
  const auto bytes = array.itemsize / (is_complex ? 2 : 1);
  const SampleType type = bytes == 8 ? SampleType::float64 : (bytes == 4 ? SampleType::float32 : SampleType::int16);
  return {array.ptr, type, array.shape.at(0), array.shape.at(1), array.strides.at(0), array.strides.at(1), is_complex};
}

GpuArray::GpuArray(const pybind11::capsule& capsule)
    : array_(&static_cast<const DLManagedTensor*>(capsule.get_pointer())->dl_tensor) {}

int GpuArray::device() const { return array_->device.device_id; }

float* GpuArray::floats() const {
  return reinterpret_cast<float*>(static_cast<std::byte*>(array_->data) + array_->byte_offset);
}

std::int64_t GpuArray::length(int axis_from_end) const { return array_->shape[array_->ndim - axis_from_end]; }

std::int64_t GpuArray::stride(int axis_from_end) const {
  if (array_->strides != nullptr) return array_->strides[array_->ndim - axis_from_end];
  std::int64_t packed = 1;
  for (int axis = 1; axis < axis_from_end; ++axis) packed *= length(axis);
  return packed;
}

std::optional<GpuArray::Rows> GpuArray::rows_before(int last_axes) const {
  Rows rows;
  for (int axis = last_axes + 1; axis <= array_->ndim; ++axis) {
    if (length(axis) == 1) continue;  // Its stride means nothing.
    if (rows.count == 1) rows.stride = stride(axis);
    if (stride(axis) != rows.count * rows.stride) return std::nullopt;
    rows.count *= length(axis);
  }
  return rows;
}

std::optional<SampleArray> GpuArray::samples() const {
  const auto rows = rows_before(1);
  if (!rows || (stride(1) != 1 && length(1) > 1)) return std::nullopt;
  const SampleType type = array_->dtype.code == kDLInt ? SampleType::int16 : SampleType::float32;
  const std::int64_t bytes = array_->dtype.bits / 8;
  return SampleArray{
      floats(), type, rows->count, length(1), rows->stride * bytes, bytes, array_->dtype.code == kDLComplex};
}

std::optional<SpectrumArray> GpuArray::spectra() const {
  const auto values = rows_before(0);
  if (!values || (values->count > 1 && values->stride != 1)) return std::nullopt;
  return SpectrumArray{floats(), values->count / length(2) / length(1), length(2), length(1)};
}

}  // namespace hopscope::python
