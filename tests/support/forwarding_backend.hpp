#pragma once

#include "engine/cpu/cpu_backend.hpp"

namespace hopscope::test {

/// Passes everything on to another back end. A test overrides what should differ.
class ForwardingBackend : public Backend {
 public:
  explicit ForwardingBackend(std::shared_ptr<Backend> inner) : inner_(std::move(inner)) {}

  bool is_gpu() const override { return inner_->is_gpu(); }
  std::string description() const override { return inner_->description(); }
  std::size_t column_budget_bytes() const override { return inner_->column_budget_bytes(); }
  double estimate_column_ms(const ColumnJob& job) const override { return inner_->estimate_column_ms(job); }
  std::shared_ptr<Buffer> allocate(std::size_t floats, Contents contents) override {
    return inner_->allocate(floats, contents);
  }
  void store(std::span<const float> values, Buffer& buffer, std::size_t offset) override {
    inner_->store(values, buffer, offset);
  }
  StageTimes analyse(const ColumnJob& job, Range columns, Buffer& out, std::int64_t slot, const std::stop_token& stop,
                     const Progress& progress) override {
    return inner_->analyse(job, columns, out, slot, stop, progress);
  }
  void compose(const ComposeJob& job, const Buffer& columns, Buffer& picture) override {
    inner_->compose(job, columns, picture);
  }
  PictureLevels finish(const FinishJob& job, Buffer& picture) override { return inner_->finish(job, picture); }
  LevelHistogram subtract(Buffer& picture, const Buffer& other, std::size_t pixels, float counted_from_db) override {
    return inner_->subtract(picture, other, pixels, counted_from_db);
  }
  std::vector<CellSums> sum_cells(const CellJob& job, const Buffer& columns) override {
    return inner_->sum_cells(job, columns);
  }
  void describe(const FeatureJob& job, const Buffer& columns, Buffer& features) override {
    inner_->describe(job, columns, features);
  }
  std::vector<ScorePeak> correlate(const CorrelationJob& job, const Buffer& features) override {
    return inner_->correlate(job, features);
  }
  std::unique_ptr<TextureLink> link_texture(unsigned texture) override { return inner_->link_texture(texture); }

 private:
  std::shared_ptr<Backend> inner_;
};

/// The CPU posing as a GPU. Each allocation first calls `before_allocating`, which may throw.
class FailingGpu final : public ForwardingBackend {
 public:
  explicit FailingGpu(std::function<void()> before_allocating)
      : ForwardingBackend(make_cpu_backend()), before_allocating_(std::move(before_allocating)) {}

  bool is_gpu() const override { return true; }
  std::shared_ptr<Buffer> allocate(std::size_t floats, Contents contents) override {
    before_allocating_();
    return ForwardingBackend::allocate(floats, contents);
  }

 private:
  std::function<void()> before_allocating_;
};

}  // namespace hopscope::test
