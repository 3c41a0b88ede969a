// Package bench holds the benchmarks that are compared with NumPy, PyTorch and
// JAX, and no code. Rates are training cases or generated frames a second, on
// float32 data in batches of 100. "make bench" runs both sides.
package bench
