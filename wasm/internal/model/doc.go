// Package model holds the model-based test of attribution: random edits by
// agents and people and random git operations, checked against a model that
// knows who wrote each line and never reads Tracelet's answers.
package model
