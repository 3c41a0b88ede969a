package table

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func rowsOf(text string) ([]Row, error) {
	t, err := Read(strings.NewReader(text), "t.csv")
	if err != nil {
		return nil, err
	}
	return t.Rows()
}

func TestSpreadsheetFormsReadAlike(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("Name\tx\r\nzoë\t1.5\r\n")
	if err != nil {
		t.Fatal(err)
	}
	for form, text := range map[string]string{
		"clean":        "Name,x\nzoë,1.5\n",
		"BOM and CRLF": "\ufeffName,x\r\nzoë,1.5",
		"CR":           "Name,x\rzoë,1.5\r",
		"UTF-16":       wide,
		"semicolons":   "Name;x\nzoë;1,5\n",
		"declared":     "sep=|\nName|x\nzoë|1.5\n",
		"quoted comma": "\"Name\", \"x\"\nzoë,\"1,5\"\n",
		"padded":       "\n,,\nName , x,,\n\n zoë,1.5 ,,\n,,\n",
	} {
		rows, err := rowsOf(text)
		if err != nil || len(rows) != 2 {
			t.Fatalf("%s: %v, %v", form, rows, err)
		}
		x, err := rows[1].Float(rows[0].Column("X"))
		if err != nil || x != 1.5 || rows[1].Cell(0) != "zoë" || !reflect.DeepEqual(rows[0].Cells, []string{"Name", "x"}) {
			t.Errorf("%s: got %v, %v, %v", form, rows, x, err)
		}
	}
}

func TestNumbersInDoubt(t *testing.T) {
	for text, want := range map[string]float64{ // 0 where it must be refused
		"1,234;2\n":     1.234,
		"1,234\t2,5\n":  1.234,
		"0,234\t2\n":    0.234,
		"1.234;2.5\n":   1.234,
		"1,234\t2\n":    0,
		"\"1,234\",2.5": 0,
		"1.234;2,5\n":   0,
		"1,234.5;2\n":   0,
		"NaN,1\n":       0,
	} {
		rows, err := rowsOf(text)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := rows[0].Float(0); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	rows, _ := rowsOf("a,b\n\n1,x\n")
	if _, err := rows[1].Float(1); err == nil || !strings.HasPrefix(err.Error(), `t.csv:3: column 2 holds "x"`) {
		t.Error(err)
	}
	for text, want := range map[string]string{"a\n\"b\nc\n": "t.csv:2: a quotation", "\n,\n": "is empty", "PK\x03\x04\x00": "save it as CSV"} {
		if _, err := rowsOf(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestText(t *testing.T) {
	for in, want := range map[string]string{"cat": "cat", "": "", "=1+1": "'=1+1", "\t@x": "'\t@x", "-a": "'-a"} {
		if got := Text(in); got != want {
			t.Errorf("Text(%q) = %q", in, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("sep=;\na;\"b\"\r\n1,234;2.5\n")
	f.Fuzz(func(t *testing.T, text string) {
		rows, _ := rowsOf(text)
		for _, row := range rows {
			if v, err := row.Float(len(row.Cells) - 1); err == nil && v-v != 0 {
				t.Errorf("accepted %v", v)
			}
		}
	})
}
