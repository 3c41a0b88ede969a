package main

import (
	"cmp"
	"math"
)

// value is a vector computed in the body of a loop.
type value struct {
	op      op
	in      []*value
	shift   int
	bits    uint32 // of a constant
	operand int    // that is loaded or stored
	way     int    // which of the operand's next vectors that is
	home    vec    // of a pinned value
	update  op
}

// body records, in order, what a loop does to one vector of each operand.
type body struct {
	values []*value
	params map[string]*value // scalars and vectors that stay in registers
	loop   *loop
}

func (b *body) push(v *value) *value {
	b.values = append(b.values, v)
	return v
}

func (b *body) do(o op, in ...*value) *value { return b.push(&value{op: o, in: in}) }

func (b *body) add(x, y *value) *value       { return b.do(opAdd, x, y) }
func (b *body) sub(x, y *value) *value       { return b.do(opSub, x, y) }
func (b *body) mul(x, y *value) *value       { return b.do(opMul, x, y) }
func (b *body) xor(x, y *value) *value       { return b.do(opXor, x, y) }
func (b *body) mulAdd(x, y, z *value) *value { return b.do(opMulAdd, x, y, z) }

func (b *body) shift(o op, x *value, n int) *value {
	return b.push(&value{op: o, in: []*value{x}, shift: n})
}

func (b *body) word(bits uint32) *value { return b.push(&value{op: opConstant, bits: bits}) }

func (b *body) number(x float64) *value { return b.word(math.Float32bits(float32(x))) }

// get returns a scalar parameter, or loads from a slice.
func (b *body) get(name string) *value {
	if v, ok := b.params[name]; ok {
		return v
	}
	return b.push(&value{op: opLoad, operand: b.loop.operand(name)})
}

func (b *body) set(name string, x *value) {
	b.push(&value{op: opStore, in: []*value{x}, operand: b.loop.operand(name)})
}

// sum adds x to the function's result.
func (b *body) sum(x *value) { b.update(opAdd, "ret", b.do(opDropTail, x)) }

// update changes a pinned value for the next turn of the loop.
func (b *body) update(o op, name string, by *value) {
	b.push(&value{op: opUpdate, update: o, in: []*value{b.params[name], by}})
}

// interleaved returns a body that does b to several vectors in step. They share
// constants, and an update stays right after the value before it.
func (b *body) interleaved(ways int) *body {
	wide := &body{params: b.params, loop: b.loop}
	twins := make([]map[*value]*value, ways)
	for way := range twins {
		twins[way] = map[*value]*value{}
	}
	for i := 0; i < len(b.values); {
		group := b.values[i : i+1]
		if i+1 < len(b.values) && b.values[i+1].op == opUpdate {
			group = b.values[i : i+2]
		}
		i += len(group)
		if group[0].op == opConstant {
			wide.push(group[0])
			continue
		}
		for way, twin := range twins {
			for _, v := range group {
				c := *v
				c.way, c.in = way, nil
				for _, in := range v.in {
					c.in = append(c.in, cmp.Or(twin[in], in))
				}
				twin[v] = wide.push(&c)
			}
		}
	}
	return wide
}

// polynomial evaluates coefficients, lowest first, at x.
func (b *body) polynomial(x *value, coefficients []float64) *value {
	last := len(coefficients) - 1
	y := b.number(coefficients[last])
	for i := last - 1; i >= 0; i-- {
		y = b.mulAdd(y, x, b.number(coefficients[i]))
	}
	return y
}
