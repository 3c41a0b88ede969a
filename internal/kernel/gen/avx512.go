package main

// avx512 keeps the mask of a partial vector in K1.
type avx512 struct{ x86 }

func newAVX512() *avx512 {
	return &avx512{x86{prefix: "Z", t: target{
		name: "avx512", arch: "amd64", lanes: 16, registers: 32, tileRows: 6, tileVectors: 4,
	}}}
}

func (m *avx512) setPartial(count reg) {
	m.t.emit("MOVQ $-1, R15")
	m.t.emit("BZHIQ %s, R15, R15", m.r(count))
	m.t.emit("KMOVW R15, K1")
}

func (m *avx512) load(dst vec, base reg, offset int, partial bool) {
	if partial {
		m.t.emit("VMOVUPS.Z %s, K1, %s", m.at(base, offset), m.v(dst))
	} else {
		m.t.emit("VMOVUPS %s, %s", m.at(base, offset), m.v(dst))
	}
}

func (m *avx512) store(src vec, base reg, offset int, partial bool) {
	if partial {
		m.t.emit("VMOVUPS %s, K1, %s", m.v(src), m.at(base, offset))
	} else {
		m.t.emit("VMOVUPS %s, %s", m.v(src), m.at(base, offset))
	}
}

// storeRounded overwrites src with its bfloat16 values and stores that half vector whole.
func (m *avx512) storeRounded(src vec, base reg) {
	m.encode("VCVTNEPS2BF16", 2, 0x72, src, 0, src)
	m.t.emit("VMOVUPS Y%d, (%s)", src, m.r(base))
}

func (m *avx512) compute(o op, dst vec, in []vec, shift int) {
	switch o {
	case opKeepIfLess, opZeroIfLess:
		m.t.emit("VCMPPS $%d, %s, %s, K2", x86Conditions[o], m.v(in[1]), m.v(in[0]))
		m.t.emit("VMOVAPS.Z %s, K2, %s", m.v(in[2]), m.v(dst))
	case opDropTail:
		m.t.emit("VMOVAPS.Z %s, K1, %s", m.v(in[0]), m.v(dst))
	case opPair: // c is the order that interleaves two half vectors
		m.encode("VCVTNE2PS2BF16", 3, 0x72, dst, in[1], in[0])
		m.three("VPERMW", dst, in[2], dst)
	default:
		m.x86.compute(o, dst, in, shift)
	}
}

// addPairProducts is addProduct for words that each hold two bfloat16.
func (m *avx512) addPairProducts(sum, v, factor vec) { m.encode("VDPBF16PS", 2, 0x52, sum, v, factor) }

// encode writes a 512-bit EVEX instruction of map 0F38 that Go's assembler
// lacks. prefix is 2 for F3 and 3 for F2.
func (m *avx512) encode(name string, prefix, opcode int, dst, a, b vec) {
	d, x, y := int(dst), int(a), int(b)
	p0 := (d>>3&1<<7 | y>>4<<6 | y>>3&1<<5 | d>>4<<4) ^ 0xf2
	p1 := ^x&15<<3 | 4 | prefix
	p2 := x>>4<<3 ^ 0x48
	m.t.emit("LONG $0x%02x%02x%02x62; WORD $0x%02x%02x // %s Z%d, Z%d, Z%d", p2, p1, p0, 0xc0|d&7<<3|y&7, opcode, name, y, x, d)
}
