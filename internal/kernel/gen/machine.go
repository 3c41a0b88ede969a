package main

type (
	reg int // a general register, from 0 to 12
	vec int // a vector register, from 0 to target.registers-1
)

// op is an operation on each lane of up to three vectors a, b and c.
type op int

const (
	opAdd op = iota
	opSub
	opMul
	opDiv
	opMin // NaN in b gives NaN
	opMax // likewise
	opSqrt
	opAnd
	opOr
	opXor
	opIntAdd
	opIntSub
	opIntMul
	opToFloat
	opShiftLeft
	opShiftRight
	opShiftSigned
	opMulAdd     // a·b + c
	opKeepIfLess // c where a < b, else 0
	opZeroIfLess // 0 where a < b, else c
	opDropTail   // a in the lanes of a partial vector, else 0
	opPair       // a and b as two bfloat16 in one word
	opLoad
	opStore
	opConstant
	opPinned // a value with a register of its own
	opUpdate // a change to one
)

// machine spells the few instructions that the kernels need.
type machine interface {
	target() *target

	argument(dst reg, name string) // name is as in "x_len+8(FP)"
	field(dst, base reg, offset string)
	move(dst, src reg)
	add(dst, src reg)
	addConstant(dst reg, n int)
	wordsToBytes(r reg)
	clear(r reg)
	jumpIfLess(r reg, n int, label string)
	repeat(counter reg, label string) // counts down, and jumps unless at zero
	prefetch(address reg)
	ret()

	// setPartial makes partial loads and stores cover count lanes, from 1 to
	// all. count must be left alone until the last of them.
	setPartial(count reg)
	load(dst vec, base reg, offset int, partial bool)
	store(src vec, base reg, offset int, partial bool)
	broadcastArgument(dst vec, name string)
	broadcastConstant(dst vec, bits uint32)
	loadConstants(dst vec, words []uint32)
	returnSum(v, spare vec, name string)

	// compute sets dst, which is none of in, except that opMulAdd may overwrite
	// c and, if overwritesFactor, a.
	compute(o op, dst vec, in []vec, shift int)
	overwritesFactor() bool

	// loadFactor loads one number for addProduct to multiply every lane by.
	loadFactor(dst vec, base, index reg)
	addProduct(sum, v, factor vec)

	// loadQuad fills the quad'th four lanes of dst, in order from 0.
	loadQuad(dst vec, quad int, base reg)
	// zip interleaves the low or high halves of each four lanes of a and b.
	zip(dst, a, b vec, high bool)
}
