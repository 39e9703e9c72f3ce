#pragma once

#include <algorithm>
#include <type_traits>

#include "engine/cuda/centred_fft.cuh"
#include "engine/cuda/device_limits.hpp"
#include "engine/cuda/frame_reads.cuh"

namespace hopscope::cuda {

/// Samples of a frame that each thread holds in registers.
__host__ __device__ constexpr int samples_per_thread(int fft_size) {
  return fft_size >= 1024 ? 64 : (fft_size >= 256 ? 32 : 16);
}

/// See fused_taper_index.
__host__ __device__ constexpr int taper_index(int fft_size, int n) {
  const int threads = fft_size / samples_per_thread(fft_size);
  const int j = n / threads;
  return (j / 4 * threads + n % threads) * 4 + j % 4;
}

/// The windowed real FFT of one frame, by a team of threads (engine/dsp/butterflies.inl has the mathematics).
///
/// 1. Thread t holds the samples t + threads x j, and does their real FFT.
/// 2. The rows change hands through shared memory, and each gets its twisted FFT. The twiddles stay in registers.
/// 3. Above size 2048 a row is longer than a thread can hold, so a second exchange and twisted FFT finish it.
/// 4. Row 0 was a real signal packed in pairs; each thread unpacks one of its bins.
///
/// Each bin comes out turned by a phase of its own, which is the same for every frame and taper. `true_value` undoes
/// that.
///
/// All threads of a warp, and of a team larger than a warp, must call run() together.
///
/// With HoldsTaper, the one taper given to the constructor stays in registers and run() ignores its own.
///
/// With IsComplex, the N values are the I and Q of N / 2 samples. Step 1 is then a complex FFT, and there is no step 4.
template <int N, bool HoldsTaper = false, bool IsComplex = false>
class TeamFft {
 public:
  static constexpr int radix = samples_per_thread(N);
  static constexpr int rows = radix / 2;
  static constexpr int threads = N / radix;
  /// No larger than needed: what a whole block shares stays in uniform registers, off the busy ports.
  static constexpr int block_threads = threads > 32 ? threads : 32;
  static constexpr int block_teams = block_threads / threads;
  /// Whether a team has its warps to itself.
  static constexpr bool alone = threads >= 32;
  /// Results per thread. A few of them are placeholders: see holds().
  static constexpr int results = IsComplex ? rows : rows + 2;

 private:
  static constexpr int second = threads < rows ? threads : rows;  // Lengths of the twisted FFTs.
  static constexpr int third = threads / second;
  static constexpr int last = third > 1 ? third : second;
  // Both paddings keep the exchanges free of bank conflicts.
  static constexpr int pitch = threads + (third > 1 ? 1 : 2);

 public:
  /// A team's part of shared memory. From the end of one run to the start of the next, its first N / 2 + 1 values are
  /// free.
  static constexpr int team_values = rows * pitch + threads;
  static constexpr int shared_bytes = block_teams * team_values * sizeof(float2);

  __device__ explicit TeamFft(float2* shared, const float* taper = nullptr) : shared_(shared + team() * team_values) {
    if constexpr (HoldsTaper) {
#pragma unroll
      for (int j = 0; j < (IsComplex ? rows : radix); ++j) taper_[j] = taper[taper_index(N, thread() + j * threads)];
    }
#pragma unroll
    for (int i = 0; i < rows / 2; ++i) {
      second_twiddles_[i] = centred_twiddle(i % (second / 2) + 1, row_shift(i / (second / 2)), second);
      if constexpr (third > 1) {
        const float shift = (static_cast<float>(part() + third * (i / (third / 2))) + row_shift(0)) / second;
        third_twiddles_[i] = centred_twiddle(i % (third / 2) + 1, shift, third);
      }
    }
    unpack_twiddle_ = unit(static_cast<float>(thread()) / (2 * threads));
  }

  __device__ static int team() { return block_teams > 1 ? threadIdx.x / threads : 0; }
  __device__ static int thread() { return threadIdx.x % threads; }

  /// Whether this holds for any team that must keep in step with this one.
  __device__ static bool any(bool holds) { return alone ? holds : __any_sync(~0U, holds); }

  __device__ static bool holds(int result) {
    return result < rows ? row(third > 1 ? 0 : result / second) != 0 : result == rows || thread() == 0;
  }
  /// Negative where the result is that bin's mirror image, its complex conjugate.
  __device__ static int signed_bin(int result) {
    if (result >= rows) return result == rows ? thread() * rows : N / 2;
    const int bin = row(third > 1 ? 0 : result / second) + radix * place_in_row(result);
    return mirrored(result) ? bin - N : bin;
  }
  __device__ static int bin(int result) {
    // Half of a complex frame's bins further on are its negative frequencies, which come first.
    if constexpr (IsComplex)
      return row(third > 1 ? 0 : result / second) + rows * place_in_row(result ^ last / 2);
    else
      return mirrored(result) ? -signed_bin(result) : signed_bin(result);
  }
  __device__ static constexpr bool mirrored(int result) {
    return !IsComplex && result < rows && result % last >= last / 2;
  }
  /// bin(result) / rows for all but the last result, in a form that is a constant wherever the place in the row is.
  __device__ static int chunk(int result) {
    if (result >= rows) return thread();
    return mirrored(result) ? 2 * (threads - place_in_row(result)) - 1 : 2 * place_in_row(result);
  }
  /// Whether the result is DC or Nyquist.
  __device__ static bool at_edge(int result) { return result >= rows && thread() == 0; }

  /// A result as the DFT has it: turned back, and not mirrored. The sines are worked out once for all results.
  __device__ __forceinline__ static Complex true_value(Complex value, int result) {
    if (result > rows) return value;
    if (result == rows) return third > 1 ? product(value, half_turn_back(1.0F * (thread() % second) / second)) : value;

    const float shift = row_shift(third > 1 ? 0 : result / second);
    value = product(value, half_turn_back(third > 1 ? shift + (static_cast<float>(part()) + shift) / second : shift));
    if constexpr (third > 1) value = rotated<2 * second>(value, result / third * third);
    return mirrored(result) ? conjugate(value) : value;
  }

  /// Transforms the frame whose samples this thread holds in `x`, and overwrites them. `halfway` is called while the
  /// rows are in shared memory, which is when loads for the next frame hold nothing up.
  template <class Halfway>
  __device__ __forceinline__ void run(float (&x)[radix], const float* taper, Complex (&out)[results],
                                      Halfway halfway) const {
    if constexpr (IsComplex) {
      first_complex_pass(x, taper);
    } else {
      first_pass(x, taper);
    }
    halfway();
    sync();
    twisted_passes(out);
    if constexpr (!IsComplex) unpack_row_zero(out);
  }
  __device__ __forceinline__ void run(const DeviceSamples& samples, std::int64_t start, const float* taper,
                                      Complex (&out)[results]) const {
    float x[radix];
    read_samples<threads>(samples, index_of<threads>(samples, start), x);
    run(x, taper, out, [] {});
  }

  __device__ static void sync() { threads > 32 ? __syncthreads() : __syncwarp(); }

 private:
  __device__ static Complex half_turn_back(float shift) { return unit(shift / 2); }

  /// Short rows come several to a thread, and a long row is shared by `third` threads, each with its part.
  __device__ static int row(int index) { return third > 1 ? thread() % rows : thread() + index * threads; }
  __device__ static int part() { return third > 1 ? thread() / rows : 0; }
  __device__ static float row_shift(int index) { return static_cast<float>(row(index)) / (IsComplex ? rows : radix); }
  __device__ static int place_in_row(int result) {
    return third > 1 ? part() + third * (result / third) + second * (result % third) : result % second;
  }

  /// This thread's weights from its `first` on.
  __device__ __forceinline__ float4 four_weights(const float* taper, int first) const {
    return HoldsTaper ? float4{taper_[first], taper_[first + 1], taper_[first + 2], taper_[first + 3]}
                      : __ldg(reinterpret_cast<const float4*>(taper) + first / 4 * threads + thread());
  }

  __device__ __forceinline__ void first_complex_pass(const float (&x)[radix], const float* taper) const {
    alignas(16) float weights[rows];
#pragma unroll
    for (int j = 0; j < rows; j += 4) *reinterpret_cast<float4*>(weights + j) = four_weights(taper, j);
    Complex spectrum[rows];
    weighted_fft<rows>(x, weights, spectrum);
    sync();  // The last frame's rows may still be being read.
#pragma unroll
    for (int k = 0; k < rows; ++k) shared_[k * pitch + thread()] = {spectrum[k].re, spectrum[k].im};
  }

  __device__ __forceinline__ void first_pass(float (&x)[radix], const float* taper) const {
#pragma unroll
    for (int j = 0; j < radix; j += 4) weigh(x + j, four_weights(taper, j));
    Complex spectrum[rows];
    real_fft<radix>(x, spectrum);
    reinterpret_cast<float*>(shared_)[thread()] = spectrum[0].re;
    reinterpret_cast<float*>(shared_)[thread() + threads] = spectrum[0].im;
#pragma unroll
    for (int k = 1; k < rows; ++k) shared_[k * pitch + thread()] = {spectrum[k].re, spectrum[k].im};
  }

  __device__ __forceinline__ void twisted_passes(Complex* out) const {
    Complex x[rows];
    if constexpr (third == 1) {
#pragma unroll
      for (int i = 0; i < rows; i += 2) {
        const float4 pair = *reinterpret_cast<const float4*>(shared_ + row(i / second) * pitch + i % second);
        x[i] = {pair.x, pair.y};
        x[i + 1] = {pair.z, pair.w};
      }
#pragma unroll
      for (int i = 0; i < rows; i += second) centred_fft<second>(x + i, second_twiddles_ + i / 2, out + i);
    } else {
      float2* my_row = shared_ + row(0) * pitch;
#pragma unroll
      for (int i = 0; i < rows; ++i) x[i] = complex_of(my_row[part() + third * i]);
      centred_fft<second>(x, second_twiddles_, out);
#pragma unroll
      for (int i = 0; i < rows; ++i) my_row[part() + third * i] = {out[i].re, out[i].im};
      sync();
#pragma unroll
      for (int i = 0; i < rows; ++i) x[i] = complex_of(my_row[third * (part() + third * (i / third)) + i % third]);
#pragma unroll
      for (int i = 0; i < rows; i += third) centred_fft<third>(x + i, third_twiddles_ + i / 2, out + i);
    }
  }

  __device__ __forceinline__ void unpack_row_zero(Complex* out) const {
    float2* packed = shared_ + rows * pitch;
    if (row(0) == 0) {
      if constexpr (third == 1) {
#pragma unroll
        for (int i = 0; i < second; i += 2) {
          *reinterpret_cast<float4*>(packed + i) = {out[i].re, out[i].im, out[i + 1].re, out[i + 1].im};
        }
      } else {
#pragma unroll
        for (int i = 0; i < rows; ++i) packed[place_in_row(i)] = {out[i].re, out[i].im};
      }
    }
    sync();  // Also keeps the next frame's rows from overwriting ones still being read.
    const float2 a = packed[thread()];
    const float2 b = packed[(threads - thread()) % threads];
    out[rows] = unpacked(complex_of(a), aligned_mirror(b, third > 1 && thread() % second != 0), unpack_twiddle_);
    out[rows + 1] = {a.x - a.y, 0};
  }

  float2* shared_;
  float taper_[radix];
  Complex second_twiddles_[rows / 2];
  Complex third_twiddles_[third > 1 ? rows / 2 : 1];
  Complex unpack_twiddle_;
};

/// Calls action(std::integral_constant<int, fft_size>), for a power of two in the fused range.
template <int N = smallest_fused_size, class Action>
auto with_fused_size(int fft_size, Action action) {
  if constexpr (N < largest_fused_size) {
    if (fft_size > N) return with_fused_size<2 * N>(fft_size, action);
  }
  return action(std::integral_constant<int, N>());
}

/// Asks the device only once for each fused kernel.
template <class Fft, auto Kernel>
int resident_blocks() {
  return once_per_device([] { return resident_blocks(Kernel, Fft::block_threads, Fft::shared_bytes); });
}

/// resident_blocks must have been called for the kernel, which grants it its shared memory.
template <class Fft, auto Kernel, class... Arguments>
void launch_teams(std::int64_t teams, const Stream& stream, const Arguments&... arguments) {
  const auto blocks = ceil_div(teams, Fft::block_teams);
  Kernel<<<static_cast<unsigned>(blocks), Fft::block_threads, Fft::shared_bytes, stream.get()>>>(arguments...);
  check_launch();
}

}  // namespace hopscope::cuda
