package render

import (
	"encoding/binary"
	"math/bits"
)

const (
	clearCode = 1 << paletteBits
	endCode   = clearCode + 1
	maxCodes  = 1 << 12
)

// A compressor turns pixels into GIF's LZW codes. Unlike compress/lzw, it
// chooses colours as it goes: of those that suit a pixel it takes one that
// continues a known string. The zero value is ready to use.
type compressor struct {
	longer [1 << paletteBits][maxCodes]uint16 // by colour, the code of each string with it added, or 0
	last   int                                // the newest code

	data    []byte
	pending uint64 // bits that are not yet in data
	count   int

	colors quantiser
}

// compress returns the codes of one or more RGBA pixels, which last until its next call.
func (c *compressor) compress(pix []uint8) []byte {
	c.data, c.pending, c.count, c.last = c.data[:0], 0, 0, endCode
	c.restart()
	before := binary.LittleEndian.Uint32(pix)
	best := c.colors.choose(before).colors[0]
	code := uint16(best)
	for pix = pix[4:]; len(pix) >= 4; pix = pix[4:] {
		// Only a pixel unlike the one before has a choice, so flat areas stay clean.
		var others []uint8
		if pixel := binary.LittleEndian.Uint32(pix); pixel != before {
			choice := c.colors.choose(pixel)
			before, best, others = pixel, choice.colors[0], choice.colors[1:choice.count]
		}
		next := c.longer[best][code]
		for ; next == 0 && len(others) > 0; others = others[1:] {
			next = c.longer[others[0]][code]
		}
		if next == 0 {
			c.learn(code, best)
			next = uint16(best)
		}
		code = next
	}
	c.put(code)
	c.last++ // The decoder counts a code for this string too.
	c.put(endCode)
	return append(c.data, byte(c.pending))
}

// learn writes a string that can go no further, and gives the next code to that
// string with a colour added.
func (c *compressor) learn(code uint16, color uint8) {
	c.put(code)
	c.last++
	c.longer[color][code] = uint16(c.last)
	if c.last == maxCodes-1 {
		c.restart()
	}
}

// restart forgets every string, and tells the decoder to.
func (c *compressor) restart() {
	c.put(clearCode)
	clear(c.longer[:])
	c.last = endCode
}

// put appends a code in as many bits as the newest one needs.
func (c *compressor) put(code uint16) {
	c.pending |= uint64(code) << c.count
	for c.count += bits.Len(uint(c.last)); c.count > 8; c.count -= 8 {
		c.data = append(c.data, byte(c.pending))
		c.pending >>= 8
	}
}
