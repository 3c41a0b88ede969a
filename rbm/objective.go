package rbm

import (
	"math/bits"

	"example.com/mocap/internal/kernel"
)

// Objective is a model together with its data, as a [Trainer] sees them.
//
// An update has two parts. First each thread takes a [Block] of the batch's
// rows, and runs the chain on them. Then the threads share out the parameters,
// and move each by its [Rule].
type Objective interface {
	// Layers returns the units. If visible is empty, the couplings keep the
	// visible states themselves, in any form, and the blocks are [SparseBlock]s.
	Layers() (visible, hidden Layer)
	// Cases returns the number of training cases.
	Cases() int
	// Rules is called once, and gives a rule for each parameter.
	Rules(b *Batch) []Rule
	// Block is called after Rules, for each share of the batch's rows.
	Block(b *Batch, from, to int) Block
}

// Block is one thread's rows of each batch. It writes only to those rows, and
// what it writes must not depend on how the rows were shared.
type Block interface {
	// Coupling's first Up after Load is from the data.
	Coupling
	// Load fills the rows of Batch.V0, and conditions the coupling on them. Row 0
	// of r belongs to the block's first row.
	Load(r Rand)
	// Contrast follows the chain, and fills the rows of any matrix of its own
	// that the rules' terms use.
	Contrast()
}

// SparseBlock is a [Block] that keeps its own visible states, so that its work
// can follow the units that each case has. Its Down must update those states.
type SparseBlock interface {
	Block
	// SquaredError returns the squared distance of a row's states from its
	// data, and the number of values compared. Rows count from the block's first.
	SquaredError(row int) (sum float64, n int)
}

// Batch holds the statistics of one update, with a row for each case.
type Batch struct {
	// Update counts from 0.
	Update int
	// V0 is the data and VK the visible states at the end of the chain. H0 and
	// HK are the hidden means given each. DV is V0 − VK, and DH is H0 − HK.
	V0, VK, DV Matrix
	H0, HK, DH Matrix

	precision kernel.Precision
	cases     int
	order     Rand
	activity  []float32 // running mean of each hidden unit, for sparsity and centring
}

// Weights is a matrix packed for fast products. Its methods Mul(dst, x, add)
// and MulT(dst, x, add) set dst to x·W + add and x·Wᵀ + add.
type Weights = kernel.Weights

// Pack returns w packed at the precision of training, for MulT too if transposed is set.
func (b *Batch) Pack(w Matrix, transposed bool) *Weights {
	return kernel.NewWeights(w, b.precision, transposed)
}

// Case returns the index of the case for a row of this update. Each epoch
// visits every case once, in an order of its own.
func (b *Batch) Case(row int) int {
	n := uint64(b.cases)
	drawn := uint64(b.Update)*uint64(b.H0.Rows) + uint64(row)
	epoch, i := b.order.Stream(drawn/n), drawn%n
	// A Feistel network permutes a power of four; repeating it comes back into range.
	half := (bits.Len64(n) + 1) / 2
	mask := uint64(1)<<half - 1
	for {
		left, right := i>>half, i&mask
		for round := range uint64(4) {
			left, right = right, left^epoch.Stream(round).Uint64(int(right))&mask
		}
		if i = left<<half | right; i < n {
			return int(i)
		}
	}
}

// Term is one part of a gradient: Xᵀ·Y summed over the batch, and subtracted if
// its field Negative is set.
type Term = kernel.Term

// Rule says how a parameter learns. Gradients are of the log-likelihood, summed
// over the batch. Set Weights and Terms, or Sum, or Sparse.
type Rule struct {
	// Name is unique among the rules, and names the optimiser's state.
	Name   string
	Values []float32
	// Rate is a multiple of the learning rate. Zero means 1.
	Rate float32
	// NoDecay exempts the parameter from Settings.Decay.
	NoDecay bool

	// Weights packs Values, and is kept up to date. Its gradient is the sum of Terms.
	Weights *Weights
	Terms   []Term

	// Sum is a matrix whose rows add up to the gradient, as DV's do for a visible
	// bias. The rows of Less, if it has any, are taken away.
	Sum, Less Matrix

	// Sparse divides Values into groups of Group. It adds one group's gradient
	// to dst, which is zero, or returns false to leave the group and its
	// optimiser state alone. Calls for different groups run concurrently.
	Sparse func(group int, dst []float32) bool
	Group  int
}

// learner is a Rule with the optimiser's memory.
type learner struct {
	Rule
	moments  kernel.Moments
	gradient []float32 // of Sum, or of one Sparse group for each thread
}

func newLearner(r Rule, o Optimiser, parts int) learner {
	l := learner{Rule: r, gradient: make([]float32, r.Sum.Cols+parts*r.Group)}
	l.moments.First = make([]float32, len(r.Values))
	if o == Adam {
		l.moments.Second = make([]float32, len(r.Values))
	}
	return l
}

// learn moves one of parts shares of the parameter.
func (l *learner) learn(part, parts int, s kernel.Step) {
	if l.Rate != 0 {
		s.Rate *= l.Rate
	}
	if l.NoDecay {
		s.Decay = 0
	}
	switch {
	case l.Weights != nil:
		l.Weights.Learn(part, parts, s, l.moments, l.Terms...)
	case l.Sparse != nil:
		g := l.gradient[part*l.Group:][:l.Group]
		for group, end := kernel.Split(len(l.Values)/l.Group, part, parts); group < end; group++ {
			if l.Sparse(group, g) {
				l.apply(s, group*l.Group, g)
				clear(g)
			}
		}
	default:
		if from, to := kernel.Split(len(l.Values), part, parts); from < to {
			g := l.gradient[from:to]
			clear(g)
			kernel.AddColumnSums(g, 1, l.Sum.Columns(from, to))
			if l.Less.Rows > 0 {
				kernel.AddColumnSums(g, -1, l.Less.Columns(from, to))
			}
			l.apply(s, from, g)
		}
	}
}

// apply moves the values from an offset along their gradient g.
func (l *learner) apply(s kernel.Step, from int, g []float32) {
	m := kernel.Moments{First: l.moments.First[from:][:len(g)]}
	if s.Adam {
		m.Second = l.moments.Second[from:][:len(g)]
	}
	s.Apply(l.Values[from:][:len(g)], g, m)
}
