package c3d

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"
)

// A processor is one of the three ways in which C3D stores numbers.
type processor byte

const (
	intel processor = 84
	dec   processor = 85
	mips  processor = 86
)

func (p processor) word(b []byte) uint16 {
	if p == mips {
		return binary.BigEndian.Uint16(b)
	}
	return binary.LittleEndian.Uint16(b)
}

func (p processor) float(b []byte) float64 {
	if p == intel {
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(b)))
	}
	value := float64(math.Float32frombits(uint32(p.word(b))<<16 | uint32(p.word(b[2:]))))
	if p == dec { // The VAX's exponent is two above IEEE's.
		return value / 4
	}
	return value
}

// The types of a parameter's elements. Each is also the element's size, up to sign.
const (
	textType  = -1
	byteType  = 1
	wordType  = 2
	floatType = 4
)

type parameter struct {
	kind  int
	width int // the first dimension: the length of each string
	data  []byte
}

// parameters holds a file's parameters by names such as POINT:RATE.
type parameters struct {
	processor
	byName map[string]parameter
}

// readParameters follows the chain of records in section. Writers end the chain
// in many ways, so it stops without complaint at the first record that is not whole.
func readParameters(p processor, section []byte) parameters {
	type member struct {
		group int
		name  string
		parameter
	}
	var members []member
	groups := map[int]string{}
	for len(section) > 2 {
		length, group := int(int8(section[0])), int(int8(section[1]))
		length = max(length, -length) // A negative length means locked.
		if length == 0 || len(section) < length+4 {
			break
		}
		name := strings.ToUpper(trim(section[2 : 2+length]))
		section = section[2+length:]
		value, size := readValue(section[2:])
		if group < 0 {
			groups[-group] = name
		} else if size > 0 {
			members = append(members, member{group, name, value})
		}
		next := int(p.word(section))
		if swapped := int(intel.word(section)); p == mips && swapped < next && swapped >= 2 && next > size+258 {
			next = swapped // Some MIPS writers leave these links little-endian.
		}
		if next < 2 || next > len(section) {
			break
		}
		section = section[next:]
	}
	byName := make(map[string]parameter, len(members))
	for _, m := range members {
		byName[groups[m.group]+":"+m.name] = m.parameter
	}
	return parameters{p, byName}
}

// readValue returns the parameter that b starts with, and its size in bytes, or 0.
func readValue(b []byte) (parameter, int) {
	if len(b) < 2 || len(b) < 2+int(b[1]) {
		return parameter{}, 0
	}
	kind, start := int(int8(b[0])), 2+int(b[1])
	size, width := max(kind, -kind), 1
	for i, dimension := range b[2:start] {
		if i == 0 {
			width = int(dimension)
		}
		size = min(size*int(dimension), len(b))
	}
	if start+size > len(b) {
		return parameter{}, 0
	}
	return parameter{kind, width, b[start : start+size]}, start + size
}

// number returns a parameter's ith element, or 0. Integers are unsigned.
func (p parameters) number(name string, i int) float64 {
	v := p.byName[name]
	if len(v.data) < (i+1)*v.kind {
		return 0
	}
	switch v.kind {
	case byteType:
		return float64(v.data[i])
	case wordType:
		return float64(p.word(v.data[2*i:]))
	case floatType:
		return p.float(v.data[4*i:])
	}
	return 0
}

// count returns a parameter that counts something, or 0.
func (p parameters) count(name string) int {
	if n := p.number(name, 0); n > 0 && n <= math.MaxInt32 {
		return int(n)
	}
	return 0
}

// texts returns the strings of a parameter such as LABELS, then those of
// LABELS2, LABELS3 and so on.
func (p parameters) texts(name string) []string {
	var all []string
	for v, part := p.byName[name], 2; v.kind == textType && v.width > 0; part++ {
		for b := v.data; len(b) >= v.width; b = b[v.width:] {
			all = append(all, trim(b[:v.width]))
		}
		v = p.byName[name+strconv.Itoa(part)]
	}
	return all
}

// text returns a parameter's first string, or "".
func (p parameters) text(name string) string { return append(p.texts(name), "")[0] }

func trim(b []byte) string {
	text, _, _ := strings.Cut(string(b), "\x00")
	return strings.TrimSpace(text)
}
