// Package ratings predicts what users think of items from the ratings they gave.
//
// Each user is an RBM with one softmax unit for each item they rated, and all
// users share the weights (Salakhutdinov, Mnih and Hinton 2007). A second
// machine does the same for each item. A [Model] holds both, beside a matrix
// factorisation to average with. Time and memory grow with the number of
// ratings, users and items, never with users × items.
//
// Ratings and predictions are on the data's own scale. Inside, they have mean 0
// and variance 1, so no setting depends on the scale.
package ratings
