package main

import "fmt"

// The registers of a tile. Those after tileBase are reused once the sums are made.
const (
	tileBase reg = iota
	tileDepth
	tileB
	tileIndex
	tileStep
	tileAhead
	tileAheadStep
	tileA // and one more for each further row

	tileTwin = tileAhead // which a single row does not use
)

// writeTile writes the product of a few rows and one packed panel, which
// package kernel's tile describes, with a loop for each shape.
func writeTile(m machine, name string, addProduct func(sum, v, factor vec)) {
	t := m.target()
	t.function(name, "(t *tile)", 8)
	m.argument(tileBase, "t+0(FP)")
	m.field(tileA, tileBase, "tile_a")
	m.field(tileStep, tileBase, "tile_aStep")
	m.wordsToBytes(tileStep)
	m.field(tileB, tileBase, "tile_b")
	m.field(tileDepth, tileBase, "tile_depth")
	writeTwins(m, addProduct)
	m.field(tileIndex, tileBase, "tile_aStride")
	m.wordsToBytes(tileIndex)
	for i := range reg(t.tileRows - 1) {
		m.move(tileA+i+1, tileA+i)
		m.add(tileA+i+1, tileIndex)
	}
	m.field(tileAhead, tileBase, "tile_ahead")
	m.field(tileAheadStep, tileBase, "tile_aheadStep")
	for vectors := t.tileVectors; vectors > 0; vectors-- {
		narrower := t.newLabel("narrower")
		if vectors > 1 {
			m.field(tileIndex, tileBase, "tile_cols")
			m.jumpIfLess(tileIndex, (vectors-1)*t.lanes+1, narrower)
		}
		m.field(tileIndex, tileBase, "tile_rows")
		for rows := t.tileRows; rows > 0; rows-- {
			shorter := t.newLabel("shorter")
			if rows > 1 {
				m.jumpIfLess(tileIndex, rows, shorter)
			}
			sumTile(m, rows, vectors, 1, addProduct)
			storeTile(m, rows, vectors)
			t.label(shorter)
		}
		t.label(narrower)
	}
	m.ret()
}

// writeTwins writes the shapes of one row and two panels.
func writeTwins(m machine, addProduct func(sum, v, factor vec)) {
	t := m.target()
	m.field(tileTwin, tileBase, "tile_twin")
	m.jumpIfLess(tileTwin, 1, "single")
	m.wordsToBytes(tileTwin)
	m.add(tileTwin, tileB)
	m.field(tileIndex, tileBase, "tile_cols")
	for vectors := 2 * t.tileVectors; vectors >= t.tileVectors; vectors -= 2 {
		narrower := t.newLabel("narrower")
		m.jumpIfLess(tileIndex, (vectors-1)*t.lanes+1, narrower)
		sumTile(m, 1, vectors, 2, addProduct)
		storeTile(m, 1, vectors)
		t.label(narrower)
	}
	t.label("single")
}

// sumTile leaves the sum for row i and vector j in register i*vectors+j.
func sumTile(m machine, rows, vectors, panels int, addProduct func(sum, v, factor vec)) {
	t := m.target()
	b := vec(rows * vectors)
	factor := b + vec(vectors)
	m.clear(tileIndex)
	for sum := range b {
		m.compute(opXor, sum, []vec{b, b}, 0)
	}
	loop, width := t.newLabel(fmt.Sprintf("sum%dx%d_", rows, vectors)), vectors/panels
	pointers := []reg{tileB, tileTwin}[:panels]
	t.emit("PCALIGN $32")
	t.label(loop)
	for j := range vectors {
		m.load(b+vec(j), pointers[j/width], j%width*t.vectorBytes(), false)
	}
	for i := range rows {
		m.loadFactor(factor, tileA+reg(i), tileIndex)
		for j := range vectors {
			addProduct(vec(i*vectors+j), b+vec(j), factor)
		}
	}
	if rows > 2 { // with fewer, loads are the bottleneck already
		m.prefetch(tileAhead)
		m.add(tileAhead, tileAheadStep)
	}
	for _, pointer := range pointers {
		m.addConstant(pointer, width*t.vectorBytes())
	}
	m.add(tileIndex, tileStep)
	m.repeat(tileDepth, loop)
}

func storeTile(m machine, rows, vectors int) {
	const dst, dstStride, add, addStride, count = tileBase + 1, tileBase + 2, tileBase + 3, tileBase + 4, tileBase + 5
	t := m.target()
	m.field(dst, tileBase, "tile_dst")
	m.field(add, tileBase, "tile_add")
	m.field(dstStride, tileBase, "tile_dstStride")
	m.field(addStride, tileBase, "tile_addStride")
	m.wordsToBytes(dstStride)
	m.wordsToBytes(addStride)
	m.field(count, tileBase, "tile_cols")
	m.addConstant(count, -(vectors-1)*t.lanes)
	m.setPartial(count)
	addend := vec(rows * vectors)
	for i := range rows {
		if i > 0 {
			m.add(dst, dstStride)
			m.add(add, addStride)
		}
		for j := range vectors {
			sum := vec(i*vectors + j)
			m.load(addend, add, j*t.vectorBytes(), j == vectors-1)
			m.compute(opAdd, sum, []vec{sum, addend}, 0)
		}
		for j := range vectors {
			m.store(vec(i*vectors+j), dst, j*t.vectorBytes(), j == vectors-1)
		}
	}
	m.ret()
}

// writePeak writes the multiplications of the largest tile with no memory traffic.
func writePeak(m machine) {
	t := m.target()
	t.pathFunction("peak", "(depth int)", 8)
	m.argument(tileDepth, "depth+0(FP)")
	zero := vec(t.tileRows * t.tileVectors)
	for v := range zero + 1 {
		m.compute(opXor, v, []vec{v, v}, 0)
	}
	t.label("sum")
	for sum := range zero {
		m.addProduct(sum, zero, zero)
	}
	m.repeat(tileDepth, "sum")
	m.ret()
}

// writeTranspose turns a vector's worth of rows into columns, four at a time.
func writeTranspose(m machine) {
	const dst, src, dstStride, srcStride, quads, row reg = 0, 1, 2, 3, 4, 5
	t := m.target()
	t.pathFunction("transpose", "(dst, src []float32, dstStride, srcStride, quads int)", 72)
	m.argument(dst, "dst_base+0(FP)")
	m.argument(src, "src_base+24(FP)")
	m.argument(dstStride, "dstStride+48(FP)")
	m.argument(srcStride, "srcStride+56(FP)")
	m.argument(quads, "quads+64(FP)")
	m.wordsToBytes(dstStride)
	m.wordsToBytes(srcStride)
	t.label("quad")
	m.move(row, src)
	for i := range t.lanes {
		m.loadQuad(vec(i%4), i/4, row)
		m.add(row, srcStride)
	}
	for _, from := range []vec{0, 4} { // two perfect shuffles transpose four by four
		for i := range vec(4) {
			m.zip(4-from+i, from+i/2, from+i/2+2, i%2 == 1)
		}
	}
	for i := range vec(4) {
		m.store(i, dst, 0, false)
		m.add(dst, dstStride)
	}
	m.addConstant(src, 16)
	m.repeat(quads, "quad")
	m.ret()
}
