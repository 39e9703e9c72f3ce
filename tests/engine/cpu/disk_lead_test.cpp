#include "engine/cpu/disk_lead.hpp"

#include <gmock/gmock.h>

#include <vector>

#include "engine/source/splice.hpp"

namespace hopscope {
namespace {

/// Keeps what it is asked to fetch.
class FetchLog final : public Recording {
 public:
  static constexpr std::int64_t samples = 100'000'000;

  FetchLog() : Recording(48'000, 1) {}
  std::int64_t length() const override { return samples; }
  void read(Range /*range*/, float* /*out*/) const override { ADD_FAILURE() << "A hint must not read."; }
  void read_ahead(SampleRange wanted, const std::stop_token& /*stop*/) const override { fetched.push_back(wanted); }

  mutable std::vector<Range> fetched;
};

class DiskLeadTest : public testing::Test {
 protected:
  static constexpr std::int64_t hop = 512;
  static constexpr std::int64_t column_frames = 100;
  static constexpr std::int64_t column_samples = column_frames * hop;
  static constexpr std::int64_t task_columns = 16;
  static constexpr std::int64_t all_columns = ceil_div(FetchLog::samples, column_samples);

  ColumnJob job_pooling(std::int64_t frames) const {
    ColumnJob job = frame_job(Signal::of(log), {}, hop);
    job.grid = {.step = column_frames, .frames_per_column = frames, .frame_count = job.frames.count};
    return job;
  }

  std::shared_ptr<FetchLog> log = std::make_shared<FetchLog>();
};

TEST_F(DiskLeadTest, EverySampleIsAskedForOnceAndBeforeItsTask) {
  const ColumnJob job = job_pooling(column_frames);
  const cpu::DiskLead lead(job, {0, all_columns}, task_columns);
  for (std::int64_t task = 0; task < ceil_div(all_columns, task_columns); ++task) {
    lead.start_task(task, {});
    const std::int64_t end_of_next_task = (task + 2) * task_columns * column_samples;
    ASSERT_FALSE(log->fetched.empty());
    EXPECT_GE(log->fetched.back().end, std::min(end_of_next_task, FetchLog::samples));
    EXPECT_LT(log->fetched.back().end, end_of_next_task + FetchLog::samples / 4);
  }

  std::int64_t covered = 0;
  for (const Range samples : log->fetched) {
    EXPECT_LE(samples.begin, covered);
    EXPECT_GE(samples.begin, covered - job.frames.size);
    covered = samples.end;
  }
  EXPECT_EQ(covered, FetchLog::samples);
}

TEST_F(DiskLeadTest, APreviewAndAShortViewFetchNothing) {
  const ColumnJob preview = job_pooling(1);
  cpu::DiskLead(preview, {0, all_columns}, task_columns).start_task(0, {});
  const ColumnJob exact = job_pooling(column_frames);
  cpu::DiskLead(exact, {0, 2 * task_columns}, task_columns).start_task(0, {});
  EXPECT_THAT(log->fetched, testing::IsEmpty());
}

TEST_F(DiskLeadTest, PiecesThatTouchAreFetchedAsOneAndWhatLiesBetweenOthersIsNot) {
  const Signal pieces = splice(Signal::of(log), {{{100, 200}, 0}, {{190, 300}, 100}, {{900, 950}, 210}}, 260);
  pieces.recording->read_ahead({10, 250}, {});
  EXPECT_THAT(log->fetched, testing::ElementsAre(Range{110, 300}, Range{900, 940}));
}

}  // namespace
}  // namespace hopscope
