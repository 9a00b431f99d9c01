package core

import (
	"maps"
	"slices"
)

// Methods lets the tests outside the package see that they cover every one.
var Methods = slices.Sorted(maps.Keys(methods))
