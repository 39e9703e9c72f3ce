// Small DFTs of any length that unroll completely into registers. Include this after butterflies.inl, in a namespace
// that also provides negate(Real).
//
// A prime length is summed directly. Any other is split into `outer` DFTs of length `inner`, and then the reverse.
// Where the two are coprime, the inputs and outputs can be ordered so that no twiddles lie between (Good and Thomas).

/// exp(-2 pi i n / N).
template <int N>
struct Roots {
  float re[N] = {};
  float im[N] = {};

  constexpr Roots() {
    for (int n = 0; n < N; ++n) {
      const double turns = 1.0 * (2 * n > N ? N - n : n) / N;
      re[n] = cosine_of_turns(turns);
      im[n] = (2 * n > N ? 1.0F : -1.0F) * cosine_of_turns(0.25 - turns);
    }
  }
};

/// The whole power of the smallest prime factor, or part of it where there is no other prime.
constexpr int outer_length(int length) {
  int prime = 2;
  while (length > 1 && length % prime != 0) ++prime;
  int power = 1;
  while (length % (power * prime) == 0) power *= prime;
  if (power < length || length == 1) return power;
  return prime == 2 && length >= 16 ? 4 : prime;
}

template <int N>
struct Split {
  static constexpr int outer = outer_length(N);
  static constexpr int inner = N / outer;
  static constexpr bool is_prime = inner == 1;
  static constexpr bool is_coprime = inner % outer != 0;

  int input[outer][inner] = {};
  int output[outer][inner] = {};

  constexpr Split() {
    for (int n = 0; n < N; ++n) {
      const int part = n % outer;
      input[part][n / outer] = is_coprime ? (inner * part + outer * (n / outer)) % N : n;
      output[is_coprime ? part : n / inner][n % inner] = n;
    }
  }
};

HOPSCOPE_FFT_INLINE Complex product(Complex a, Complex b) {
  return {mul_sub(a.re, b.re, a.im * b.im), mul_add(a.re, b.im, a.im * b.re)};
}

/// x exp(-2 pi i n / N), for an n that is known once the loops are unrolled.
template <int N>
HOPSCOPE_FFT_INLINE Complex rotated(Complex x, int n) {
  constexpr Roots<N> roots;
  if (n == 0) return x;
  if (4 * n == N) return {x.im, negate(x.re)};
  return product(x, {splat(roots.re[n]), splat(roots.im[n])});
}

/// Bins 0 to N/2 of reals, for an odd N. Inputs n and N - n share a cosine and have opposite sines.
template <int N>
HOPSCOPE_FFT_INLINE void odd_real_dft(const Real* x, Complex* out) {
  constexpr Roots<N> roots;
  Real sums[N / 2 + 1];
  Real differences[N / 2 + 1];
  out[0] = {x[0], splat(0)};
  HOPSCOPE_FFT_UNROLL
  for (int n = 1; n <= N / 2; ++n) {
    sums[n] = x[n] + x[N - n];
    differences[n] = x[n] - x[N - n];
    out[0].re = out[0].re + sums[n];
  }

  HOPSCOPE_FFT_UNROLL
  for (int k = 1; k <= N / 2; ++k) {
    out[k] = {mul_add(splat(roots.re[k]), sums[1], x[0]), splat(roots.im[k]) * differences[1]};
    HOPSCOPE_FFT_UNROLL
    for (int n = 2; n <= N / 2; ++n) {
      out[k] = {mul_add(splat(roots.re[n * k % N]), sums[n], out[k].re),
                mul_add(splat(roots.im[n * k % N]), differences[n], out[k].im)};
    }
  }
}

/// As the DFT of the real parts plus i times that of the imaginary ones.
template <int N>
HOPSCOPE_FFT_INLINE void odd_dft(Complex* x) {
  Real re[N];
  Real im[N];
  HOPSCOPE_FFT_UNROLL
  for (int n = 0; n < N; ++n) {
    re[n] = x[n].re;
    im[n] = x[n].im;
  }
  Complex of_re[N / 2 + 1];
  Complex of_im[N / 2 + 1];
  odd_real_dft<N>(re, of_re);
  odd_real_dft<N>(im, of_im);

  x[0] = {of_re[0].re, of_im[0].re};
  HOPSCOPE_FFT_UNROLL
  for (int k = 1; k <= N / 2; ++k) {
    x[k] = {of_re[k].re - of_im[k].im, of_im[k].re + of_re[k].im};
    x[N - k] = {of_re[k].re + of_im[k].im, of_im[k].re - of_re[k].im};
  }
}

/// In place, and in natural order.
template <int N>
HOPSCOPE_FFT_INLINE void dft(Complex* x) {
  using Parts = Split<N>;
  if constexpr (N == 2) {
    const Complex sum{x[0].re + x[1].re, x[0].im + x[1].im};
    x[1] = {x[0].re - x[1].re, x[0].im - x[1].im};
    x[0] = sum;
  } else if constexpr (Parts::is_prime) {
    odd_dft<N>(x);
  } else {
    constexpr Parts split;
    Complex parts[Parts::outer][Parts::inner];
    HOPSCOPE_FFT_UNROLL
    for (int part = 0; part < Parts::outer; ++part) {
      HOPSCOPE_FFT_UNROLL
      for (int n = 0; n < Parts::inner; ++n) parts[part][n] = x[split.input[part][n]];
      dft<Parts::inner>(parts[part]);
    }

    HOPSCOPE_FFT_UNROLL
    for (int k = 0; k < Parts::inner; ++k) {
      Complex across[Parts::outer];
      HOPSCOPE_FFT_UNROLL
      for (int part = 0; part < Parts::outer; ++part)
        across[part] = rotated<N>(parts[part][k], Parts::is_coprime ? 0 : part * k);
      dft<Parts::outer>(across);
      HOPSCOPE_FFT_UNROLL
      for (int part = 0; part < Parts::outer; ++part) x[split.output[part][k]] = across[part];
    }
  }
}

/// Stores a bin of a real signal of length N, as its mirror image where it lies past N/2.
template <int N>
HOPSCOPE_FFT_INLINE void put_bin(int bin, Complex value, Complex* out) {
  out[2 * bin > N ? N - bin : bin] = {value.re, 2 * bin > N ? negate(value.im) : value.im};
}

/// Bins 0 to N/2 of N reals.
template <int N>
HOPSCOPE_FFT_INLINE void real_dft(const Real* x, Complex* out) {
  using Parts = Split<N>;
  if constexpr ((N & (N - 1)) == 0) {
    real_fft<N>(x, out);
    out[N / 2] = {out[0].re - out[0].im, splat(0)};
    out[0] = {out[0].re + out[0].im, splat(0)};
  } else if constexpr (Parts::is_prime) {
    odd_real_dft<N>(x, out);
  } else {
    constexpr Parts split;
    Complex parts[Parts::outer][Parts::inner / 2 + 1];  // The inner length is odd.
    Real sums[Parts::outer];
    HOPSCOPE_FFT_UNROLL
    for (int part = 0; part < Parts::outer; ++part) {
      Real inputs[Parts::inner];
      HOPSCOPE_FFT_UNROLL
      for (int n = 0; n < Parts::inner; ++n) inputs[n] = x[split.input[part][n]];
      real_dft<Parts::inner>(inputs, parts[part]);
      sums[part] = parts[part][0].re;
    }

    Complex across[Parts::outer];
    real_dft<Parts::outer>(sums, across);
    HOPSCOPE_FFT_UNROLL
    for (int part = 0; part <= Parts::outer / 2; ++part) put_bin<N>(split.output[part][0], across[part], out);

    HOPSCOPE_FFT_UNROLL
    for (int k = 1; k <= Parts::inner / 2; ++k) {
      HOPSCOPE_FFT_UNROLL
      for (int part = 0; part < Parts::outer; ++part)
        across[part] = rotated<N>(parts[part][k], Parts::is_coprime ? 0 : part * k);
      dft<Parts::outer>(across);
      HOPSCOPE_FFT_UNROLL
      for (int part = 0; part < Parts::outer; ++part) put_bin<N>(split.output[part][k], across[part], out);
    }
  }
}
