package ratings

import "example.com/mocap/internal/kernel"

// The precisions of the factorisation's Gaussian priors, and a decay of features
// that grows with the number of ratings, which a prior does not.
const (
	biasPrior    = 3
	featurePrior = 6
	featureDecay = 0.02
)

// factors is the lecture's matrix factorisation: a rating is the user's bias
// and the item's, plus the product of their feature vectors.
type factors struct {
	bias, features [2]kernel.Matrix // members × 1, members × rank
}

func newFactors(members [2]int, rank int) *factors {
	f := &factors{}
	for side, count := range members {
		f.bias[side], f.features[side] = kernel.NewMatrix(count, 1), kernel.NewMatrix(count, rank)
	}
	return f
}

func (f *factors) predict(at [2]int32) (value float32) {
	for side, member := range at {
		if member != unknown {
			value += f.bias[side].Data[member]
		}
	}
	if at[users] != unknown && at[items] != unknown {
		value += float32(kernel.Dot(f.features[users].Row(int(at[users])), f.features[items].Row(int(at[items]))))
	}
	return value
}

// learn takes a step of gradient descent on one rating. counts are how many its
// user and its item have, among which their priors are shared.
func (f *factors) learn(e entry, counts [2]int, rate float32) {
	pull := rate * (e.value - f.predict(e.at))
	var keep [2]float32
	for side, member := range e.at {
		share := rate / float32(counts[side])
		f.bias[side].Data[member] += pull - share*biasPrior*f.bias[side].Data[member]
		keep[side] = 1 - share*featurePrior - rate*featureDecay
	}
	user, item := f.features[users].Row(int(e.at[users])), f.features[items].Row(int(e.at[items]))
	keepUser, keepItem := keep[users], keep[items]
	for j, u := range user {
		user[j], item[j] = keepUser*u+pull*item[j], keepItem*item[j]+pull*u
	}
}
