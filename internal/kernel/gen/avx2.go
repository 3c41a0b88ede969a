package main

// avx2 keeps the mask of a partial vector in Y15.
type avx2 struct {
	x86
	count reg
}

func newAVX2() *avx2 {
	return &avx2{x86: x86{prefix: "Y", t: target{
		name: "avx2", arch: "amd64", lanes: 8, registers: 15, tileRows: 4, tileVectors: 3,
	}}}
}

func (m *avx2) setPartial(count reg) {
	m.count = count
	m.t.emit("LEAQ table<>+%d(SB), R15", m.t.maskEdge())
	m.t.emit("NEGQ %s", m.r(count))
	m.t.emit("VMOVUPS (R15)(%s*4), Y15", m.r(count))
	m.t.emit("NEGQ %s", m.r(count))
}

func (m *avx2) load(dst vec, base reg, offset int, partial bool) {
	if partial {
		m.t.emit("VMASKMOVPS %s, Y15, %s", m.at(base, offset), m.v(dst))
	} else {
		m.t.emit("VMOVUPS %s, %s", m.at(base, offset), m.v(dst))
	}
}

// store avoids the mask where it can, as masked stores are slow on AMD's processors.
func (m *avx2) store(src vec, base reg, offset int, partial bool) {
	if partial {
		m.jumpIfLess(m.count, m.t.lanes, "3(PC)")
	}
	m.t.emit("VMOVUPS %s, %s", m.v(src), m.at(base, offset))
	if partial {
		m.t.emit("JMP 2(PC)")
		m.t.emit("VMASKMOVPS %s, Y15, %s", m.v(src), m.at(base, offset))
	}
}

func (m *avx2) compute(o op, dst vec, in []vec, shift int) {
	switch o {
	case opKeepIfLess, opZeroIfLess:
		m.t.emit("VCMPPS $%d, %s, %s, %s", x86Conditions[o], m.v(in[1]), m.v(in[0]), m.v(dst))
		m.three("VANDPS", dst, dst, in[2])
	case opDropTail:
		m.three("VANDPS", dst, in[0], 15)
	default:
		m.x86.compute(o, dst, in, shift)
	}
}
