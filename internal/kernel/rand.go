package kernel

// Rand is an endless, unchanging table of random numbers: each is a hash of
// the seed, the streams chosen, its row and its column. The same Rand always
// gives the same numbers, so every draw takes a [Rand.Stream] of its own.
type Rand struct {
	key uint64
	row int
}

// NewRand returns the table for a seed.
func NewRand(seed uint64) Rand { return Rand{key: mix(seed + golden)} }

// Stream returns the n'th independent table under r. Streams nest, as in
// r.Stream(update).Stream(step), and keep the offset set by [Rand.From].
func (r Rand) Stream(n uint64) Rand {
	r.key = mix(r.key ^ mix(n+golden))
	return r
}

// From returns r without its first rows, for a block that starts at that row of a batch.
func (r Rand) From(row int) Rand {
	r.row += row
	return r
}

// Uint64 returns 64 random bits that belong to a row.
func (r Rand) Uint64(row int) uint64 {
	return mix(r.key + uint64(r.row+row+1)*golden)
}

// Uniform returns the number in a row and column, strictly between 0 and 1.
func (r Rand) Uniform(row, col int) float32 {
	start, salt := r.rowKey(row)
	return uniform(start, salt, col)
}

func (r Rand) rowKey(row int) (start, salt uint32) {
	key := r.Uint64(row)
	return uint32(key), uint32(key >> 32)
}

// Bernoulli sets each element of dst to 1 with probability p, and otherwise to 0.
func Bernoulli(dst, p Matrix, r Rand) { draw(active.bernoulli, dst, p, r) }

// SampleLogistic is [Logistic] and then [Bernoulli], in one pass.
func SampleLogistic(dst, x Matrix, r Rand) { draw(active.sampleLogistic, dst, x, r) }

func draw(f func(dst, x []float32, start, salt uint32), dst, x Matrix, r Rand) {
	x.mustBe(dst.Rows, dst.Cols)
	for i := range dst.Rows {
		start, salt := r.rowKey(i)
		f(dst.Row(i), x.Row(i), start, salt)
	}
}

// Gaussian sets dst to mean plus normal noise of the given standard deviation.
// The noise reaches 5.3 deviations.
func Gaussian(dst, mean Matrix, deviation float32, r Rand) {
	mean.mustBe(dst.Rows, dst.Cols)
	for i := range dst.Rows {
		start, salt := r.rowKey(i)
		active.gaussian(dst.Row(i), mean.Row(i), start, salt, deviation)
	}
}

const golden = 0x9e3779b97f4a7c15

// mix is the SplitMix64 finaliser.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// uniform hashes a column under a row's key, to the middle of one of 2²³ steps.
func uniform(start, salt uint32, col int) float32 {
	x := start + uint32(col)*0x9e3779b9
	x = (x ^ x>>16) * 0x21f0aaad
	x = (x ^ x>>15 ^ salt) * 0x735a2d97
	return float32(x>>8|1) * 0x1p-24
}
