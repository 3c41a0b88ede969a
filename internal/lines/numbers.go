package lines

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// maxNumber is far past any length or angle, and safe to square in a float32.
const maxNumber = 1e15

var (
	tens = [...]float64{
		1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
		1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
	}
	wholeTens = [16]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}
)

// Number parses one word, exactly as [strconv.ParseFloat] rounds it. It takes a
// decimal comma too. Every C library's spelling of NaN or infinity gives NaN.
func Number(word []byte) (float64, error) {
	value, err := strconv.ParseFloat(string(word), 64)
	if err != nil {
		text := strings.TrimLeft(strings.ToLower(string(word)), "+-")
		if text == "nan" || strings.HasPrefix(text, "nan(") || strings.HasPrefix(text, "1.#") {
			return math.NaN(), nil
		}
		if !strings.HasSuffix(text, ",") {
			value, err = strconv.ParseFloat(strings.Replace(string(word), ",", ".", 1), 64)
		}
	}
	switch {
	case err != nil && bytes.ContainsAny(word, ",;"):
		return 0, fmt.Errorf("%.40q is not a number; separate numbers with spaces", word)
	case err != nil:
		return 0, fmt.Errorf("%.40q is not a number", word)
	case math.IsInf(value, 0):
		return math.NaN(), nil
	case math.Abs(value) > maxNumber:
		return 0, fmt.Errorf("%.40s is past the limit of %g; write NaN for a missing value", word, maxNumber)
	}
	return value, nil
}

// Numbers parses the first line of text into row, as [Number] would each word.
// It returns how many words the line has, even if row is too short for them,
// and the text after the line.
func Numbers(row []float64, text []byte) (n int, rest []byte, err error) {
	for i := 0; i < len(text); {
		if n, i = plainRun(row, text, n, i); i == len(text) {
			break
		}
		if c := text[i]; c <= ' ' {
			if i++; c == '\n' {
				return n, text[i:], nil
			}
			continue
		}
		var value float64
		var size int
		if len(text)-i >= window {
			value, size = decimal((*[window]byte)(text[i:]))
		} else {
			var padded [window]byte
			copy(padded[:], text[i:])
			value, size = decimal(&padded)
		}
		if size == 0 {
			for i+size < len(text) && text[i+size] > ' ' {
				size++
			}
			if value, err = Number(text[i : i+size]); err != nil {
				return n, nil, err
			}
		}
		if n < len(row) {
			row[n] = value
		}
		n++
		if i += size; i < len(text) && text[i] == ' ' {
			i++
		}
	}
	return n, nil, nil
}

// plainRun parses words from text[i:] into row[n:] for as long as each has at
// most eight digits on either side of its point and one space or tab after it.
// It finds where a word ends apart from parsing it, so that the processor works
// on several words at once.
func plainRun(row []float64, text []byte, n, i int) (int, int) {
	for ; n < len(row) && len(text)-i >= window; n++ {
		word := (*[window]byte)(text[i:])
		end := untilSpace(binary.LittleEndian.Uint64(word[:]))
		end += untilSpace(binary.LittleEndian.Uint64(word[8:])) & -(end >> 3)
		sign := minus(word[0])
		mantissa, count := digits(binary.LittleEndian.Uint64(word[sign:]))
		point, places := (sign+count)&15, uint(0)
		if word[point] == '.' {
			var fraction uint64
			fraction, places = digits(binary.LittleEndian.Uint64(word[point+1:]))
			mantissa, point = mantissa*wholeTens[places&15]+fraction, point+1
		}
		if after := word[end&31]; point+places != end || count+places == 0 || after != ' ' && after != '\t' {
			break
		}
		value := float64(int64(mantissa)) / tens[places&15]
		row[n] = math.Float64frombits(math.Float64bits(value) | uint64(sign)<<63)
		i += int(end) + 1
	}
	return n, i
}

// minus returns 1 for a minus sign, else 0. Signs are random, so a branch would be slow.
func minus(c byte) uint { return uint((uint64(c^'-') - 1) >> 63) }

// untilSpace counts how many of eight bytes precede a space or control character.
func untilSpace(word uint64) uint {
	return uint(bits.TrailingZeros64((word-0x2121212121212121)&^word&0x8080808080808080)) / 8
}

// window is how many bytes decimal may look at.
const window = 48

// decimal parses the usual kind of number, whose digits and power of ten are
// both exact in a float64, so that one division rounds it correctly. For any
// other word it returns a size of 0.
func decimal(text *[window]byte) (value float64, size int) {
	sign := minus(text[0])
	mantissa, count := digits(binary.LittleEndian.Uint64(text[sign:]))
	i, places := sign+count, uint(0)
	if text[i&15] == '.' {
		fraction, n := digits(binary.LittleEndian.Uint64(text[i&15+1:]))
		mantissa, places = mantissa*wholeTens[n&15]+fraction, n
		if n == 8 {
			fraction, n = digits(binary.LittleEndian.Uint64(text[i&15+9:]))
			mantissa, places = mantissa*wholeTens[n&15]+fraction, 8+n
		}
		i += 1 + places
	}
	if count+places-1 >= 15 {
		return 0, 0
	}
	if text[i&31] <= ' ' {
		value = float64(int64(mantissa)) / tens[places&15]
		return math.Float64frombits(math.Float64bits(value) | uint64(sign)<<63), int(i)
	}
	if text[i]|0x20 != 'e' || text[i+1] != '-' && text[i+1] != '+' {
		return 0, 0
	}
	exponent, n := digits(binary.LittleEndian.Uint64(text[i+2:]))
	scale := int(places) - int(exponent)
	if text[i+1] == '-' {
		scale = int(places) + int(exponent)
	}
	if i += 2 + n; n == 0 || text[i] > ' ' || scale < 0 || scale >= len(tens) {
		return 0, 0
	}
	return math.Float64frombits(math.Float64bits(float64(mantissa)/tens[scale]) | uint64(sign)<<63), int(i)
}

// digits returns the value and count of the digits that eight bytes start with.
// It merges neighbouring digits, then pairs, then fours, and has no branch.
func digits(word uint64) (value uint64, count uint) {
	word ^= 0x3030303030303030
	count = uint(bits.TrailingZeros64((word+0x7676767676767676|word)&0x8080808080808080)) / 8
	word = word << (64 - 8*count) * 2561 >> 8 & 0x00ff00ff00ff00ff
	word = word * 6553601 >> 16 & 0x0000ffff0000ffff
	return word * 42949672960001 >> 32, count
}

// AppendExact appends the shortest decimal that reads back as value.
func AppendExact(text []byte, value float64) []byte {
	switch size := math.Abs(value); {
	case size < 1e9 && math.RoundToEven(size*1e6)/1e6 == size:
		return AppendRounded(text, value)
	case size < 1e-12:
		return strconv.AppendFloat(text, value, 'e', -1, 64)
	}
	return strconv.AppendFloat(text, value, 'f', -1, 64)
}

// AppendRounded appends value to six decimal places, less any trailing zeros.
func AppendRounded(text []byte, value float64) []byte {
	if math.IsNaN(value) || math.Abs(value) >= 1e9 {
		return strconv.AppendFloat(text, value, 'f', -1, 64)
	}
	millionths := uint64(math.RoundToEven(math.Abs(value) * 1e6))
	if value < 0 && millionths > 0 {
		text = append(text, '-')
	}
	text = strconv.AppendUint(text, millionths/1e6, 10)
	f := uint32(millionths % 1e6)
	if f == 0 {
		return text
	}
	text = append(text, '.', byte('0'+f/1e5), byte('0'+f/1e4%10), byte('0'+f/1e3%10),
		byte('0'+f/100%10), byte('0'+f/10%10), byte('0'+f%10))
	for text[len(text)-1] == '0' {
		text = text[:len(text)-1]
	}
	return text
}
