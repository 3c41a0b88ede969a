package main

import (
	"fmt"
	"slices"
	"strings"
)

// kernel is a function that does the same to every element of its operands.
type kernel struct {
	name   string
	params string // as in Go; any of type int are a stride for each slice, then rows and columns
	sums   bool   // it returns the total of body.sum
	halves bool   // its first operand takes bfloat16, in whole half vectors
	long   bool   // its body is a long chain, and so is done for several vectors at once
	body   func(b *body)
}

// ways returns how many vectors a turn of the main loop does.
func (l *loop) ways() int {
	switch {
	case !l.long:
		return 1
	case l.m.target().registers < 16:
		return 2
	}
	return 4
}

// temporaries returns how many vector registers are kept free of constants.
func (l *loop) temporaries() int { return 3 + 4*l.ways() }

// The general registers of a loop. The last three are each one of three or four.
const (
	loopCount   reg = 0
	loopRows    reg = 1
	loopPointer reg = 2
	loopRow     reg = 6
	loopStride  reg = 9
)

type param struct {
	name, kind string
	offset     int
}

func (p param) address(part string, offset int) string {
	return fmt.Sprintf("%s%s+%d(FP)", p.name, part, p.offset+offset)
}

// loop writes one kernel for one machine.
type loop struct {
	kernel
	m         machine
	operands  []param
	constants map[uint32]vec
	pinned    vec // registers below this one hold their values throughout
}

func (l *loop) operand(name string) int {
	return slices.IndexFunc(l.operands, func(p param) bool { return p.name == name })
}

func parseParams(list string) (params []param, size int) {
	var names []string
	for item := range strings.SplitSeq(list, ", ") {
		name, kind, typed := strings.Cut(item, " ")
		names = append(names, name)
		if !typed {
			continue
		}
		for _, name := range names {
			params = append(params, param{name, kind, size})
			size += map[string]int{"[]float32": 24, "int": 8, "float32": 4, "uint32": 4}[kind]
		}
		names = nil
	}
	return params, size
}

func writeLoop(m machine, k kernel) {
	params, size := parseParams(k.params)
	signature, result := "("+k.params+")", param{name: "ret", offset: (size + 7) &^ 7}
	if k.sums {
		signature, size = signature+" float32", result.offset+4
	}
	m.target().pathFunction(k.name, signature, size)

	l := &loop{kernel: k, m: m, constants: map[uint32]vec{}}
	b := &body{loop: l, params: map[string]*value{}}
	if k.sums {
		m.compute(opXor, l.pin(b, "ret"), []vec{0, 0}, 0)
	}
	var shape []param
	for _, p := range params {
		switch p.kind {
		case "[]float32":
			l.operands = append(l.operands, p)
		case "int":
			shape = append(shape, p)
		default:
			m.broadcastArgument(l.pin(b, p.name), p.address("", 0))
		}
	}
	k.body(b)
	l.hoistConstants(b)
	if shape != nil {
		l.writeRows(b, shape)
	} else {
		for i, p := range l.operands {
			m.argument(loopPointer+reg(i), p.address("_base", 0))
		}
		m.argument(loopCount, l.operands[0].address("_len", 8))
		l.writeRow(b)
	}
	if k.sums {
		m.returnSum(0, 1, result.address("", 0))
	}
	m.ret()
}

func (l *loop) pin(b *body, name string) vec {
	b.params[name] = &value{op: opPinned, home: l.pinned}
	l.pinned++
	return l.pinned - 1
}

// perLane returns a vector that stays in a register, with word(i) in lane i.
func (b *body) perLane(name string, word func(lane uint32) uint32) *value {
	words := make([]uint32, b.loop.m.target().lanes)
	for i := range words {
		words[i] = word(uint32(i))
	}
	b.loop.m.loadConstants(b.loop.pin(b, name), words)
	return b.params[name]
}

func (l *loop) hoistConstants(b *body) {
	for _, v := range b.values {
		if _, known := l.constants[v.bits]; v.op == opConstant && !known && int(l.pinned)+l.temporaries() < l.m.target().registers {
			l.constants[v.bits] = l.pinned
			l.m.broadcastConstant(l.pinned, v.bits)
			l.pinned++
		}
	}
}

func (l *loop) writeRows(b *body, shape []param) {
	m, n := l.m, len(l.operands)
	for i, p := range l.operands {
		m.argument(loopRow+reg(i), p.address("_base", 0))
		m.argument(loopStride+reg(i), shape[i].address("", 0))
		m.wordsToBytes(loopStride + reg(i))
	}
	m.argument(loopRows, shape[n].address("", 0))
	m.target().label("row")
	m.argument(loopCount, shape[n+1].address("", 0))
	for i := range reg(len(l.operands)) {
		m.move(loopPointer+i, loopRow+i)
		m.add(loopRow+i, loopStride+i)
	}
	l.writeRow(b)
	m.repeat(loopRows, "row")
}

func (l *loop) writeRow(b *body) {
	if l.long {
		l.writeWholeVectors(b.interleaved(l.ways()), l.ways())
	}
	l.writeWholeVectors(b, 1)
	l.m.jumpIfLess(loopCount, 1, "done")
	l.m.setPartial(loopCount)
	l.writeBody(b, true)
	l.m.target().label("done")
}

func (l *loop) writeWholeVectors(b *body, vectors int) {
	m, t := l.m, l.m.target()
	again, rest := t.newLabel("again"), t.newLabel("rest")
	t.label(again)
	m.jumpIfLess(loopCount, vectors*t.lanes, rest)
	l.writeBody(b, false)
	for i := range l.operands {
		step := vectors * t.vectorBytes()
		if l.halves && i == 0 {
			step /= 2
		}
		m.addConstant(loopPointer+reg(i), step)
	}
	m.addConstant(loopCount, -vectors*t.lanes)
	t.emit("JMP %s", again)
	t.label(rest)
}

// writeBody gives each value a register from when it is made until its last use.
func (l *loop) writeBody(b *body, partial bool) {
	lastUse := map[*value]*value{}
	for _, v := range b.values {
		for _, in := range v.in {
			lastUse[in] = v
		}
	}
	homes := map[*value]vec{}
	for _, v := range b.params {
		homes[v] = v.home
	}
	holder := make([]*value, l.m.target().registers)
	for _, v := range b.values {
		if home, hoisted := l.constants[v.bits]; hoisted && v.op == opConstant {
			homes[v] = home
			continue
		}
		in := make([]vec, len(v.in))
		for i, x := range v.in {
			in[i] = homes[x]
		}
		dying := func(i int) bool { return in[i] >= l.pinned && lastUse[v.in[i]] == v }
		dst := l.pinned + vec(slices.Index(holder[l.pinned:], nil))
		switch {
		case v.op == opMulAdd && dying(2):
			dst = in[2]
		case v.op == opMulAdd && dying(0) && l.m.overwritesFactor(), v.op == opDropTail && !partial:
			dst = in[0]
		case dst < l.pinned:
			panic("out of registers in " + l.name)
		}
		l.writeValue(v, dst, in, partial)
		for i := range in {
			if dying(i) {
				holder[in[i]] = nil
			}
		}
		if lastUse[v] != nil {
			homes[v], holder[dst] = dst, v
		}
	}
}

func (l *loop) writeValue(v *value, dst vec, in []vec, partial bool) {
	m, pointer, offset := l.m, loopPointer+reg(v.operand), v.way*l.m.target().vectorBytes()
	switch {
	case v.op == opConstant:
		m.broadcastConstant(dst, v.bits)
	case v.op == opLoad:
		m.load(dst, pointer, offset, partial)
	case v.op == opStore && l.halves:
		m.(*avx512).storeRounded(in[0], pointer)
	case v.op == opStore:
		m.store(in[0], pointer, offset, partial)
	case v.op == opUpdate:
		m.compute(v.update, in[0], in, 0)
	case v.op != opDropTail || partial:
		m.compute(v.op, dst, in, v.shift)
	}
}
