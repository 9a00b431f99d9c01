//go:build tinybudgets

package budget

// Divisor leaves 1 of every budget.
const Divisor = 1 << 20
