package main

const (
	unary = "dst, x []float32"
	draw  = unary + ", start, salt uint32"
	block = unary + ", dstStride, xStride, rows, cols int"
	pairs = "dst, even, odd []float32, dstStride, evenStride, oddStride, rows, cols int, signs uint32"
)

// kernels returns the loops of every path. Package kernel's portable.go has their twins.
func kernels() []kernel {
	return []kernel{
		{name: "addScaled", params: "dst, a, b []float32, s float32", body: func(b *body) {
			b.set("dst", b.mulAdd(b.get("b"), b.get("s"), b.get("a")))
		}},
		{name: "scale", params: unary + ", s float32", body: func(b *body) {
			b.set("dst", b.mul(b.get("x"), b.get("s")))
		}},
		{name: "gate", params: "dst, a, b []float32", body: func(b *body) {
			b.set("dst", b.mul(b.get("a"), b.get("b")))
		}},
		{name: "addGated", params: "dst, a, b []float32, s float32", body: func(b *body) {
			b.set("dst", b.mulAdd(b.mul(b.get("a"), b.get("b")), b.get("s"), b.get("dst")))
		}},
		{name: "clamp", params: unary + ", low, high float32", body: func(b *body) {
			b.set("dst", b.do(opMin, b.get("high"), b.do(opMax, b.get("low"), b.get("x"))))
		}},
		{name: "logistic", params: unary, body: func(b *body) { b.set("dst", b.logistic(b.get("x"))) }},
		{name: "softplus", params: unary, body: func(b *body) { b.set("dst", b.softplus(b.get("x"))) }},
		{name: "exp", params: unary, body: func(b *body) {
			b.set("dst", b.mul(b.exp(b.limit(b.get("x"), expLimit), 1)))
		}},
		{name: "softplusSum", long: true, params: "x []float32", sums: true, body: func(b *body) { b.sum(b.softplus(b.get("x"))) }},
		{name: "sumTimesZero", params: "x []float32", sums: true, body: func(b *body) { b.sum(b.mul(b.get("x"), b.number(0))) }},
		{name: "dot", params: "a, b []float32", sums: true, body: func(b *body) { b.sum(b.mul(b.get("a"), b.get("b"))) }},
		{name: "squaredDistance", params: "a, b []float32", sums: true, body: func(b *body) {
			d := b.sub(b.get("a"), b.get("b"))
			b.sum(b.mul(d, d))
		}},
		{name: "bernoulli", params: draw, body: func(b *body) { b.set("dst", b.bernoulli(b.get("x"))) }},
		{name: "sampleLogistic", params: draw, body: func(b *body) { b.set("dst", b.bernoulli(b.logistic(b.get("x")))) }},
		{name: "gaussian", long: true, params: draw + ", deviation float32", body: func(b *body) {
			b.set("dst", b.mulAdd(b.normal(), b.get("deviation"), b.get("x")))
		}},
		{name: "momentum", params: "w, grad, m []float32, keep, gain, shrink float32", body: momentum},
		{name: "adam", params: "w, grad, m, v []float32, keep, gain, shrink, keep2, gain2, rate, ep float32", body: adam},
		{name: "copyRows", params: block + ", sign uint32", body: func(b *body) {
			b.set("dst", b.xor(b.get("x"), b.get("sign")))
		}},
	}
}

// pairKernels returns the loops that round to bfloat16.
func pairKernels() []kernel {
	return []kernel{
		{name: "pairColumns", params: block, halves: true, body: func(b *body) { b.set("dst", b.get("x")) }},
		{name: "pairRows", params: pairs, body: func(b *body) {
			order := b.perLane("order", func(lane uint32) uint32 { return lane | (lane+16)<<16 })
			b.set("dst", b.xor(b.do(opPair, b.get("even"), b.get("odd"), order), b.get("signs")))
		}},
	}
}

func momentum(b *body) {
	w := b.get("w")
	m := b.mulAdd(b.get("grad"), b.get("gain"), b.mul(b.get("m"), b.get("keep")))
	m = b.flush(b.mulAdd(w, b.get("shrink"), m))
	b.set("m", m)
	b.set("w", b.add(w, m))
}

func adam(b *body) {
	g := b.get("grad")
	m := b.flush(b.mulAdd(g, b.get("gain"), b.mul(b.get("m"), b.get("keep"))))
	v := b.flush(b.mulAdd(b.mul(g, b.get("gain2")), g, b.mul(b.get("v"), b.get("keep2"))))
	w := b.get("w")
	b.set("m", m)
	b.set("v", v)
	w = b.mulAdd(w, b.get("shrink"), w)
	move := b.do(opDiv, m, b.add(b.do(opSqrt, v), b.get("ep")))
	b.set("w", b.flush(b.mulAdd(move, b.get("rate"), w)))
}
