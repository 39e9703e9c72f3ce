#pragma once

#include "engine/cpu/cpu_backend.hpp"

namespace hopscope::test {

/// Passes everything on to another back end. A test overrides what should differ.
class ForwardingBackend : public Backend {
 public:
  explicit ForwardingBackend(const std::shared_ptr<Backend>& inner) : ForwardingBackend(inner, inner->facts()) {}
  ForwardingBackend(std::shared_ptr<Backend> inner, Facts facts)
      : Backend(std::move(facts)), inner_(std::move(inner)) {}

  /// For a double that is to pose as a GPU.
  static Facts of_a_gpu() { return {.is_gpu = true, .description = "a test's GPU", .column_budget_bytes = 64 << 20}; }

  std::shared_ptr<Buffer> allocate(std::size_t floats, Buffer::Contents contents) override {
    return inner_->allocate(floats, contents);
  }
  StageTimes analyse(const ColumnJob& job, ColumnRange columns, Buffer& out, std::int64_t slot,
                     const std::stop_token& stop, const Progress& progress) override {
    return inner_->analyse(job, columns, out, slot, stop, progress);
  }
  void load(const Signal& signal, SampleRange samples, Buffer& out, const std::stop_token& stop) override {
    inner_->load(signal, samples, out, stop);
  }
  double estimate_column_ms(const ColumnJob& job) const override { return inner_->estimate_column_ms(job); }
  Kernels* device_kernels(std::string_view name) override { return inner_->device_kernels(name); }

 private:
  std::shared_ptr<Backend> inner_;
};

/// The CPU posing as a GPU. Each allocation first calls `before_allocating`, which may throw.
class FailingGpu final : public ForwardingBackend {
 public:
  explicit FailingGpu(std::function<void()> before_allocating)
      : ForwardingBackend(make_cpu_backend(), of_a_gpu()), before_allocating_(std::move(before_allocating)) {}

  std::shared_ptr<Buffer> allocate(std::size_t floats, Buffer::Contents contents) override {
    before_allocating_();
    return ForwardingBackend::allocate(floats, contents);
  }

 private:
  std::function<void()> before_allocating_;
};

}  // namespace hopscope::test
