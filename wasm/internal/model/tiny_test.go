//go:build tinybudgets

package model

const tinyBudgets = true
