package main

import "fmt"

// x86 is what AVX2 and AVX-512 spell alike. R15 is its spare register.
type x86 struct {
	t      target
	prefix string
}

func (m *x86) target() *target { return &m.t }

func (m *x86) r(r reg) string {
	return [...]string{"AX", "BX", "CX", "DX", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13", "R14"}[r]
}

func (m *x86) v(v vec) string { return fmt.Sprint(m.prefix, int(v)) }

func (m *x86) at(base reg, offset int) string { return fmt.Sprintf("%d(%s)", offset, m.r(base)) }

func (m *x86) argument(dst reg, name string) { m.t.emit("MOVQ %s, %s", name, m.r(dst)) }
func (m *x86) move(dst, src reg)             { m.t.emit("MOVQ %s, %s", m.r(src), m.r(dst)) }
func (m *x86) add(dst, src reg)              { m.t.emit("ADDQ %s, %s", m.r(src), m.r(dst)) }
func (m *x86) addConstant(dst reg, n int)    { m.t.emit("ADDQ $%d, %s", n, m.r(dst)) }
func (m *x86) wordsToBytes(r reg)            { m.t.emit("SHLQ $2, %s", m.r(r)) }
func (m *x86) clear(r reg)                   { m.t.emit("XORQ %s, %[1]s", m.r(r)) }
func (m *x86) prefetch(address reg)          { m.t.emit("PREFETCHT1 (%s)", m.r(address)) }
func (m *x86) overwritesFactor() bool        { return true }

func (m *x86) field(dst, base reg, offset string) {
	m.t.emit("MOVQ %s(%s), %s", offset, m.r(base), m.r(dst))
}

func (m *x86) jumpIfLess(r reg, n int, label string) {
	m.t.emit("CMPQ %s, $%d", m.r(r), n)
	m.t.emit("JLT %s", label)
}

func (m *x86) repeat(counter reg, label string) {
	m.t.emit("DECQ %s", m.r(counter))
	m.t.emit("JNE %s", label)
}

func (m *x86) ret() {
	m.t.emit("VZEROUPPER")
	m.t.emit("RET")
}

func (m *x86) broadcastArgument(dst vec, name string) {
	m.t.emit("VBROADCASTSS %s, %s", name, m.v(dst))
}

func (m *x86) broadcastConstant(dst vec, bits uint32) {
	m.t.emit("VBROADCASTSS table<>+%d(SB), %s", m.t.intern(bits), m.v(dst))
}

func (m *x86) loadConstants(dst vec, words []uint32) {
	m.t.emit("VMOVUPS table<>+%d(SB), %s", m.t.intern(words...), m.v(dst))
}

func (m *x86) returnSum(v, spare vec, name string) {
	if m.t.lanes == 16 {
		m.t.emit("VEXTRACTF64X4 $1, Z%d, Y%d", v, spare)
		m.t.emit("VADDPS Y%d, Y%d, Y%[2]d", spare, v)
	}
	m.t.emit("VEXTRACTF128 $1, Y%d, X%d", v, spare)
	m.t.emit("VADDPS X%d, X%d, X%[2]d", spare, v)
	m.t.emit("VHADDPS X%d, X%[1]d, X%[1]d", v)
	m.t.emit("VHADDPS X%d, X%[1]d, X%[1]d", v)
	m.t.emit("VMOVSS X%d, %s", v, name)
}

var x86Names = map[op]string{
	opAdd: "VADDPS", opSub: "VSUBPS", opMul: "VMULPS", opDiv: "VDIVPS", opMin: "VMINPS", opMax: "VMAXPS",
	opSqrt: "VSQRTPS", opAnd: "VANDPS", opOr: "VORPS", opXor: "VXORPS",
	opIntAdd: "VPADDD", opIntSub: "VPSUBD", opIntMul: "VPMULLD", opToFloat: "VCVTDQ2PS",
	opShiftLeft: "VPSLLD", opShiftRight: "VPSRLD", opShiftSigned: "VPSRAD",
}

// x86Conditions are VCMPPS's predicates "less" and "not less".
var x86Conditions = map[op]int{opKeepIfLess: 1, opZeroIfLess: 5}

func (m *x86) three(name string, dst, a, b vec) {
	m.t.emit("%s %s, %s, %s", name, m.v(b), m.v(a), m.v(dst))
}

func (m *x86) compute(o op, dst vec, in []vec, shift int) {
	switch {
	case o == opMulAdd && dst == in[0]:
		m.three("VFMADD213PS", dst, in[1], in[2])
	case o == opMulAdd:
		if dst != in[2] {
			m.t.emit("VMOVAPS %s, %s", m.v(in[2]), m.v(dst))
		}
		m.addProduct(dst, in[0], in[1])
	case shift != 0:
		m.t.emit("%s $%d, %s, %s", x86Names[o], shift, m.v(in[0]), m.v(dst))
	case len(in) == 1:
		m.t.emit("%s %s, %s", x86Names[o], m.v(in[0]), m.v(dst))
	default:
		m.three(x86Names[o], dst, in[0], in[1])
	}
}

func (m *x86) loadFactor(dst vec, base, index reg) {
	m.t.emit("VBROADCASTSS (%s)(%s*1), %s", m.r(base), m.r(index), m.v(dst))
}

func (m *x86) addProduct(sum, v, factor vec) { m.three("VFMADD231PS", sum, v, factor) }

func (m *x86) loadQuad(dst vec, quad int, base reg) {
	switch {
	case quad == 0:
		m.t.emit("VMOVUPS (%s), X%d", m.r(base), dst)
	case m.t.lanes == 8:
		m.t.emit("VINSERTF128 $1, (%s), %s, %[2]s", m.r(base), m.v(dst))
	default:
		m.t.emit("VINSERTF32X4 $%d, (%s), %s, %[3]s", quad, m.r(base), m.v(dst))
	}
}

func (m *x86) zip(dst, a, b vec, high bool) {
	if high {
		m.three("VUNPCKHPS", dst, a, b)
	} else {
		m.three("VUNPCKLPS", dst, a, b)
	}
}
