// Small FFTs that unroll completely into registers, shared by the CUDA kernel and the CPU's SIMD kernel.
//
// Both build a long real FFT from two pieces. Write a sample's index as t + T j. A real FFT over j, for each t, gives
// rows k. Row k then needs a complex FFT over t whose frequencies are shifted by a fraction of a bin ("twisted"), which
// takes the place of separate twiddle factors. Row 0 is a shorter real signal. The GPU has its own form of the twisted
// FFT, in engine/cuda/centred_fft.cuh.
//
// Highway compiles its code once per instruction set, so this file has no guard. Include it inside a namespace that
// provides the type Real, splat(float), mul_add(a, b, c) = c + a b, neg_mul_add(a, b, c) = c - a b,
// mul_sub(a, b, c) = a b - c, and the macros HOPSCOPE_FFT_INLINE and HOPSCOPE_FFT_UNROLL.

struct Complex {
  Real re;
  Real im;
};

/// cos(2 pi turns) at compile time, for |turns| <= 1/2.
constexpr float cosine_of_turns(double turns) {
  const double angle = 6.283185307179586476925 * turns;
  double sum = 1;
  double term = 1;
  for (int n = 2; n < 40; n += 2) {
    term *= -angle * angle / (n * (n - 1));
    sum += term;
  }
  return static_cast<float>(sum);
}

/// a + w b in four fused operations. Its partner a - w b is 2 a minus this, in two more.
HOPSCOPE_FFT_INLINE Complex add_product(Complex a, Complex w, Complex b) {
  return {neg_mul_add(w.im, b.im, mul_add(w.re, b.re, a.re)), mul_add(w.im, b.re, mul_add(w.re, b.im, a.im))};
}

template <int N, int K>
HOPSCOPE_FFT_INLINE void join_real_halves(const Complex* even, const Complex* odd, Complex* out) {
  if constexpr (K < N / 4) {
    constexpr float cosine = cosine_of_turns(1.0 * K / N);
    constexpr float sine = cosine_of_turns(0.25 - 1.0 * K / N);
    out[K] = add_product(even[K], {splat(cosine), splat(-sine)}, odd[K]);
    out[N / 2 - K] = {mul_sub(splat(2), even[K].re, out[K].re), neg_mul_add(splat(2), even[K].im, out[K].im)};
    join_real_halves<N, K + 1>(even, odd, out);
  }
}

/// Bins 1 to N/2 - 1 of the reals x[0], x[Stride], ... out[0] holds the sums of the even and of the odd inputs,
/// whose sum and difference are bins 0 and N/2.
template <int N, int Stride = 1>
HOPSCOPE_FFT_INLINE void real_fft(const Real* x, Complex* out) {
  if constexpr (N == 2) {
    out[0] = {x[0], x[Stride]};
  } else {
    Complex even[N / 4];
    Complex odd[N / 4];
    real_fft<N / 2, 2 * Stride>(x, even);
    real_fft<N / 2, 2 * Stride>(x + Stride, odd);
    out[0] = {even[0].re + even[0].im, odd[0].re + odd[0].im};
    out[N / 4] = {even[0].re - even[0].im, odd[0].im - odd[0].re};
    join_real_halves<N, 1>(even, odd, out);
  }
}

/// out[k] = sum over n of x[n Stride] exp(-2 pi i n (k + shift) / N), with the N/2 twiddles of twiddle_turns.
template <int N, int Stride = 1>
HOPSCOPE_FFT_INLINE void twisted_fft(const Complex* x, const Complex* twiddles, Complex* out) {
  if constexpr (N == 1) {
    out[0] = x[0];
  } else {
    constexpr int quarter = N / 4;
    Complex even[N / 2];
    Complex odd[N / 2];
    twisted_fft<N / 2, 2 * Stride>(x, twiddles, even);
    twisted_fft<N / 2, 2 * Stride>(x + Stride, twiddles, odd);
    HOPSCOPE_FFT_UNROLL
    for (int k = 0; k < N / 2; ++k) {
      if (N == 2 || k < quarter) {
        out[k] = add_product(even[k], twiddles[quarter + k], odd[k]);
      } else {  // A quarter turn further on: the same twiddle times -i.
        const Complex w = twiddles[k];
        out[k] = {mul_add(w.re, odd[k].im, mul_add(w.im, odd[k].re, even[k].re)),
                  neg_mul_add(w.re, odd[k].re, mul_add(w.im, odd[k].im, even[k].im))};
      }
      out[k + N / 2] = {mul_sub(splat(2), even[k].re, out[k].re), mul_sub(splat(2), even[k].im, out[k].im)};
    }
  }
}
