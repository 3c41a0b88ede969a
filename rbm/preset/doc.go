// Package preset trains and uses the models of the two lectures, from data as a
// file holds it to scores, samples and pictures. [Named] gives a [Recipe], a
// [Trainer] follows it, and the [Model] keeps what it needs to treat new data as
// it treated the old. Ratings have a package of their own.
//
// Matrices have one case in each row. Data goes in and samples come out in the
// data's own units. Likelihoods are in nats for each case, and error rates are
// fractions.
package preset
