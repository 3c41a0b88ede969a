package rbm

import (
	"fmt"
	"slices"
	"strings"
)

// names are the words for the values of an enumeration, in order.
type names []string

func (n names) has(value int) bool { return value >= 0 && value < len(n) }

func (n names) word(value int) string {
	if !n.has(value) {
		return fmt.Sprintf("unknown(%d)", value)
	}
	return n[value]
}

func parse[E ~int](dst *E, n names, text []byte) error {
	i := slices.Index(n, string(text))
	if i < 0 {
		return fmt.Errorf("%q is not one of %s", text, strings.Join(n, ", "))
	}
	*dst = E(i)
	return nil
}
