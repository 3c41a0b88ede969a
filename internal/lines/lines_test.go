package lines

import (
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
)

func TestLineEndingsAcrossBlocks(t *testing.T) {
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		for shift := range 4 {
			const count = blockSize
			r := NewReader(iotest.HalfReader(strings.NewReader(strings.Repeat(" ", shift) + strings.Repeat("ab"+ending, count))))
			for want := 1; want <= count; want++ {
				if line, err := r.Next(); string(line) != "ab" || r.Line != want || err != nil {
					t.Fatalf("%q: line %d is %q, numbered %d: %v", ending, want, line, r.Line, err)
				}
			}
			if _, err := r.Next(); !errors.Is(err, io.EOF) {
				t.Errorf("%q: ends with %v", ending, err)
			}
		}
	}
}

func TestLongLine(t *testing.T) {
	for length, refused := range map[int]bool{maxLength: false, maxLength + 1: true, 3 * maxLength: true} {
		if _, err := NewReader(strings.NewReader(strings.Repeat("x", length) + "\n")).Next(); (err != nil) != refused {
			t.Errorf("%d bytes: %v", length, err)
		}
	}
}

// checkWord holds the fast parser to the slow one.
func checkWord(t *testing.T, word string) {
	t.Helper()
	want, wantErr := Number([]byte(word))
	var got [1]float64
	n, _, err := Numbers(got[:], []byte(word+strings.Repeat(" ", window)))
	if (err != nil) != (wantErr != nil) || err == nil && (n != 1 || math.Float64bits(got[0]) != math.Float64bits(want)) {
		t.Fatalf("%q: got %v, %v; want %v, %v", word, got[0], err, want, wantErr)
	}
}

func TestNumbersRoundAsStrconvDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100000 {
		value := random.NormFloat64() * math.Pow10(random.IntN(30)-18)
		checkWord(t, strconv.FormatFloat(value, "feEg"[random.IntN(4)], random.IntN(19)-1, 64))
		if back, err := Number(AppendExact(nil, value)); back != value {
			t.Fatalf("%v is written as %s: %v", value, AppendExact(nil, value), err)
		}
		if back, _ := Number(AppendRounded(nil, value)); !(math.Abs(back-value) < 6e-7) {
			t.Fatalf("%v is rounded to %s", value, AppendRounded(nil, value))
		}
	}
}

func TestSpellings(t *testing.T) {
	for word, want := range map[string]float64{".0083": 0.0083, "1e-017": 1e-17, "+2.": 2, "-1,5": -1.5} {
		if got, err := Number([]byte(word)); got != want {
			t.Errorf("%s: %v, %v", word, got, err)
		}
	}
	for word := range strings.FieldsSeq("NaN -nan -nan(ind) -1.#IND00 1.#QNAN inf -Infinity") {
		if got, err := Number([]byte(word)); !math.IsNaN(got) {
			t.Errorf("%s: %v, %v", word, got, err)
		}
	}
	for word := range strings.FieldsSeq("- . 1.5, 1,2,3 1,234.5 1-2 1e 1e99") {
		if got, err := Number([]byte(word)); err == nil {
			t.Errorf("%s: read as %v", word, got)
		}
	}
}

func FuzzNumbers(f *testing.F) {
	for word := range strings.FieldsSeq("0 -0 1.5 -.25e-03 123456789.5 0.12345678901234567 1e+2 - . nan") {
		f.Add(word)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if word, _ := Word(Trim([]byte(text))); len(word) > 0 {
			checkWord(t, string(word))
		}
	})
}
