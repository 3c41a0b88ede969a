package main

import (
	"fmt"
	"slices"
)

// neon keeps the mask of a partial vector in V31. R15 is its spare register.
// Go's assembler lacks most of its arithmetic, which is written as words.
type neon struct {
	t     target
	count reg
}

func newNEON() *neon {
	return &neon{t: target{name: "neon", arch: "arm64", lanes: 4, registers: 31, tileRows: 6, tileVectors: 4}}
}

func (m *neon) target() *target                    { return &m.t }
func (m *neon) argument(dst reg, name string)      { m.t.emit("MOVD %s, R%d", name, dst) }
func (m *neon) field(dst, base reg, offset string) { m.t.emit("MOVD %s(R%d), R%d", offset, base, dst) }
func (m *neon) move(dst, src reg)                  { m.t.emit("MOVD R%d, R%d", src, dst) }
func (m *neon) add(dst, src reg)                   { m.t.emit("ADD R%d, R%d", src, dst) }
func (m *neon) addConstant(dst reg, n int)         { m.t.emit("ADD $%d, R%d", n, dst) }
func (m *neon) wordsToBytes(r reg)                 { m.t.emit("LSL $2, R%d", r) }
func (m *neon) clear(r reg)                        { m.t.emit("MOVD ZR, R%d", r) }
func (m *neon) prefetch(address reg)               { m.t.emit("PRFM (R%d), PLDL2KEEP", address) }
func (m *neon) ret()                               { m.t.emit("RET") }
func (m *neon) overwritesFactor() bool             { return false }

func (m *neon) jumpIfLess(r reg, n int, label string) {
	m.t.emit("CMP $%d, R%d", n, r)
	m.t.emit("BLT %s", label)
}

func (m *neon) repeat(counter reg, label string) {
	m.t.emit("SUBS $1, R%d", counter)
	m.t.emit("BNE %s", label)
}

func (m *neon) setPartial(count reg) {
	m.count = count
	m.t.emit("MOVD $table<>+%d(SB), R15", m.t.maskEdge())
	m.t.emit("SUB R%d<<2, R15", count)
	m.t.emit("FMOVQ (R15), F31")
}

func (m *neon) load(dst vec, base reg, offset int, partial bool) {
	whole := fmt.Sprintf("FMOVQ %d(R%d), F%d", offset, base, dst)
	if !partial {
		m.t.emit("%s", whole)
		return
	}
	m.t.emit("VEOR V%d.B16, V%[1]d.B16, V%[1]d.B16", dst)
	m.byLane(whole, fmt.Sprintf("VLD1.P 4(R15), V%d.S[%%d]", dst), base, offset)
}

func (m *neon) store(src vec, base reg, offset int, partial bool) {
	whole := fmt.Sprintf("FMOVQ F%d, %d(R%d)", src, offset, base)
	if !partial {
		m.t.emit("%s", whole)
		return
	}
	m.byLane(whole, fmt.Sprintf("VST1.P V%d.S[%%d], 4(R15)", src), base, offset)
}

// byLane moves a partial vector a lane at a time, unless it is whole.
func (m *neon) byLane(whole, lane string, base reg, offset int) {
	done := m.t.newLabel("moved")
	m.jumpIfLess(m.count, m.t.lanes, "3(PC)")
	m.t.emit("%s", whole)
	m.t.emit("B %s", done)
	m.t.emit("ADD $%d, R%d, R15", offset, base)
	for i := range m.t.lanes - 1 {
		if i > 0 {
			m.jumpIfLess(m.count, i+1, done)
		}
		m.t.emit(lane, i)
	}
	m.t.label(done)
}

func (m *neon) broadcastArgument(dst vec, name string) {
	m.t.emit("MOVWU %s, R15", name)
	m.t.emit("VDUP R15, V%d.S4", dst)
}

func (m *neon) broadcastConstant(dst vec, bits uint32) {
	m.loadConstants(dst, slices.Repeat([]uint32{bits}, m.t.lanes))
}

func (m *neon) loadConstants(dst vec, words []uint32) {
	m.t.emit("MOVD $table<>+%d(SB), R15", m.t.intern(words...))
	m.t.emit("FMOVQ (R15), F%d", dst)
}

func (m *neon) returnSum(v, _ vec, name string) {
	for range 2 {
		m.word(instruction{"FADDP", 0x6e20d400}, v, v, v)
	}
	m.t.emit("FMOVS F%d, %s", v, name)
}

// instruction is the form for four 32-bit lanes, with every register field zero.
type instruction struct {
	name string
	bits int
}

var neonInstructions = map[op]instruction{
	opAdd: {"FADD", 0x4e20d400}, opSub: {"FSUB", 0x4ea0d400}, opMul: {"FMUL", 0x6e20dc00}, opDiv: {"FDIV", 0x6e20fc00},
	opMin: {"FMIN", 0x4ea0f400}, opMax: {"FMAX", 0x4e20f400}, opSqrt: {"FSQRT", 0x6ea1f800},
	opAnd: {"AND", 0x4e201c00}, opOr: {"ORR", 0x4ea01c00}, opXor: {"EOR", 0x6e201c00},
	opIntAdd: {"ADD", 0x4ea08400}, opIntSub: {"SUB", 0x6ea08400}, opIntMul: {"MUL", 0x4ea09c00},
	opToFloat: {"SCVTF", 0x4e21d800}, opMulAdd: {"FMLA", 0x4e20cc00},
	opKeepIfLess: {"AND", 0x4e201c00}, opZeroIfLess: {"BIC", 0x4e601c00},
}

func (m *neon) word(i instruction, dst vec, in ...vec) {
	bits, text := i.bits|int(dst), fmt.Sprintf("%s V%d", i.name, dst)
	for n, v := range in {
		bits |= int(v) << (5 + 11*n)
		text += fmt.Sprintf(", V%d", v)
	}
	m.t.emit("WORD $0x%08x // %s", bits, text)
}

func (m *neon) compute(o op, dst vec, in []vec, shift int) {
	switch o {
	case opShiftLeft:
		m.t.emit("VSHL $%d, V%d.S4, V%d.S4", shift, in[0], dst)
	case opShiftRight:
		m.t.emit("VUSHR $%d, V%d.S4, V%d.S4", shift, in[0], dst)
	case opShiftSigned:
		m.word(instruction{fmt.Sprint("SSHR#", shift), 0x4f000400 | (64-shift)<<16}, dst, in[0])
	case opMulAdd:
		if dst != in[2] {
			m.t.emit("VMOV V%d.B16, V%d.B16", in[2], dst)
		}
		m.word(neonInstructions[o], dst, in[0], in[1])
	case opKeepIfLess, opZeroIfLess:
		m.word(instruction{"FCMGT", 0x6ea0e400}, dst, in[1], in[0])
		m.word(neonInstructions[o], dst, in[2], dst)
	case opDropTail:
		m.word(neonInstructions[opAnd], dst, in[0], 31)
	default:
		m.word(neonInstructions[o], dst, in...)
	}
}

func (m *neon) loadFactor(dst vec, base, index reg) {
	m.t.emit("FMOVS (R%d)(R%d), F%d", base, index, dst)
}

func (m *neon) addProduct(sum, v, factor vec) {
	m.word(instruction{"FMLA[0]", 0x4f801000}, sum, v, factor)
}

func (m *neon) loadQuad(dst vec, _ int, base reg) { m.load(dst, base, 0, false) }

func (m *neon) zip(dst, a, b vec, high bool) {
	name := "VZIP1"
	if high {
		name = "VZIP2"
	}
	m.t.emit("%s V%d.S4, V%d.S4, V%d.S4", name, b, a, dst)
}
