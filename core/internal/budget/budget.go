//go:build !tinybudgets

// Package budget lets a test shrink every budget of work. Blame may then have more gaps, and must make no false claim.
package budget

// Divisor divides each budget, which is never less than 1. The build tag tinybudgets makes it huge.
const Divisor = 1
